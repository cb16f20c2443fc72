import { imagesByContainer, type Images } from '../images/rules/workload-images.ts'
import { remembered } from '../model/collections.ts'
import { keyOf, type ObjectId, type ReleaseId } from '../model/identity.ts'
import { UserError } from '../model/problem.ts'
import type { History, Revision, StoredRevision, WorkloadImages } from '../model/revision.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { sinceInstall } from './revisions.ts'

// The history of a release that only sets images on `workloads`.

/** A deploy of workloads would prune that release's objects, and an uninstall would delete them. */
export function checkOnlySetsImages(history: History, { name }: ReleaseId): void {
  const ownsObjects = ({ data }: Revision): boolean => data?.inventory.some(({ mode }) => mode !== 'images') ?? true
  if (!sinceInstall(history).some(ownsObjects)) return
  throw new UserError(
    `Release ${name} has manifests or a chart, and workloads is for a release without. Choose another name, such as ${name}-images, or remove workloads.`
  )
}

/** What a revision stores of its changes. */
export function workloadImagesOf({ changes, desired }: Snapshot): WorkloadImages[] | undefined {
  const workloads = changes.flatMap(({ resource: { id, directives }, body, live }) => {
    if (directives.mode !== 'images' || !live) return []
    const before = imagesByContainer(live)
    const containers = Object.entries(imagesByContainer(body)).map(([name, image]) => {
      const found = before[name] ?? image
      return { name, image, found, foundDigest: desired.foundDigests?.get(`${keyOf(id)} ${name}`) }
    })
    return { id, containers }
  })
  return workloads.length > 0 ? workloads : undefined
}

/** Stands for the images that the first deploy found. It is never stored. */
export function revisionZero(history: Revision[]): StoredRevision | undefined {
  const { data, chart, firstDeployed } = history.at(-1) ?? {}
  if (!data?.workloads || !chart || firstDeployed === undefined) return undefined
  const nothing = { uid: '', notes: '', manifest: '', hooks: [], firstDeployed, lastDeployed: firstDeployed }
  return {
    ...nothing,
    number: 0,
    status: 'superseded',
    description: 'The images that the first deploy found',
    chart: { ...chart, appVersion: undefined },
    data: { run: {}, inventory: [], hashKey: data.hashKey, succeeded: true, workloads: [] }
  }
}

export interface EarlierImages {
  id: ObjectId
  /** Other containers keep the image that they have. */
  images: Images
  /** What pods ran under some of those images. */
  digests: Images
}

/**
 * The images for a rollback to `target`. Somebody else may have deployed between two revisions, so going back restores
 * what the `later` ones found. Only with `isExact` does it restore what the target had set.
 */
export function earlierImagesOf(target: Revision, later: Revision[], isExact: boolean): EarlierImages[] {
  const all = new Map<string, EarlierImages>()
  const of = (id: ObjectId): EarlierImages => remembered(all, keyOf(id), () => ({ id, images: {}, digests: {} }))
  for (const { id, containers } of target.data?.workloads ?? []) {
    const { images } = of(id)
    for (const { name, image } of isExact ? containers : []) images[name] = image
  }
  for (const { id, containers } of later.flatMap(({ data }) => data?.workloads ?? [])) {
    const { images, digests } = of(id)
    for (const { name, found, foundDigest } of containers.filter(({ image, found }) => image !== found)) {
      if (!Object.hasOwn(images, name)) images[name] = found
      if (images[name] === found && foundDigest) digests[found] ??= foundDigest
    }
  }
  return [...all.values()]
}
