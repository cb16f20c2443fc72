import type { LiveState } from '../kube/live-state.ts'
import type { Resource } from '../model/resource.ts'
import type { Session } from '../session/session.ts'
import { askRegistries, standsFor } from './ask-registries.ts'
import { imagesIn, pinAmong } from './rules/pinned-images.ts'
import { reportedDigests } from './rules/running-images.ts'
import { findTagUses, withPods, type TagUse } from './tag-uses.ts'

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
  const isKnownToHaveMoved = async ({ tag, holders }: TagUse): Promise<boolean> => {
    if (pinAmong(holders.flatMap(imagesIn), tag) ?? (pinAmong(since, tag) ?? ran.get(tag)) !== ran.get(tag)) return true
    const running = (await withPods(state, holders)).flatMap((workload) => reportedDigests(workload, tag))
    return running.some((digest) => digest !== ran.get(tag))
  }
  const uses = await findTagUses(state, resources, [...ran.keys()])
  const known = await Promise.all(uses.map(isKnownToHaveMoved))
  const moved = uses.filter((_use, index) => known[index])
  // An abort or an automatic rollback does not wait for a registry.
  const open = command === 'rollback' && pinImages !== 'false' ? uses.filter((use) => !moved.includes(use)) : []
  const answers = await askRegistries(session, state, resources, open)
  const told = await Promise.all(
    answers.map(async (answer, index) =>
      'digest' in answer ? !(await standsFor(answer, [ran.get(open[index]?.tag ?? '') ?? ''])) : answer.isMissing
    )
  )
  const tags = new Set([...moved, ...open.filter((_use, index) => told[index])].map(({ tag }) => tag))
  return new Map([...ran].filter(([tag]) => tags.has(tag)))
}
