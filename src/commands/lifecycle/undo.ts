import { remove } from '../../execute/removal.ts'
import { Watches } from '../../execute/watches.ts'
import { displayName, keyOf } from '../../model/identity.ts'
import { isKind, isWorkload, Kind } from '../../model/kinds.ts'
import type { KubeObject } from '../../model/object.ts'
import { problemsOf } from '../../model/problem.ts'
import type { InventoryEntry, Revision } from '../../model/revision.ts'
import { resultOf, type ResourceResult, type Result } from '../../model/run-report.ts'
import { count, formatDuration, listSome } from '../../model/wording.ts'
import { spareContainers } from '../../plan/deletion-rule.ts'
import { knownInventory, lastGood } from '../../plan/history.ts'
import { neededBy } from '../../plan/in-use.ts'
import type { Deletion, Snapshot } from '../../plan/snapshot.ts'
import { LiveState } from '../../preflight/live-state.ts'
import { takeSnapshot } from '../../preflight/take-snapshot.ts'
import { warn, withTimeout, type Session } from '../../session/session.ts'
import { desiredFromRevision } from '../desired/from-history.ts'
import { converge, describeFailure } from './converge.ts'
import { closeRevision, openRevision, planDeletionsAgain, underLock, type OpenRevision } from './open-revision.ts'

/** What a rollback leaves as it is. */
export function notUndone(session: Session, { desired, inventory }: Snapshot): string[] {
  const then = new Map(desired.restores?.data?.inventory.map((entry) => [keyOf(entry), entry]))
  const hasChanged = (entry: InventoryEntry): boolean => {
    const before = then.get(keyOf(entry))
    return isKind(entry, Kind.job)
      ? entry.job?.uid !== before?.job?.uid
      : entry.hash !== undefined && entry.hash !== '' && entry.hash !== before?.hash
  }
  const restored = new Set(desired.resources.map(({ key }) => key))
  const isLeft = (key: string): boolean => desired.leftAlone.has(key) && !restored.has(key)
  const changed = [...inventory.values()].filter(
    (entry) => isLeft(keyOf(entry)) && entry.mode !== 'external' && hasChanged(entry)
  )
  const names = (entries: InventoryEntry[]): string =>
    listSome(entries.map((entry) => displayName(entry, session.release)))
  const jobs = changed.filter((entry) => entry.job?.state === 'complete')
  const others = changed.filter((entry) => !isKind(entry, Kind.job))
  return [
    ...(jobs.length > 0
      ? [`${names(jobs)} had already completed and ${jobs.length > 1 ? 'were' : 'was'} not undone.`]
      : []),
    ...(others.length > 0
      ? [`Not rolled back, and left as ${others.length > 1 ? 'they are' : 'it is'}: ${names(others)}.`]
      : [])
  ]
}

async function spareWhatIsUsed(session: Session, deletions: Deletion[], others: InventoryEntry[]): Promise<Deletion[]> {
  const state = new LiveState(session)
  const workloads = others.filter((entry) => isWorkload(entry) || entry.apiVersion.includes('.'))
  state.expect(workloads)
  const read = async (entry: InventoryEntry): Promise<KubeObject | undefined> => {
    const type = await state.discovery.anyVersion(entry)
    return type && state.get(type, entry)
  }
  const kept = deletions.flatMap(({ action, live }) => (action === 'delete' ? [] : (live ?? [])))
  const survivors = [...(await Promise.all(workloads.map(read))).flatMap((live) => live ?? []), ...kept]
  const needed = neededBy(
    survivors,
    deletions.flatMap(({ action, live }) => (action === 'delete' && live ? live : []))
  )
  const spared = deletions.map((deletion): Deletion => {
    const user = needed.get(keyOf(deletion.entry))
    return user
      ? { ...deletion, action: 'protect', reason: `${user.kind}/${user.metadata.name} now uses it` }
      : deletion
  })
  return spareContainers(spared, others, { release: session.release, isUninstall: false, allowDataLoss: false })
}

