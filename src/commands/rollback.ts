import { changeRelease, type Goal } from '../engine/change-release.ts'
import { desiredForRollback } from '../engine/desired/for-rollback.ts'
import { storedChecks } from '../engine/desired/from-history.ts'
import { noSuchRelease } from '../history/current-revision.ts'
import { knownInventory } from '../history/inventory.ts'
import { isGood, lastGood } from '../history/revisions.ts'
import { rollbackTarget, type RollbackTarget } from '../history/rollback-target.ts'
import { revisionZero } from '../history/workload-revisions.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { toJson } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { Annotation } from '../model/ownership.ts'
import { UserError } from '../model/problem.ts'
import type { History, StoredRevision } from '../model/revision.ts'
import type { Result } from '../model/run-report.ts'
import {
  differsOnlyInSecrets,
  withCurrentSecrets,
  withKeysRotatedByHand,
  type CurrentSecrets
} from '../secrets/keep-on-rollback.ts'
import { SecretSearch } from '../secrets/secret-search.ts'
import { warn, type Session } from '../session/session.ts'
import { readRevision, readSummaries } from '../store/read-history.ts'
import type { StoredRelease } from '../store/rules/stored-release.ts'

/** A deploy that failed may or may not have written its values, which only the cluster can tell. */
async function secretsToday(session: Session, state: LiveState, history: History): Promise<CurrentSecrets> {
  const [latest, good] = [history.findLast(({ data }) => data), lastGood(history)]
  const tried = latest?.data?.secrets?.named ?? {}
  const settled = good?.data?.secrets?.named ?? {}
  const hasCopies = latest?.manifest.includes(Annotation.copiedFrom)
  if (Object.keys({ ...tried, ...settled }).length === 0 && !hasCopies) return { named: {}, objects: [] }

  const entries = [...knownInventory(history, session.release).values()].filter(
    (entry) => isKind(entry, Kind.secret) && !entry.isCopy && entry.mode === 'owned'
  )
  const objects = (await Promise.all(entries.map((entry) => state.get(knownTypes.secret, entry)))).filter(
    (one) => one !== undefined
  )
  const written = new SecretSearch(Object.values(tried)).secretsIn(toJson(objects.map(({ data }) => data)))
  const named = { ...settled, ...Object.fromEntries(Object.entries(tried).filter(([, value]) => written.has(value))) }
  return { named, objects, values: good?.values }
}

async function chooseRevision(
  session: Session,
  stored: StoredRelease
): Promise<RollbackTarget & { revision: StoredRevision; passedOver: number[] }> {
  const { settings, run } = session
  const summaries = await readSummaries(session, stored)
  const zero = summaries[0]?.number === 1 ? revisionZero(stored.history) : undefined
  const known = zero ? [zero, ...stored.history] : stored.history
  if (zero) summaries.unshift(zero)
  const current = stored.history.at(-1) as StoredRevision
  for (const passedOver: number[] = []; ;) {
    const target = rollbackTarget(summaries, settings.revision, run, passedOver)
    const { number, isStepBack } = target
    const revision = known.find((one) => one.number === number) ?? (await readRevision(session, number))
    if (!revision) throw new UserError(`Revision ${number} has just been deleted. Run again.`)
    const mayPass = isStepBack && !settings.restoreSecrets && isGood(current)
    if (!mayPass || !differsOnlyInSecrets(revision, current)) return { ...target, revision, passedOver }
    passedOver.push(number)
  }
}

export function rollback(session: Session): Promise<Result> {
  const { release, settings } = session
  const desired: Goal['desired'] = async (current, state, stored) => {
    const { history } = stored
    if (history.length === 0) throw new UserError(`${noSuchRelease(release)} Check both names.`)
    const { revision, warning, isStepBack, passedOver } = await chooseRevision(current, stored)
    if (warning) warn(current, warning)
    const today = settings.restoreSecrets ? undefined : await secretsToday(current, state, history)
    const { revision: target, keptSecrets } = today
      ? withKeysRotatedByHand(withCurrentSecrets(revision, today), today, history.at(-1) as StoredRevision)
      : { revision, keptSecrets: [] }
    const restored = await desiredForRollback(current, state, history, target)
    // The revision never ran with today's values, which may be what broke the one that it replaces.
    const checks = keptSecrets.length > 0 ? storedChecks(target, history) : restored.checks
    return { ...restored, checks, isStepBack, keptSecrets, passedOver: passedOver.length > 0 ? passedOver : undefined }
  }
  return changeRelease(session, { desired })
}
