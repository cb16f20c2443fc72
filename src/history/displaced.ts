import type { History, Revision, Run } from '../model/revision.ts'
import { isPaused } from './revisions.ts'

/** A rollout whose record still says that it is paused, although a later revision has come. */
export interface Displaced {
  number: number
  run?: Run
  isAborted: boolean
  /** What its record should say instead. */
  description: string
}

export function displacedRollouts(earlier: History, latest: Revision): Displaced[] {
  return earlier
    .filter((one) => isPaused(one) && one.number < latest.number)
    .map(({ number, data, description }) => {
      const next = [...earlier, latest].find((one) => one.number === number + 1)
      const isAborted = next?.data?.intent?.command === 'abort'
      const ending = isAborted ? 'Aborted' : `Replaced by revision ${number + 1} while paused`
      return { number, run: data?.run, isAborted, description: description.replace(/^Paused/, ending) }
    })
}
