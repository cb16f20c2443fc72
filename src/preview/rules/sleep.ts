import { textAt, valueAt } from '../../model/field-path.ts'
import { jsonIn, toJson } from '../../model/json.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { annotationOf, isFields, omit, overlay, type Fields, type KubeObject } from '../../model/object.ts'
import { Annotation } from '../../model/ownership.ts'
import { isReplicated, isScaledToZero } from '../../model/pod-spec.ts'

export const isAsleep = (live: KubeObject | undefined): boolean => annotationOf(live, Annotation.asleep) !== undefined

/** The fields of its spec that waking restores. One that someone has scaled up meanwhile keeps its size. */
export function awakeSpecOf(live: KubeObject): Fields {
  const spec = jsonIn(annotationOf(live, Annotation.asleep) ?? '')
  return omit(isFields(spec) ? spec : {}, (field) => field === 'replicas' && !isScaledToZero(live))
}

/** Each as a pair: the fields asleep, and awake. */
function changesOf(live: KubeObject): [Fields, Fields] | undefined {
  if (isKind(live, Kind.cronJob))
    return valueAt(live, 'spec', 'suspend') ? undefined : [{ suspend: true }, { suspend: false }]
  if (!isReplicated(live) || isScaledToZero(live)) return undefined
  // In the same write as the replicas, or the StatefulSet's controller would delete every claim.
  const deletesClaims = textAt(live, 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenScaled') === 'Delete'
  const policy = (whenScaled: string): Fields =>
    deletesClaims ? { persistentVolumeClaimRetentionPolicy: { whenScaled } } : {}
  return [
    { replicas: 0, ...policy('Retain') },
    { replicas: valueAt(live, 'spec', 'replicas'), ...policy('Delete') }
  ]
}

/** A merge patch. Undefined for an object that starts no pods as it is. */
export function sleepingPatch(live: KubeObject): Fields | undefined {
  const [spec, awake] = changesOf(live) ?? []
  return (
    spec && { metadata: { annotations: { [Annotation.asleep]: toJson({ ...awakeSpecOf(live), ...awake }) } }, spec }
  )
}

/** The object as it was before it slept. */
export function withoutSleep(live: KubeObject): KubeObject {
  if (!isAsleep(live)) return live
  const annotations = omit(live.metadata.annotations, (name) => name === Annotation.asleep)
  return { ...live, metadata: { ...live.metadata, annotations }, spec: overlay(live.spec, awakeSpecOf(live)) }
}
