import type { RevisionSummary } from '../model/revision.ts'
import { isGood } from './revisions.ts'

export function revisionsToTrim<T extends RevisionSummary>(history: T[], most: number): T[] {
  if (most === 0) return []
  const good = history.findLast(isGood)
  const latest = history.at(-1)
  const working = good?.data?.isUnverified && history.find(({ number }) => number === latest?.data?.lastWorking)
  const kept = [latest, good, working].filter((revision) => typeof revision === 'object')
  const newest = [...new Set([...kept, ...history.toReversed()])].slice(0, Math.max(most, new Set(kept).size))
  return history.filter((revision) => !newest.includes(revision))
}