/** Deletes what one revision created, and nothing else. It needs only the record, so the post step can do it too. */
async function cleanUp(outer: Session, { lock, draft, earlier }: OpenRevision): Promise<Result> {
  const session = underLock(withTimeout({ ...outer, settings: { ...outer.settings, wait: true } }), lock)
  const before = knownInventory(earlier, session.release)
  // A Job that was due to run again, and never did, must keep its earlier result.
  const neverRan = ({ entry, action }: Deletion): boolean =>
    action === 'forget' && entry.job !== undefined && entry.job.uid === before.get(keyOf(entry))?.job?.uid
  const { created = [], others = [] } = Object.groupBy(draft.inventory.values(), ({ createdIn }) =>
    createdIn === lock.number ? 'created' : 'others'
  )
  session.tell({ type: 'phase', text: 'Cleaning up' })
  // A claim from an earlier life of the StatefulSet is not this run's.
  const takesPvc = (claim: KubeObject, set: KubeObject): boolean =>
    (claim.metadata.creationTimestamp ?? '') >= (set.metadata.creationTimestamp ?? '')
  const surveyed = await planDeletionsAgain(session, undefined, draft.inventory, created, {
    isUninstall: false,
    takesPvc
  })
  const deletions = await spareWhatIsUsed(
    session,
    surveyed.filter((deletion) => !neverRan(deletion)),
    others
  )
  using watches = new Watches(session)
  const { resources, leftovers } = await remove(session, watches, deletions, draft.inventory)
  for (const { message } of leftovers) warn(session, `${message}.`)
  const deleted = resources.filter(({ state }) => state === 'gone').length
  return resultOf('failed', {
    resources,
    remarks: [
      deleted > 0 ? `Cleaned up the ${count(deleted, 'object')} that this run created.` : 'The cleanup deleted nothing.'
    ]
  })
}

async function rollBack(outer: Session, failed: OpenRevision, good: Revision): Promise<Result> {
  const started = performance.now()
  const session = withTimeout({ ...outer, settings: { ...outer.settings, wait: true, prune: true } })
  session.tell({ type: 'phase', text: `Rolling back to revision ${good.number}` })
  // Still pending: the failed revision keeps the lock until the rollback has its own.
  await failed.lock.save({ ...failed.draft.revision, status: failed.lock.record.status })
  const history = [...failed.earlier, failed.lock.record]
  const state = new LiveState(session)
  await state.prefetch([...failed.draft.inventory.values()])
  const mayDelete = ({ createdIn = 0 }: InventoryEntry): boolean => createdIn > good.number
  const plan = await takeSnapshot(
    session,
    state,
    await desiredFromRevision(session, state, history, good, mayDelete),
    history
  )
  const open = await openRevision(session, plan, history)
  if (!open) throw new Error('Another run has taken the release.')
  try {
    await failed.lock.release(failed.draft.revision)
    open.earlier = [...failed.earlier, failed.lock.record]
    const result = await converge(session, plan, state, open)
    if (!result.succeeded) open.draft.fail(describeFailure(result))
    const verdict = result.succeeded
      ? `Rolled back to revision ${good.number} in ${formatDuration(performance.now() - started)}.`
      : `The rollback to revision ${good.number} failed too.`
    return { ...result, remarks: [...result.remarks, [verdict, ...notUndone(session, plan)].join(' ')] }
  } finally {
    await closeRevision(session, open)
  }
}

/** The failed run's own list, corrected by what the undo deleted or kept. */
function afterUndo(attempted: ResourceResult[], undone: ResourceResult[]): ResourceResult[] {
  const byKey = new Map(attempted.map((resource) => [keyOf(resource), resource]))
  for (const resource of undone) {
    const before = byKey.get(keyOf(resource))
    if (resource.change === 'deleted' || resource.change === 'kept') byKey.set(keyOf(resource), resource)
    else if (before && resource.change !== 'unchanged') before.details.push('rolled back')
  }
  return [...byKey.values()]
}

const wantsUndo = ({ settings }: Session): boolean =>
  settings.command === 'deploy' && (settings.cleanupOnFail || settings.rollbackOnFailure)

/** Does what `cleanup-on-fail` or `rollback-on-failure` ask for, and closes the failed revision. */
export async function undoAndClose(session: Session, open: OpenRevision, failure: Result): Promise<Result> {
  const good = session.settings.rollbackOnFailure ? lastGood(open.earlier) : undefined
  const isPossible = wantsUndo(session) && !session.cancel.aborted && open.lock.isHeld
  const undoing = !isPossible ? undefined : good ? rollBack(session, open, good) : cleanUp(session, open)
  const undone = await undoing?.catch((error: unknown) =>
    resultOf('failed', {
      problems: problemsOf(error).map((problem) => ({
        ...problem,
        message: `The ${good ? 'rollback' : 'cleanup'} failed: ${problem.message}`
      }))
    })
  )
  if (open.lock.isHeld) await closeRevision(session, open)
  if (!undone) return failure
  return {
    ...failure,
    status: undone.status,
    revision: undone.revision ?? failure.revision,
    resources: afterUndo(failure.resources, undone.resources),
    problems: [...failure.problems, ...undone.problems],
    failures: [
      ...failure.failures,
      ...undone.failures.map((one) => ({ ...one, headline: `During the rollback, ${one.headline}` }))
    ],
    remarks: [...failure.remarks, ...undone.remarks]
  }
}
