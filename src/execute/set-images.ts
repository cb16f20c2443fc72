import { containerLists, imagesByContainer, podSpecPathOf } from '../images/rules/workload-images.ts'
import { jsonPointer } from '../kube/address.ts'
import { ignoring } from '../kube/api-error.ts'
import type { Address, Cluster, JsonPatch } from '../kube/cluster.ts'
import { listAt } from '../model/field-path.ts'
import type { KubeObject } from '../model/object.ts'
import { imagesManager } from '../model/ownership.ts'
import type { Container } from '../model/pod-spec.ts'

/** A merge would bring back a container that has just been removed, so each is named by its place and tested. */
function imagesPatch(live: KubeObject, body: KubeObject): JsonPatch {
  const [path, wanted] = [podSpecPathOf(live), imagesByContainer(body)]
  const operations = containerLists.flatMap((list) =>
    (listAt(live, ...path, list) as Container[]).flatMap(({ name, image }, index): JsonPatch => {
      const pointerTo = (field: string): string => jsonPointer(...path, list, String(index), field)
      if (!Object.hasOwn(wanted, name) || wanted[name] === image) return []
      return [
        { op: 'test', path: pointerTo('name'), value: name },
        { op: 'add', path: pointerTo('image'), value: wanted[name] }
      ]
    })
  )
  return [{ op: 'test', path: '/metadata/uid', value: live.metadata.uid }, ...operations]
}

export const dryRunImages = (
  cluster: Cluster,
  address: Address,
  live: KubeObject,
  body: KubeObject
): Promise<KubeObject> => cluster.patch(address, imagesPatch(live, body), imagesManager, true)

/** Leaves the images to no field manager, or the owner's next server-side apply would fail with a conflict. */
export async function setImages(
  cluster: Cluster,
  address: Address,
  live: KubeObject,
  body: KubeObject
): Promise<KubeObject> {
  let object = await cluster.patch(address, imagesPatch(live, body), imagesManager)
  for (let attempt = 0; attempt < 10; attempt++) {
    const index = object.metadata.managedFields?.findIndex(({ manager }) => manager === imagesManager) ?? -1
    if (index === -1) break
    const path = `/metadata/managedFields/${index}`
    const leaving: JsonPatch = [
      { op: 'test', path: `${path}/manager`, value: imagesManager },
      { op: 'remove', path }
    ]
    // The controller's own entry moves in the list whenever it writes the status.
    object =
      (await cluster.patch(address, leaving, imagesManager).catch(ignoring(422))) ??
      (await cluster.get(address)) ??
      object
  }
  return object
}
