import { digestsToRestore } from '../../images/restore-digests.ts'
import { digestRunBy, imageOf, imagesIn, tagOf, withPins } from '../../images/rules/pinned-images.ts'
import { hasDigest } from '../../images/rules/running-images.ts'
import type { LiveState } from '../../kube/live-state.ts'
import type { History, StoredRevision } from '../../model/revision.ts'
import type { DesiredRelease } from '../../plan/desired-release.ts'
import type { Session } from '../../session/session.ts'
import { desiredFromRevision } from './from-history.ts'
import { earlierWorkloads } from './from-workloads.ts'

const setImagesOf = (revision: StoredRevision | undefined): string[] => (revision?.data?.setImages ?? []).map(imageOf)

/** By tag. Only what `images` has set, then or since: a database must not restart because its tag has moved. */
function digestsRunBy(revision: StoredRevision, { resources }: DesiredRelease, since: string[]): Map<string, string> {
  const set = new Set([...setImagesOf(revision), ...since].map(tagOf))
  const tags = resources
    .flatMap(({ object }) => imagesIn(object))
    .flatMap((image) => (hasDigest(image) ? [] : tagOf(image)))
  return new Map(
    tags.flatMap((tag) => {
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
  const pins = await digestsToRestore(session, state, desired.resources, ran, since)
  if (pins.size === 0 || !revision.data) return desired
  const objects = desired.resources.map(({ object }) => object)
  const setImages = withPins(objects, revision.data.setImages ?? [], pins)
  return { ...desired, restores: { ...revision, data: { ...revision.data, setImages } } }
}
