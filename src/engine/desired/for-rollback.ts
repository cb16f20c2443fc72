import { digestsToRestore } from '../../images/restore-digests.ts'
import { digestRunBy, imageOf, imagesIn, pinAmong, tagOf, withPins } from '../../images/rules/pinned-images.ts'
import { hasDigest } from '../../images/rules/running-images.ts'
import type { LiveState } from '../../kube/live-state.ts'
import type { History, StoredRevision } from '../../model/revision.ts'
import type { DesiredRelease } from '../../plan/desired-release.ts'
import { warn, type Session } from '../../session/session.ts'
import { desiredFromRevision } from './from-history.ts'
import { earlierWorkloads } from './from-workloads.ts'

const setImagesOf = (revision: StoredRevision | undefined): string[] => (revision?.data?.setImages ?? []).map(imageOf)

function bareTagsOf({ resources }: DesiredRelease): Set<string> {
  const images = resources.flatMap(({ object }) => imagesIn(object))
  return new Set(images.filter((image) => !hasDigest(image)).map(tagOf))
}

/** By tag. Only what `images` has set, then or since: a database must not restart because its tag has moved. */
function digestsRunBy(revision: StoredRevision, desired: DesiredRelease, since: string[]): Map<string, string> {
  const set = new Set([...setImagesOf(revision), ...since].map(tagOf))
  return new Map(
    [...bareTagsOf(desired)].flatMap((tag) => {
      const digest = set.has(tag) && digestRunBy(revision.data ?? {}, tag)
      return digest ? [[tag, digest] as const] : []
    })
  )
}

/** A revision with the code that it ran, even where a tag has been pushed again since. */
export async function desiredForRollback(
  session: Session,
  state: LiveState,
  history: History,
  revision: StoredRevision,
  onlyNewer = false
): Promise<DesiredRelease> {
  const stored = await desiredFromRevision(session, state, history, revision, onlyNewer)
  const { found = [], ...workloads } = revision.data?.workloads
    ? await earlierWorkloads(session, state, history, revision)
    : {}
  const desired = { ...stored, ...workloads }
  const since = setImagesOf(history.at(-1))
  const ran = new Map([...digestsRunBy(revision, desired, since), ...found])
  for (const tag of bareTagsOf(desired))
    if (!ran.has(tag) && pinAmong(since, tag))
      warn(
        session,
        `It is not known which build of ${tag} revision ${revision.number} ran, so new pods may get the latest. To go back, deploy its digest.`
      )
  const pins = await digestsToRestore(session, state, desired.resources, ran, since)
  if (pins.size === 0 || !revision.data) return desired
  const objects = desired.resources.map(({ object }) => object)
  const setImages = withPins(objects, revision.data.setImages ?? [], pins)
  return { ...desired, restores: { ...revision, data: { ...revision.data, setImages } } }
}
