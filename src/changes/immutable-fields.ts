import { isEmptyValue } from '../drift/rules/same-value.ts'
import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { groupKind } from '../model/identity.ts'
import { isSameJson } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { isFields, omit, type Fields, type KubeObject } from '../model/object.ts'

/** What a value comes to on the server. Undefined where the field may still change from it, or to it. */
type Meaning = (value: unknown) => unknown

const byDefault =
  (fallback: unknown): Meaning =>
  (value) =>
    value ?? fallback

/** The server keeps what it has filled in where the manifest says nothing, and some fields can be set once. */
const onceSet: Meaning = (value) => value || undefined

const withoutEmpty = (fields: unknown): Fields =>
  isFields(fields) ? omit(fields, (key) => isEmptyValue(fields[key])) : {}

const claimTemplates: Meaning = (templates) =>
  listAt(templates).map((one) => [
    withoutEmpty(valueAt(one, 'metadata')),
    { volumeMode: 'Filesystem', ...withoutEmpty(valueAt(one, 'spec')) }
  ])

const selector = { 'spec.selector': withoutEmpty }

const roleRef = { roleRef: (value: unknown): unknown => [textAt(value, 'kind'), textAt(value, 'name')] }

// The server is the judge of this. The table is only for an account that may not ask it.
const byKind: Record<string, Record<string, Meaning>> = {
  [Kind.deployment]: selector,
  [Kind.daemonSet]: selector,
  [Kind.replicaSet]: selector,
  [Kind.statefulSet]: {
    ...selector,
    'spec.serviceName': byDefault(''),
    'spec.volumeClaimTemplates': claimTemplates,
    'spec.podManagementPolicy': byDefault('OrderedReady')
  },
  [Kind.service]: { 'spec.clusterIP': onceSet, 'spec.loadBalancerClass': onceSet },
  [Kind.secret]: { type: byDefault('Opaque') },
  [Kind.pvc]: {
    'spec.accessModes': onceSet,
    'spec.storageClassName': onceSet,
    'spec.volumeMode': byDefault('Filesystem'),
    'spec.volumeName': onceSet,
    ...selector
  },
  [Kind.roleBinding]: roleRef,
  [Kind.clusterRoleBinding]: roleRef,
  'IngressClass.networking.k8s.io': { 'spec.controller': onceSet },
  'PriorityClass.scheduling.k8s.io': { value: byDefault(0), preemptionPolicy: byDefault('PreemptLowerPriority') },
  'RuntimeClass.node.k8s.io': { handler: onceSet },
  'StorageClass.storage.k8s.io': {
    provisioner: onceSet,
    parameters: withoutEmpty,
    reclaimPolicy: byDefault('Delete'),
    volumeBindingMode: byDefault('Immediate')
  }
}

const frozenData: Record<string, Meaning> = { data: byDefault({}), binaryData: byDefault({}), immutable: Boolean }

/** Those of a built-in kind that differ between the live object and `result`. */
export function knownImmutableFields(live: KubeObject, result: KubeObject): string[] {
  const isFrozen = isKind(live, Kind.configMap, Kind.secret) && live.immutable === true
  return Object.entries({ ...byKind[groupKind(live)], ...(isFrozen && frozenData) }).flatMap(([field, meaningOf]) => {
    const [before, after] = [live, result].map((object) => meaningOf(valueAt(object, ...field.split('.'))))
    return before !== undefined && after !== undefined && !isSameJson(before, after) ? field : []
  })
}
