import { isDenied } from '../kube/api-error.ts'
import type { Connection } from '../kube/connection.ts'
import { remembered, uniqueBy } from '../model/collections.ts'
import { displayName } from '../model/identity.ts'
import { messageOf, problemOf, refuseIfAny } from '../model/problem.ts'
import { listSome } from '../model/wording.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { warn, type Session } from '../session/session.ts'
import { recordsIn, recordType } from '../store/record-index.ts'

// Kubernetes authorises a dry run as the write that it stands for. An account that may store a revision is the one that
// deploys, and what is denied to it must fail its plan. Any other plans for someone else.

const readers = new WeakMap<Connection, Promise<boolean>>()

function canOnlyRead({ cluster, release }: Session): Promise<boolean> {
  const metadata = { name: `sh.helm.release.v1.${release.name}.v0` }
  const record = { apiVersion: 'v1', kind: 'Secret', type: recordType, metadata }
  return remembered(readers, cluster.connection, () =>
    cluster.create(recordsIn(release), record, true).then(() => false, isDenied)
  )
}

/** Whether a plan goes on without the dry run that failed so. */
export async function isDeniedToReader(session: Session, error: unknown): Promise<boolean> {
  const isWrite = isDenied(error) && / cannot (create|patch|update) /.test(messageOf(error))
  return session.settings.dryRun && isWrite && canOnlyRead(session)
}

interface DeniedRead {
  text: string
  resource: string
  namespace?: string
}

function parseDenial(message: string): DeniedRead | [] {
  const [, verb, resource, namespace] =
    / cannot (\w+) resource "([^"]+)" in API group "[^"]*"(?: in the namespace "([^"]+)")?/.exec(message) ?? []
  if (!resource) return []
  // The server names a Namespace as its own namespace.
  if (resource === 'namespaces' || !namespace) return { text: `${verb} ${resource} in the cluster`, resource }
  return { text: `${verb} ${resource} in ${namespace}`, resource, namespace }
}

/** The guards look at these, and a StatefulSet's claims are found by them. */
const decidesDeletions = ['pods', 'persistentvolumeclaims']

/**
 * Says what the plan of an account that can only read could not see, and refuses one that would hide a deletion.
 * Gives the plan's remarks on that.
 */
export async function describeUnseen(session: Session, snapshot: Snapshot): Promise<string[]> {
  const { release, cluster } = session
  const { changes, removes } = snapshot
  const deletions = removes ? snapshot.deletions : []
  const denied = uniqueBy([...cluster.connection.deniedReads].flatMap(parseDenial), ({ text }) => text)
  const namespaces = new Set([release.namespace, ...changes.map(({ resource }) => resource.id.namespace)])
  const { near = [], far = [] } = Object.groupBy(denied, ({ namespace }) =>
    namespace && namespaces.has(namespace) ? 'near' : 'far'
  )
  const unreadable = deletions.filter(({ isUnreadable }) => isUnreadable)
  const isPredicted = changes.some((change) => change.isPredicted)
  const isReader = isPredicted || (near.length + unreadable.length > 0 && (await canOnlyRead(session)))
  if (!isReader) return []

  const named = (reads: DeniedRead[]): string => listSome(reads.map(({ text }) => text).sort(), 10)
  const grant = "Grant that in the account's Role."
  const blind = denied.filter(
    ({ resource, namespace }) =>
      decidesDeletions.includes(resource) &&
      deletions.some((one) => one.action !== 'forget' && one.entry.namespace === namespace)
  )
  refuseIfAny([
    ...unreadable.map(({ entry, reason }) =>
      problemOf(displayName(entry, release), ` may be deleted, and this plan cannot tell, because ${reason}. ${grant}`)
    ),
    ...(blind.length > 0
      ? [
          {
            message: `This plan cannot tell what would be deleted, because the account may not ${named(blind)}. ${grant}`
          }
        ]
      : [])
  ])
  if (near.length > 0)
    warn(session, `This plan may be wrong where it depends on what the account may not do: ${named(near)}. ${grant}`)
  return far.length > 0 ? [`Checks were left out, because the account may not ${named(far)}.`] : []
}
