import { leftByRollback } from '../../deletion/rules/guards/left-by-rollback.ts'
import { isRestorable, knownInventory } from '../../history/inventory.ts'
import { isGood, lastGood } from '../../history/revisions.ts'
import type { LiveState } from '../../kube/live-state.ts'
import { referencesIn } from '../../manifest/deferred.ts'
import { normalize } from '../../manifest/normalize.ts'
import { storedHooks, storedManifests } from '../../manifest/stored.ts'
import type { Check } from '../../model/check.ts'
import { groupKind, keyOf, type KindId } from '../../model/identity.ts'
import { isSameJson } from '../../model/json.ts'
import { annotationOf } from '../../model/object.ts'
import { Annotation } from '../../model/ownership.ts'
import { collect, prefixed, type Problem } from '../../model/problem.ts'
import type { Manifest, ReleaseAction, Resource } from '../../model/resource.ts'
import type { History, InventoryEntry, Revision, StoredRevision } from '../../model/revision.ts'
import { splitLines } from '../../model/wording.ts'
import type { DesiredRelease } from '../../plan/desired-release.ts'
import { splitByAction } from '../../plan/hooks.ts'
import { secretsOf } from '../../secrets/held-secrets.ts'
import type { Session } from '../../session/session.ts'
import { typedResources } from './look-up-kinds.ts'
import { dropCustomNulls } from './schemas.ts'

const hooksFor = (revision: Revision, action: ReleaseAction): Manifest[] =>
  storedHooks(revision).filter(({ object }) => annotationOf(object, Annotation.hook)?.includes(action))

async function toResources(
  session: Session,
  state: LiveState,
  manifests: Manifest[],
  problems: Problem[]
): Promise<Resource[]> {
  const clean = manifests.flatMap((manifest) => collect(problems, () => normalize(manifest)) ?? [])
  await dropCustomNulls(session.cluster, clean)
  return typedResources(session, state.discovery, clean, {}, problems)
}

/** The revision's own, but none that was removed, and none that reads an object which a rollback may leave out. */
export function storedChecks(revision: Revision, history: History): Check[] {
  const removed = history.at(-1)?.data?.removedChecks ?? []
  return (revision.data?.checks ?? []).filter(
    (check) => referencesIn(check).length === 0 && !removed.includes(check.name)
  )
}

/** A check that the failed revision had too may itself be broken, and must not hold up the way back. */
function checksToRestore(revision: Revision, history: History): Check[] {
  const latest = history.at(-1)
  const failed = latest && !isGood(latest) ? (latest.data?.checks ?? []) : []
  return storedChecks(revision, history).filter(
    (check) => !failed.some(({ name, request }) => name === check.name || isSameJson(request, check.request))
  )
}

/** What `rollback` wants. With `onlyNewer`, it deletes only what later revisions created. */
export async function desiredFromRevision(
  session: Session,
  state: LiveState,
  history: History,
  revision: StoredRevision,
  onlyNewer = false
): Promise<DesiredRelease> {
  const problems: Problem[] = []
  const inventory = knownInventory(history, session.release)
  // Helm's manifests also hold Jobs, CRDs and Namespaces.
  const manifests = storedManifests(revision).filter(({ object }) => isRestorable({ ...object, mode: 'owned' }))
  const stored = await toResources(session, state, [...manifests, ...hooksFor(revision, 'rollback')], problems)
  const isStillOurs = ({ id, directives }: Resource): boolean =>
    directives.hook !== undefined || (inventory.get(keyOf(id)) ?? directives).mode === 'owned'
  const { resources } = splitByAction(stored.filter(isStillOurs), 'rollback', { ...session.settings, test: false })

  const nameOf = (id: KindId, name: string): string => `${groupKind(id)}/${name}`
  const unreadable = new Set(manifests.map(({ object }) => nameOf(object, object.metadata.name))).difference(
    new Set(stored.map(({ id }) => nameOf(id, id.name)))
  )
  // One that cannot be restored is left as it is, and not taken for one that the revision lacks.
  const isUnreadable = (entry: InventoryEntry): boolean => unreadable.has(nameOf(entry, entry.name))
  const staying = leftByRollback(history, revision, session.release, { onlyNewer, isUnreadable })
  const { description, command } = session.settings
  return {
    action: 'rollback',
    resources,
    dormant: [],
    leftAlone: new Set(staying.map(keyOf)),
    hooks: revision.hooks,
    checks: checksToRestore(revision, history),
    secrets: secretsOf(revision),
    chart: revision.chart,
    values: revision.values,
    description: (command === 'rollback' && splitLines(description ?? '')[0]) || `Rollback to ${revision.number}`,
    notes: revision.notes,
    restores: revision,
    problems: problems.map(prefixed(`Revision ${revision.number} cannot be restored. `))
  }
}

/** What `uninstall` wants: nothing, but for the hooks that it runs. */
export async function desiredNothing(session: Session, state: LiveState, history: History): Promise<DesiredRelease> {
  const problems: Problem[] = []
  const good = lastGood(history)
  const hooks = await toResources(session, state, good ? hooksFor(good, 'delete') : [], problems)
  const { resources } = splitByAction(hooks, 'delete', { ...session.settings, test: false })
  const chart = history.at(-1)?.chart
  const nothing = { dormant: [], leftAlone: new Set<string>(), hooks: [], checks: [], notes: '' }
  return { ...nothing, action: 'delete', resources, chart, description: 'Uninstall', problems }
}
