import { imagesByContainer } from '../../images/rules/workload-images.ts'
import { keyOf } from '../../model/identity.ts'
import type { KubeObject } from '../../model/object.ts'
import type { InventoryEntry, WorkloadImages } from '../../model/revision.ts'
import type { FieldDrift } from '../../model/run-report.ts'

/** For one of `workloads`, whose other fields are its owner's. A failed run may not have reached it. */
export function driftedImages(entry: InventoryEntry, live: KubeObject, workloads: WorkloadImages[]): FieldDrift[] {
  const now = imagesByContainer(live)
  const containers = workloads.find(({ id }) => keyOf(id) === keyOf(entry))?.containers ?? []
  return containers
    .filter(({ name, image, found }) => now[name] !== image && (entry.hash !== undefined || now[name] !== found))
    .map(({ name, image }) => ({
      field: `containers[name=${name}].image`,
      expected: image,
      found: now[name] ?? '(absent)'
    }))
}
