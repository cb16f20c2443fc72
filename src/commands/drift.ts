import { fingerprintOf } from '../changes/diff.ts'
import { driftedFields, lostFields } from '../drift/rules/drifted-fields.ts'
import { currentRevision, isPaused } from '../history/current-revision.ts'
import { isGood, knownInventory, lastGood } from '../history/revisions.ts'
import { describeRun } from '../history/run-order.ts'
import { isDenied } from '../kube/api-error.ts'
import { LiveState } from '../kube/live-state.ts'
import { lockedRevision } from '../lock/wait-for-lock.ts'
import { foldStringData, normalize } from '../manifest/normalize.ts'
import { storedManifests } from '../manifest/stored.ts'
import { displayName, idOf, keyOf, type ReleaseId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { namespaceOf, type KubeObject } from '../model/object.ts'
import { messageOf, type Problem } from '../model/problem.ts'
import type { InventoryEntry, StoredRevision } from '../model/revision.ts'
import { resultOf, type Drift, type FieldDrift, type ResourceResult, type Result } from '../model/run-report.ts'
import { listSome } from '../model/wording.ts'
import { warn, type Session } from '../session/session.ts'
import { isUnfinished, readStoredRelease, type StoredRelease } from '../store/read-history.ts'
import { autoscalingOf, isSwitchedOff } from '../workloads/autoscalers.ts'

/** The revision whose manifest says what should stand in the cluster now. */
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

/** Hooks and Jobs come and go, others' objects are not the release's to keep, and a failed run did not create all. */
function isExpected(entry: InventoryEntry, revision: StoredRevision): boolean {
  const { declared, isHook, generateName, mode, createdIn, hash } = entry
  const wasNotReached = !isGood(revision) && createdIn === revision.number && hash === undefined
  return declared && !isHook && !generateName && mode !== 'external' && !isKind(entry, Kind.job) && !wasNotReached
}

/** The replicas are an autoscaler's, unless someone has set them to zero, from where it never scales up. */
async function driftOf(
  state: LiveState,
  expected: KubeObject,
  live: KubeObject,
  release: ReleaseId
): Promise<FieldDrift[]> {
  const fields = driftedFields(expected, live, release, false)
  if (!isSwitchedOff(expected, live) && !fields.some(({ field }) => field === 'spec.replicas')) return fields
  const scalers = await state.autoscalers(namespaceOf(live))
  const { isAutoscaled, startsAt } = autoscalingOf(expected, live, scalers ?? [], scalers !== undefined)
  const others = isAutoscaled ? driftedFields(expected, live, release, true) : fields
  return startsAt ? [...others, { field: 'spec.replicas', expected: `(at least ${startsAt})`, found: '0' }] : others
}

/** Only reads, so that an account without write access can run it. */
export async function drift(session: Session): Promise<Result> {
  const { release, cluster } = session
  const stored = await readStoredRelease(session)
  const revision = revisionToCompare(session, stored)
  const objects = storedManifests(revision).map((manifest) => foldStringData(normalize(manifest).object))
  objects.forEach(cluster.requestOptions.onObject)
  session.showOpenly(objects)
  const manifests = new Map(objects.map((object) => [keyOf(idOf(object)), object]))
  const entries = [...knownInventory([revision], release).values()].filter((entry) => isExpected(entry, revision))
  const state = new LiveState(session)
  state.expect(entries)

  const problems: Problem[] = []
  const uncompared: string[] = []
  const compare = async (entry: InventoryEntry, live: KubeObject): Promise<FieldDrift[]> => {
    if (entry.mode === 'create-only' || entry.fingerprint === fingerprintOf(live)) return []
    // Helm's manifests may leave the namespace out.
    const expected = manifests.get(keyOf(entry)) ?? manifests.get(keyOf({ ...entry, namespace: '' }))
    if (!expected) {
      const lost = lostFields(live, release)
      if (lost.length === 0) uncompared.push(displayName(entry, release))
      return lost
    }
    return driftOf(state, expected, live, release)
  }
  const examine = async (entry: InventoryEntry): Promise<{ resource: ResourceResult; found: Drift[] }> => {
    const { apiVersion, kind, namespace, name } = entry
    const id = { apiVersion, kind, namespace, name }
    const ending = (
      how: ResourceResult['state'],
      fields: FieldDrift[] = []
    ): { resource: ResourceResult; found: Drift[] } => ({
      resource: { ...id, change: 'unchanged', state: how, details: [] },
      found: fields.map((field) => ({ ...id, ...field }))
    })
    try {
      const live = await state.find(entry)
      if (!live || live.metadata.deletionTimestamp) {
        // A run that is under way may be replacing or pruning it.
        if (lockedRevision(stored)) return ending('unchecked')
        return ending('missing', [{ expected: '(present)', found: live ? '(being deleted)' : '(missing)' }])
      }
      const fields = await compare(entry, live)
      return ending(fields.length > 0 ? 'drifted' : 'in-sync', fields)
    } catch (error) {
      if (!isDenied(error)) throw error
      problems.push({ message: `${displayName(entry, release)} could not be compared: ${messageOf(error)}` })
      return ending('unchecked')
    }
  }
  const examined = await Promise.all(entries.map(examine))
  const found = examined.flatMap((one) => one.found)
  const status = found.length > 0 ? 'drifted' : problems.length > 0 ? 'failed' : 'in-sync'
  return resultOf(status, {
    succeeded: status === 'in-sync',
    revision: revision.number,
    commit: revision.data?.run.commit,
    resources: examined.map(({ resource }) => resource),
    drift: found,
    problems,
    remarks: [
      found.length > 0 && 'Deploy again to undo these changes, or put them into the manifests to keep them.',
      uncompared.length > 0 &&
        `Changed since the deploy, but not compared field by field, because the history holds no manifest of them: ${listSome(uncompared.sort(), 10)}.`
    ].filter((remark) => typeof remark === 'string')
  })
}
