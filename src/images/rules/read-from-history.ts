import { lastGood } from '../../history/revisions.ts'
import { storedManifests } from '../../manifest/stored.ts'
import { parseImageRule, splitImage, type SetImage } from '../../model/image.ts'
import { containersIn } from '../../model/pod-spec.ts'
import { collect } from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'
import type { History, StoredRevision } from '../../model/revision.ts'

/**
 * A record before format 3 does not say what `images` set. But where a manifest's image has no version, the version
 * that the record holds can have come from nowhere else.
 */
function inferredFrom(revision: StoredRevision): SetImage[] {
  const images = storedManifests(revision).flatMap(({ object }) => containersIn(object))
  const renames = (revision.data?.images ?? []).flatMap((line) => collect([], () => parseImageRule(line)) ?? [])
  const byRepository = Map.groupBy(
    new Set(images.flatMap(({ image }) => image ?? [])),
    (image) => splitImage(image).repository
  )
  return [...byRepository].flatMap(([repository, [image = '', other]]) => {
    const renamed = renames.find(({ to, text }) => to.repository === repository && text.includes('='))
    const declared = renamed?.text.split('=')[0] ?? repository
    const rule = `${declared}=${image}`
    return other || image === declared || !collect([], () => parseImageRule(rule)) ? [] : { declared, rule }
  })
}

/** A failed deploy's images do not stay. */
export function earlierImages(history: History, manifests: Manifest[]): SetImage[] {
  const good = lastGood(history)
  if (!good?.data || good.data.setImages) return good?.data?.setImages ?? []
  const hasUnversioned = manifests
    .flatMap(({ object }) => containersIn(object))
    .some(({ image }) => typeof image === 'string' && splitImage(image).version === '')
  return hasUnversioned && !good.damage ? inferredFrom(good) : []
}
