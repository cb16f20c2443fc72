import {
  fullRepository,
  imageUnder,
  parseImageRule,
  splitImage,
  withoutDigest,
  type ImageRule,
  type SetImage
} from '../../model/image.ts'
import type { KubeObject } from '../../model/object.ts'
import { containersIn } from '../../model/pod-spec.ts'
import type { ReleaseData } from '../../model/revision.ts'
import { asRule, digestIn } from './running-images.ts'

/** One spelling for a repository's tag, with or without a digest. */
export function tagOf(image: string): string {
  const { repository, version } = splitImage(withoutDigest(image))
  return fullRepository(repository) + (version || ':latest')
}

export const imageOf = ({ declared, rule }: SetImage): string => imageUnder(parseImageRule(rule), declared)

export const imagesIn = (object: KubeObject): string[] =>
  containersIn(object).flatMap(({ image }) => (typeof image === 'string' ? image : []))

/** The digest to which one of these images pins the tag. */
export const pinAmong = (images: string[], tag: string): string | undefined =>
  images.flatMap((image) => (tagOf(image) === tag ? (digestIn(image) ?? []) : []))[0]

/** What a revision ran under a tag that it had: as it was pinned, or as its pods or else the registry told. */
export function digestRunBy({ setImages = [], images = [] }: Partial<ReleaseData>, tag: string): string | undefined {
  const { repository } = splitImage(tag)
  const ofRepository = setImages.filter((one) => splitImage(tagOf(imageOf(one))).repository === repository)
  const own = ofRepository.find((one) => tagOf(imageOf(one)) === tag)
  // A line has no tag, so it speaks for the rule that it came from. Without any, it speaks for the repository.
  const isOwn = (line: ImageRule | undefined): boolean =>
    fullRepository(line?.to.repository ?? '') === repository &&
    (ofRepository.length === 0 || (own !== undefined && line?.from === parseImageRule(own.rule).from))
  const told = images.filter((line) => isOwn(asRule(line))).map(digestIn)
  return pinAmong(setImages.map(imageOf), tag) ?? (new Set(told).size === 1 ? told[0] : undefined) ?? own?.digest
}

/** Changes the objects in place. The rules are pinned too, so that a run which does not name an image leaves it so. */
export function withPins(objects: KubeObject[], setImages: SetImage[], digests: Map<string, string>): SetImage[] {
  const pinned = (image: string): string => {
    const digest = digestIn(image) ? undefined : digests.get(tagOf(image))
    return digest ? `${image}@${digest}` : image
  }
  for (const container of digests.size > 0 ? objects.flatMap(containersIn) : [])
    if (typeof container.image === 'string') container.image = pinned(container.image)
  return setImages.map((one) => {
    const image = imageOf(one)
    return pinned(image) === image ? one : { declared: one.declared, rule: one.rule.replace(/[^=\s]+$/, pinned(image)) }
  })
}
