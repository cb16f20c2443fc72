import { displayName, matchesName, type ObjectName, type ReleaseId } from '../model/identity.ts'
import { didYouMean, UserError } from '../model/problem.ts'
import type { InventoryEntry, Preview, StoredRevision } from '../model/revision.ts'
import { listSome } from '../model/wording.ts'
import { checkIsOwnPreview } from '../preview/rules/pull-request.ts'

// For the commands that work on a release as it stands, and make no revision.

export const noSuchRelease = ({ name, namespace }: ReleaseId): string =>
  `There is no release ${name} in namespace ${namespace}.`

export function currentRevision<T extends StoredRevision>(history: T[], release: ReleaseId, preview?: Preview): T {
  const current = history.at(-1)
  if (!current || current.status === 'uninstalled') throw new UserError(`${noSuchRelease(release)} Check both names.`)
  if (preview) checkIsOwnPreview(history, preview, release)
  return current
}

/** The one of `entries` that an input names. `what` says in words what they are. */
export function findNamed(
  input: string,
  name: ObjectName,
  entries: InventoryEntry[],
  what: string,
  release: ReleaseId
): InventoryEntry {
  const matches = entries.filter((entry) => matchesName(name, entry))
  const found = matches.length > 1 ? matches.find(({ namespace }) => namespace === release.namespace) : matches[0]
  if (found) return found
  const names = (matches.length > 0 ? matches : entries).map((entry) => displayName(entry, release))
  if (matches.length > 0) throw new UserError(`Input ${input}: ${name.text} could be ${listSome(names)}. Name one.`)
  const advice = didYouMean(name.text, names) || ` It has ${listSome(names, 10) || 'none'}.`
  throw new UserError(`Input ${input}: ${name.text} is not ${what} of release ${release.name}.${advice}`)
}
