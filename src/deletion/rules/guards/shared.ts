import { sharersOf } from '../../../changes/shared-objects.ts'
import { listSome } from '../../../model/wording.ts'
import type { Guard } from '../deletion.ts'

export const sharedWithOthers: Guard = ({ live }, { release }) => {
  const sharers = sharersOf(live, release)
  if (sharers.length === 0) return undefined
  return { action: 'protect', reason: `release ${release.name} in ${listSome(sharers)} uses it too` }
}
