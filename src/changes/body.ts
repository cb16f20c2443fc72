import { resolveDeferred } from '../manifest/deferred.ts'
import { foldStringData } from '../manifest/normalize.ts'
import type { ObjectName, ReleaseId } from '../model/identity.ts'
import { hashOf } from '../model/json.ts'
import { isKind, isRolledOut, Kind } from '../model/kinds.ts'
import { isFields, omit, withMetadata, type Fields, type KubeObject } from '../model/object.ts'
import { Annotation, prefix, withOwnership } from '../model/ownership.ts'
import type { Resource } from '../model/resource.ts'
import type { InventoryEntry } from '../model/revision.ts'
import { isPatched } from './ownership.ts'
import { isTask, jobHashOf } from './rerun-job.ts'
import { keepStamp, stampConfig, type ConfigState } from './restart-on-config-change.ts'

/** What other objects contribute to one. */
export interface ResolvedInputs {
  /** Undefined while the target is not ready. */
  target: (name: ObjectName) => KubeObject | undefined
  config: Map<string, ConfigState>
  /** Some of the configuration is known only later. */
  isConfigOpen: boolean
  /** Those of it whose change would restart the workload, as `Kind/name`. */
  mayChange?: string[]
}

export interface Basis {
  release: ReleaseId
  hashKey: string
  live?: KubeObject
  entry?: InventoryEntry
  isAutoscaled: boolean
}

export interface Body {
  body: KubeObject
  hash: string
  jobHash?: string
  /** False where a placeholder stands for a reference or a secret. */
  isResolved: boolean
  restartedBy: string[]
}

export function withSpec(object: KubeObject, fields: Fields): KubeObject {
  const spec = { ...(isFields(object.spec) && object.spec), ...fields }
  return { ...object, spec: omit(spec, (field) => spec[field] === undefined) }
}

function withoutDirectives(object: KubeObject): KubeObject {
  const annotations = omit(object.metadata.annotations, (name) => name.startsWith(prefix))
  const metadata = omit(object.metadata, (field) => field === 'annotations')
  return withMetadata({ ...object, metadata }, { annotations })
}

/** Builds exactly what is sent for a resource. Planning and rollout both call it, with what they know. */
export function buildBody(resource: Resource, inputs: ResolvedInputs, basis: Basis): Body {
  const { release, hashKey, live } = basis
  const resolution = resolveDeferred(resource.object, inputs.target)
  let body = foldStringData(resolution.value)
  let restartedBy: string[] = []
  let jobHash: string | undefined

  if (isPatched(resource, live, release)) body = withoutDirectives(body)
  else if (resource.directives.mode !== 'external') body = withOwnership(body, release)

  if (isTask(resource) && isKind(body, Kind.job)) {
    jobHash = jobHashOf(body)
    body = withMetadata(body, { annotations: { [Annotation.jobHash]: jobHash } })
  }
  if (usesConfigHash(resource) && !isPatched(resource, live, release)) {
    const stamping = { live, hashKey, states: inputs.config, seen: basis.entry?.configSeen }
    ;({ body, restartedBy } = stampConfig(body, stamping))
  } else if (isRolledOut(body) && resource.directives.mode === 'owned') body = keepStamp(body, live)

  const steady = basis.isAutoscaled ? withSpec(body, { replicas: undefined }) : body
  return { body: live ? steady : body, hash: hashOf(steady), jobHash, isResolved: resolution.isComplete, restartedBy }
}

export function usesConfigHash({ id, directives }: Resource): boolean {
  return isRolledOut(id) && directives.restartOnConfigChange && ['owned', 'create-or-patch'].includes(directives.mode)
}

/** The least that names an object, for an apply that claims few fields or none. */
export function stubOf({ apiVersion, kind, metadata: { name, namespace, uid } }: KubeObject): KubeObject {
  // With its UID, the apply fails rather than create the object again.
  return { apiVersion, kind, metadata: { name, namespace, uid } }
}
