import type { V1DaemonSet } from '@kubernetes/client-node'
import { annotationOf, type Typed } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import { count } from '../model/wording.ts'
import { assessPodSet } from './pod-set.ts'
import { isObserved, notObserved, passed, type Pod, type HealthContext, type Verdict } from './verdict.ts'

export function assessDaemonSet(set: Typed<V1DaemonSet>, context: HealthContext): Verdict {
  if (!isObserved(set)) return notObserved()
  const {
    desiredNumberScheduled = 0,
    currentNumberScheduled = 0,
    updatedNumberScheduled = 0,
    numberAvailable = 0
  } = set.status ?? {}
  if (desiredNumberScheduled === 0) return passed('No node matches it, so it runs no pod.')

  const heldBack = set.spec?.updateStrategy?.type === 'OnDelete' ? currentNumberScheduled - updatedNumberScheduled : 0
  const wanted = desiredNumberScheduled - heldBack
  const isUpdated = updatedNumberScheduled >= wanted
  const generation = annotationOf(set, Annotation.templateGeneration)
  // After a change and its undoing, a pod of an earlier generation is current again.
  const isCurrent = (pod: Pod): boolean =>
    (isUpdated && heldBack === 0) || pod.metadata.labels?.['pod-template-generation'] === generation
  const verdict = assessPodSet(
    {
      workload: set,
      creator: set,
      wanted,
      available: Math.min(numberAvailable, updatedNumberScheduled),
      isComplete: isUpdated && numberAvailable >= wanted,
      pods: context.podsOf(set),
      isCurrent
    },
    context
  )
  const note = `Its update strategy is OnDelete, which leaves ${count(heldBack, 'pod')} at the old revision.`
  return verdict.state === 'ready' && heldBack > 0 ? { ...verdict, note } : verdict
}
