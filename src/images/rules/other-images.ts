import { isServing } from '../../health/pods.ts'
import { displayName, idOf, type ReleaseId } from '../../model/identity.ts'
import type { KubeObject } from '../../model/object.ts'
import { containersIn } from '../../model/pod-spec.ts'
import { count, listSome } from '../../model/wording.ts'
import { isSameImage, type Workload } from './running-images.ts'

/** Of its own containers: a mesh may have added one. */
function otherImagesIn(pod: KubeObject, workload: KubeObject): string[] {
  const declared = new Map(containersIn(workload).map(({ name, image }) => [name, image]))
  return containersIn(pod).flatMap(({ name, image = '' }) =>
    isSameImage(declared.get(name) ?? image, image) ? [] : image
  )
}

/** A sentence for each workload whose ready pods do not all run the images that its manifest has. */
export function describeOtherImages(workloads: Workload[], release: ReleaseId): string[] {
  return workloads.flatMap(({ object, pods }) => {
    const ready = pods.filter(isServing)
    const others = ready.map((pod) => otherImagesIn(pod, object)).filter(({ length }) => length > 0)
    const subject = displayName(idOf(object), release)
    if (ready.length === 0) return `${subject} has no ready pod.`
    if (others.length === 0) return []
    return `${subject} runs ${listSome([...new Set(others.flat())])} on ${others.length} of its ${count(ready.length, 'ready pod')}.`
  })
}
