import type { LiveState } from '../kube/live-state.ts'
import type { Resource } from '../model/resource.ts'
import type { DigestAnswer } from '../registry/look-up-digests.ts'
import type { Session } from '../session/session.ts'
import { askRegistries, standsFor } from './ask-registries.ts'
import { imagesIn, pinAmong } from './rules/pinned-images.ts'
import { findTagUses, runningDigests, type TagUse } from './tag-uses.ts'

/**
 * Of the digests that a revision ran, by tag, those that its tag would no longer give. `since` are the images of the
 * revision that is left. Any other tag is restored as it was, so that pods which still have it stay.
 */
export async function digestsToRestore(
  session: Session,
  state: LiveState,
  resources: Resource[],
  ran: Map<string, string>,
  since: string[]
): Promise<Map<string, string>> {
  const { command, pinImages } = session.settings
  const pins = new Map<string, string>()
  const pinIf = (hasMoved: boolean | undefined, tag: string): unknown => hasMoved && pins.set(tag, ran.get(tag) ?? '')
  const lookAtCluster = async (use: TagUse): Promise<void> => {
    const { tag, holders } = use
    const running = await runningDigests(state, use)
    const seen = [pinAmong(since, tag) ?? [], running].flat()
    const isPinned = pinAmong(holders.flatMap(imagesIn), tag) !== undefined
    pinIf(isPinned || seen.some((digest) => digest !== ran.get(tag)), tag)
  }
  const uses = await findTagUses(state, resources, [...ran.keys()])
  await Promise.all(uses.map(lookAtCluster))
  // An abort or an automatic rollback does not wait for a registry.
  const open = command === 'rollback' && pinImages !== 'false' ? uses.filter(({ tag }) => !pins.has(tag)) : []
  const heed = async ([{ tag }, answer]: [TagUse, DigestAnswer]): Promise<unknown> =>
    pinIf('digest' in answer ? !(await standsFor(answer, [ran.get(tag) ?? ''])) : answer.isMissing, tag)
  await Promise.all((await askRegistries(session, state, resources, open)).map(heed))
  return pins
}
