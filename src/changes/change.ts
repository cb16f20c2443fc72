import type { ObjectId } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import type { Resource } from '../model/resource.ts'
import type { Change } from '../model/run-report.ts'
import type { Stray } from './strays.ts'

/**
 * `create` and `apply` are a server-side apply, except that a create-only object is POSTed.
 * `patch` sets fields on someone else's object. `tag` adopts a Job without running it again.
 * `await` is an object that someone else is about to create.
 */
export type Action = 'none' | 'create' | 'apply' | 'patch' | 'replace' | 'tag' | 'await'

export type ResourceChange = Readonly<{
  resource: Resource
  live?: KubeObject
  action: Action
  outcome: Change
  /** What is sent, and its hash. */
  body: KubeObject
  hash: string
  /** The object as it will be, as far as is known. */
  result?: KubeObject
  /** It waits for a value or an object, and is examined again when its turn comes. */
  isProvisional: boolean
  /** The field manager of a `patch`, where it is not the release's own. */
  manager?: string
  /** Why the server's dry run could not vouch for it. */
  unchecked?: string
  /** It is unchecked because the account can only read, and was worked out without the server. */
  isPredicted?: boolean
  isAutoscaled: boolean
  /** The replicas to give an autoscaled workload that has none, once it is written. */
  startsAt?: number
  restartedBy: string[]
  /** Configuration that restarts it if it turns out to have changed. */
  mayRestartBy?: string[]
  /** Manual edits that this step undoes. */
  overwrites: string[]
  isAdopted: boolean
  /** For a Job: what decides whether it runs again. */
  jobHash?: string
  /** For a Job: the history knows that it has completed. */
  isResultStored?: boolean
  /** Node ports that another Service of the release has to give up first. */
  takesNodePorts?: { service: ObjectId; port: number }[]
  /** A patch that goes before the apply, and removes fields which conflict with ours. */
  clearing?: KubeObject
  /** Others' list items and fields that the apply removes. */
  strays?: Stray[]
  /** For a replace: the new object takes over the pods of the old. */
  keepsPods?: boolean
  /** For a custom resource: it is as the last good revision left it, and takes over from nothing that is pruned. */
  isEstablished?: boolean
  /** For an Ingress: the TLS Secrets that it will have to do without. */
  missingCertificates?: string[]
  /** More to say about it in the report. */
  details?: string[]
  /** A hook or Job that does not run this time, and is not waited for. */
  isSkipped?: boolean
  /** An earlier rollout holds or steers it. `live` is the object without that. */
  wasHeld?: boolean
  /** It is part of a plan that `expect-plan` has matched. */
  isApproved?: boolean
}>

/** A change that leaves the resource's object as it is. */
export function noChange(resource: Resource, live?: KubeObject): ResourceChange {
  const untouched = { action: 'none', outcome: 'unchanged', isProvisional: false, isAdopted: false } as const
  const unwritten = { body: resource.object, hash: '', isAutoscaled: false, restartedBy: [], overwrites: [] }
  return { ...untouched, ...unwritten, resource, live, result: live }
}

export function skipped(change: ResourceChange): ResourceChange {
  const untouched = { action: 'none', outcome: 'unchanged', isProvisional: false } as const
  const unexamined = { unchecked: undefined, isPredicted: undefined }
  return {
    ...change,
    ...untouched,
    ...unexamined,
    result: change.live,
    isSkipped: true,
    restartedBy: [],
    overwrites: []
  }
}
