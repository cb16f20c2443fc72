import { compareWithCluster } from '../drift/compare-with-cluster.ts'
import { isExpected } from '../drift/rules/expected-objects.ts'
import { currentRevision } from '../history/current-revision.ts'
import { describeRun } from '../history/outdated-run.ts'
import { knownInventory } from '../history/inventory.ts'
import { isGood, isPaused, isUnfinished, lastGood } from '../history/revisions.ts'
import { LiveState } from '../kube/live-state.ts'
import { lockedRevision } from '../lock/lock-state.ts'
import { foldStringData, normalize } from '../manifest/normalize.ts'
import { storedManifests } from '../manifest/stored.ts'
import { displayName } from '../model/identity.ts'
import type { StoredRevision } from '../model/revision.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { listSome } from '../model/wording.ts'
import { pausedRevision } from '../rollout/rules/paused.ts'
import { learnManifests, warn, type Session } from '../session/session.ts'
import { readStoredRelease } from '../store/read-history.ts'
import type { StoredRelease } from '../store/rules/stored-release.ts'

/** The revision whose manifest says what should be in the cluster now. */
function revisionToCompare(session: Session, stored: StoredRelease): StoredRevision {
  const current = currentRevision(stored.history, session.release, session.preview)
  const { number, data } = current
  if (isPaused(current) || isUnfinished(current.status)) {
    const stable = lastGood(stored.history) ?? current
    const state = isPaused(current) ? 'is paused' : `is still held by ${describeRun(data?.run)}`
    warn(session, `Revision ${number} ${state}, so the cluster was compared with revision ${stable.number}.`)
    return stable
  }
  if (!isGood(current)) warn(session, `Revision ${number} failed. The cluster was compared with what it left behind.`)
  return current
}

const mostObjectsWithAdditions = 20

function describeAdditions(added: Map<string, string[]>, drifted: string[]): string[] {
  const subjects = [...added.keys()].sort()
  const rest = subjects.splice(mostObjectsWithAdditions)
  // Beside drift, an addition may be the other half of an edit, which a deploy undoes.
  return [
    ...subjects.map(
      (subject) =>
        `${subject} has additions that the manifests lack${drifted.includes(subject) ? '' : ', and that a deploy leaves alone'}: ${listSome(added.get(subject) ?? [], 10)}.`
    ),
    ...(rest.length > 0 ? [`There are more additions in ${listSome(rest, 10)}.`] : [])
  ]
}

/** Only reads, so that an account without write access can run it. */
export async function drift(session: Session): Promise<Result> {
  const { release } = session
  const stored = await readStoredRelease(session)
  const revision = revisionToCompare(session, stored)
  const objects = storedManifests(revision).map((manifest) => foldStringData(normalize(manifest).object))
  learnManifests(session, objects)

  const entries = [...knownInventory([revision], release).values()].filter((entry) => isExpected(entry, revision))
  const activity = lockedRevision(stored) ? 'running' : pausedRevision(stored.history) && 'paused'
  const state = new LiveState(session)
  const { resources, found, problems, uncompared, added } = await compareWithCluster(
    state,
    release,
    entries,
    { objects, workloads: revision.data?.workloads },
    activity
  )
  const status = found.length > 0 ? 'drifted' : problems.length > 0 ? 'failed' : 'in-sync'
  return resultOf(status, {
    succeeded: status === 'in-sync',
    revision: revision.number,
    commit: revision.data?.run.commit,
    resources,
    drift: found,
    problems,
    remarks: [
      found.length > 0 && 'Deploy again to undo these changes, or put them into the manifests to keep them.',
      ...describeAdditions(
        added,
        found.map((one) => displayName(one, release))
      ),
      uncompared.length > 0 &&
        `Changed since the deploy, but not compared field by field, because the history holds no manifest of them: ${listSome(uncompared.sort(), 10)}.`
    ].filter((remark) => typeof remark === 'string')
  })
}
