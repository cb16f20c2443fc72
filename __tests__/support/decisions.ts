// Builders for the tables of what is deleted, and of what one object needs.
import { noChange } from '../../src/changes/change.ts'
import { entryFor } from '../../src/history/inventory.ts'
import { parseObjectName } from '../../src/model/identity.ts'
import { withOwnership } from '../../src/model/ownership.ts'
import { release, resourcesOf } from './resources.ts'

export const resourceOf = (manifest) => resourcesOf([manifest])[0]

export const withMeta = (object, metadata) => ({ ...object, metadata: { ...object.metadata, ...metadata } })

export const annotated = (object, annotations) =>
  withMeta(object, { annotations: { ...object.metadata.annotations, ...annotations } })

/** As the cluster has it, without any release's tags. */
export function untagged(manifest) {
  const { object } = resourceOf(manifest)
  return withMeta(object, { uid: `${object.kind}-${object.metadata.name}` })
}

export const liveOf = (manifest, owner = release) => withOwnership(untagged(manifest), owner)

export const leaving = (object) => withMeta(object, { deletionTimestamp: '2030-01-01T00:00:00Z' })

export const entryOf = (manifest, more = {}) => ({ ...entryFor(resourceOf(manifest)), ...more })

export const changeOf = (manifest, more = {}) => ({ ...noChange(resourceOf(manifest)), ...more })

export const deletionOf = (manifest, action = 'delete') => ({
  entry: entryOf(manifest),
  live: liveOf(manifest),
  action
})

export const policyOf = (more = {}) => ({ release, isUninstall: false, allowDataLoss: false, ...more })

export const allowing = (...names) => ({ allowDataLoss: names.map(parseObjectName) })

export const hook = (events, policy) => ({
  'helm.sh/hook': events,
  ...(policy && { 'helm.sh/hook-delete-policy': policy })
})

/** A pod that this object controls. */
export function podOf({ kind, metadata: { name, uid } }, { labels, namespace = 'ns', ...fields } = {}) {
  const ownerReferences = [{ kind, name, uid, controller: true }]
  const metadata = { name: `${name}-x`, namespace, uid: `${name}-x`, labels, ownerReferences }
  return { apiVersion: 'v1', kind: 'Pod', metadata, spec: { containers: [{ name: 'app' }] }, ...fields }
}

export const podOfDeployment = (name, fields = {}) =>
  podOf(
    { kind: 'ReplicaSet', metadata: { name: `${name}-5d8f`, uid: 'set' } },
    { labels: { 'pod-template-hash': '5d8f' }, ...fields }
  )

export function snapshotOf(desired, more = {}) {
  return {
    desired,
    history: [],
    inventory: new Map(),
    hashKey: 'key',
    graph: new Map(),
    changes: [],
    deletions: [],
    earlierCopies: [],
    held: [],
    removes: true,
    createsNamespace: false,
    unrestored: [],
    takenAt: 0,
    ...more
  }
}

/** One of our own revisions. */
export const revisionOf = (number, status, inventory = [], data = {}) => ({
  number,
  status,
  description: '',
  data: { succeeded: status === 'deployed' || status === 'superseded', inventory, ...data }
})
