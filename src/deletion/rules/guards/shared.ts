import { sharersOf } from '../../../changes/shared-objects.ts'
import type { Guard } from '../deletion.ts'

export const sharedWithOthers: Guard = ({ live }, { release }) => {
  const sharers = sharersOf(live, release)
  return sharers ? { action: 'protect', reason: `${sharers} uses it too` } : undefined
}
