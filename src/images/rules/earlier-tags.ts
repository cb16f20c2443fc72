import { hashOf } from '../../model/json.ts'
import type { ReleaseData } from '../../model/revision.ts'
import { digestRunBy, imageOf, tagOf } from './pinned-images.ts'

// A node may still hold a tag that the release had long ago, and would run that build in place of a newer one.

const mostTags = 100

/** Tags and digests are cut short, because a tag for each commit would fill the record. */
export const tagKey = (tag: string): string => `t${hashOf(tag).slice(0, 10)}`

const digestLength = 'sha256:'.length + 12

/** The tags that the release has had up to this revision, each with the start of its digest, or `''` if that is unknown. */
export function tagsUpTo(data: Partial<ReleaseData> = {}): Record<string, string> {
  const found = (data.workloads ?? []).flatMap(({ containers }) => containers)
  const own = [
    ...found.map(({ found: image, foundDigest }) => [tagOf(image), foundDigest] as const),
    ...(data.setImages ?? []).map((one) => tagOf(imageOf(one))).map((tag) => [tag, digestRunBy(data, tag)] as const)
  ]
  const tags = new Map(Object.entries(data.earlierTags ?? {}))
  for (const [tag, digest] of own) {
    const known = digest?.slice(0, digestLength) ?? tags.get(tagKey(tag)) ?? ''
    tags.delete(tagKey(tag))
    tags.set(tagKey(tag), known)
  }
  return Object.fromEntries([...tags].slice(-mostTags))
}
