import { withHiddenValues } from '../changes/diff.ts'
import { readRelease } from '../engine/plan-and-lock.ts'
import { noSuchRelease } from '../history/current-revision.ts'
import { knownInventory } from '../history/inventory.ts'
import { isGood, lastGood, statusOf } from '../history/revisions.ts'
import { describeLeftChanges, factsOf, lastDeployedRun, objectsOf, workloadsOf } from '../history/serving.ts'
import { imagesOfRevision, podFinder, type FindPods } from '../images/revision-images.ts'
import { describeOtherImages } from '../images/rules/other-images.ts'
import { writeManifest } from '../manifest/stored.ts'
import { bareId } from '../model/identity.ts'
import { UserError } from '../model/problem.ts'
import type { History, StoredRevision } from '../model/revision.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { learnManifests, type Session } from '../session/session.ts'
import { readRevision, readSummaries } from '../store/read-history.ts'
import { urlOf } from '../wiring/rules/url.ts'

/** The latest revision unless it is good, or else the failure that it has rolled back. */
async function lastAttempt(session: Session, latest: StoredRevision): Promise<StoredRevision | undefined> {
  if (!isGood(latest)) return latest.status === 'uninstalled' ? undefined : latest
  const { rolledBackFrom } = latest.data ?? {}
  const left = rolledBackFrom ? await readRevision(session, rolledBackFrom) : undefined
  return left && !isGood(left) ? left : undefined
}

async function whatIsServing(
  session: Session,
  history: History,
  findPods: FindPods
): Promise<Pick<Result, 'serving' | 'attempt' | 'remarks'>> {
  const { release } = session
  const [latest, good] = [history.at(-1) as StoredRevision, lastGood(history)]
  const tried = await lastAttempt(session, latest)
  const serving = good && factsOf(good)
  const attempt = tried && factsOf(tried, serving?.images)
  const commit = lastDeployedRun(history)?.commit
  const remarks =
    commit && commit !== serving?.run?.commit ? [`A later deploy of ${commit.slice(0, 7)} changed nothing.`] : []
  // An attempt may have got part of the way, and anyone may have changed the cluster since. Only the pods can tell.
  if (good && !good.data?.isAsleep) {
    const isLeft = tried === latest
    const workloads = await findPods(workloadsOf(good))
    const unknown = isLeft ? ['This account may not list pods, so it is not known whether any runs the attempt.'] : []
    const others = workloads ? describeOtherImages(workloads, release) : unknown
    const advice = others.length > 0 && !isLeft ? ['To see what has changed, run command: drift.'] : []
    remarks.unshift([...others.slice(0, 10), ...describeLeftChanges(good, latest, release), ...advice].join(' '))
  }
  return { serving, attempt, remarks: remarks.filter(Boolean) }
}

export async function status(session: Session): Promise<Result> {
  const { release, settings } = session
  const { stored } = await readRelease(session, false)
  const history = await readSummaries(session, stored)
  if (history.length === 0) {
    return resultOf('not-found', { history: [], remarks: [noSuchRelease(release)] })
  }
  const wanted = settings.revision ?? history.at(-1)?.number ?? 0
  const revision = stored.history.find(({ number }) => number === wanted) ?? (await readRevision(session, wanted))
  if (!revision) {
    throw new UserError(
      `Revision ${settings.revision} is not in the history, which has ${history.map(({ number }) => number).join(', ')}.`
    )
  }
  // A workflow may deploy this commit and these images elsewhere, so they are never an attempt's unless it asks.
  const shown = settings.revision === undefined ? lastGood(stored.history) : revision
  const objects = objectsOf(revision)
  const shownObjects = shown && shown !== revision ? workloadsOf(shown) : objects
  learnManifests(session, [...new Set([...objects, ...shownObjects])])
  const declared = [...knownInventory([revision], release).values()].filter((entry) => entry.declared)
  const findPods = podFinder(session)
  return resultOf(statusOf(revision), {
    ...(await whatIsServing(session, stored.history, findPods)),
    succeeded: true,
    revision: revision.number,
    commit: shown?.data?.run.commit,
    images: shown && (await imagesOfRevision(findPods, shown, shownObjects)),
    notes: shown?.notes || undefined,
    url: urlOf(objects),
    resources: declared.map((entry) => ({ ...bareId(entry), change: 'unchanged', state: 'recorded', details: [] })),
    manifest: writeManifest(objects.map((object) => withHiddenValues(object))),
    history: history.map((one) => ({
      revision: one.number,
      // After `helm rollback`, a record may still say that it is paused.
      status: one === history.at(-1) ? statusOf(one) : one.status,
      description: one.description,
      deployedAt: one.lastDeployed,
      commit: one.data?.run.commit ?? ''
    }))
  })
}
