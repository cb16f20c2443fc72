import type { Check } from '../model/check.ts'
import { isSameJson } from '../model/json.ts'
import { omit } from '../model/object.ts'
import type { ReleaseData, Revision } from '../model/revision.ts'
import type { Result } from '../model/run-report.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'

/** What a deploy that changes no object may still change about its revision. */
export type Amendment = Pick<Revision, 'notes'> &
  Pick<ReleaseData, 'checks' | 'removedChecks' | 'secrets' | 'isUnverified' | 'setImages' | 'images'>

const withoutPlaces = (checks: Check[] = []): unknown =>
  checks.map((check) => omit(check, (field) => field === 'place'))

export function removedChecksAfter(earlier: string[] = [], { checks }: DesiredRelease): string[] | undefined {
  const names = [...new Set(earlier)].filter((name) => !checks.some((check) => check.name === name))
  return names.length > 0 ? names : undefined
}

/** Undefined where the record already says all that the run would store. */
export function amendmentOf(
  { notes: storedNotes, data }: Revision,
  desired: DesiredRelease,
  { notes = '', images }: Pick<Result, 'notes' | 'images'>,
  hasWaited: boolean
): Amendment | undefined {
  if (!data || desired.restores) return undefined
  const { checks, secrets, setImages } = desired
  const isUnverified = hasWaited ? undefined : data.isUnverified
  const isSame =
    notes === storedNotes &&
    isUnverified === data.isUnverified &&
    isSameJson(withoutPlaces(checks), withoutPlaces(data.checks)) &&
    isSameJson(secrets, data.secrets) &&
    isSameJson(setImages, data.setImages ?? [])
  if (isSame) return undefined
  const known = [...(data.removedChecks ?? []), ...(data.checks ?? []).map(({ name }) => name)]
  return { notes, checks, secrets, setImages, images, isUnverified, removedChecks: removedChecksAfter(known, desired) }
}
