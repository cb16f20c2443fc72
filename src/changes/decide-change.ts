import { onlyUndoesAccepted } from '../drift/rules/accepted-changes.ts'
import { deferredIn, knownLater } from '../manifest/deferred.ts'
import { foldStringData } from '../manifest/normalize.ts'
import { uniqueBy } from '../model/collections.ts'
import { mapStrings, valueAt } from '../model/field-path.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { isFields, isLeaving, omit, overlay, type KubeObject } from '../model/object.ts'
import { isOwnedBy } from '../model/ownership.ts'
import { UserError } from '../model/problem.ts'
import type { Mode, Resource } from '../model/resource.ts'
import type { History, InventoryEntry } from '../model/revision.ts'
import { buildBody, withSpec, type Basis, type ResolvedInputs } from './body.ts'
import { noChange, type Action, type ResourceChange } from './change.ts'
import { fingerprintOf, isSameObject, withoutDropped } from './diff.ts'
import { hasPredecessors, ownFieldsOf } from './managers.ts'
import { checkOwnership, isPatched, type Claimant } from './ownership.ts'
import { deployedManifests, previousManifest } from './previous-manifest.ts'
import { isMountedIn, rekeyedItems } from './rekeyed-items.ts'
import { isTask, mustRun, rememberedJob } from './rerun-job.ts'
import { describeStrays, foreignItems, withoutStrays, type Stray } from './strays.ts'

// What one object needs. The caller reads the cluster before, and has the server check the result in a dry run.

/** All that the decision depends on, besides the manifest. */
export interface ChangeFacts extends Omit<Basis, 'live'> {
  /** What has its name in the cluster. */
  found?: KubeObject
  inputs: ResolvedInputs
  claimant: Claimant
  startsAt?: number
}

/** One that is being deleted counts as gone; the writer waits until it is. */
export const unlessLeaving = ({ directives }: Resource, found: KubeObject | undefined): KubeObject | undefined =>
  found && isLeaving(found) && directives.mode !== 'external' ? undefined : found

/** By the history and the live object alone. Throws for an object that is not the release's to write. */
export function decideChange(resource: Resource, facts: ChangeFacts): { change: ResourceChange; needsDryRun: boolean } {
  const { found, inputs, entry, release, isAutoscaled, startsAt } = facts
  const { mode } = resource.directives
  const live = unlessLeaving(resource, found)
  if (!live && mode === 'images') throw new UserError('It no longer exists.')
  if (live) checkOwnership(resource, live, entry !== undefined, facts.claimant)
  const { isResolved, ...built } = buildBody(resource, inputs, { ...facts, live })
  const isAdopted = live !== undefined && mode === 'owned' && !isOwnedBy(live, release)
  const base = { ...noChange(resource, found), ...built, result: live, isAutoscaled, startsAt, isAdopted }
  const settled = (change: ResourceChange): ReturnType<typeof decideChange> => ({ change, needsDryRun: false })

  // Neither is ever written again, so a new random password does not count as a change.
  if (live && (mode === 'external' || mode === 'create-only')) return settled({ ...base, hash: '' })
  if (!live && (mode === 'external' || mode === 'patch')) {
    const outcome = mode === 'patch' ? 'updated' : 'unchanged'
    return settled({ ...base, action: 'await', outcome, isProvisional: true, unchecked: 'it does not exist yet' })
  }
  const change = {
    ...base,
    ...chooseAction(base, live, isResolved, facts),
    isProvisional: inputs.isConfigOpen,
    mayRestartBy: inputs.mayChange
  }
  if (change.action === 'none' || change.action === 'tag') return settled(change)
  return isResolved ? { change, needsDryRun: true } : settled(withUnknownValues(change))
}

function chooseAction(
  { resource, body, hash, isAdopted, startsAt }: ResourceChange,
  live: KubeObject | undefined,
  isResolved: boolean,
  { entry, release }: ChangeFacts
): Partial<ResourceChange> {
  if (isTask(resource) && isResolved && !mustRun(resource, body, live, entry?.job)) {
    if (isAdopted) return { action: 'tag', outcome: 'updated' }
    return { result: live ?? rememberedJob(body, entry?.job), isResultStored: entry?.job?.state === 'complete' }
  }
  if (!live) return { action: 'create', outcome: 'created', result: body }
  if (isTask(resource)) return { action: 'replace', outcome: 'replaced', result: body }
  if (entry?.hash === hash && entry.fingerprint === fingerprintOf(live) && !startsAt) return {}
  return { action: isPatched(resource, live, release) ? 'patch' : 'apply', outcome: 'updated', result: undefined }
}

/** So that a key which the manifest has dropped shows as gone. */
function withoutOwnKeys(live: KubeObject): KubeObject {
  const own = valueAt(ownFieldsOf(live), 'f:data')
  return isFields(live.data)
    ? { ...live, data: omit(live.data, (key) => valueAt(own, `f:${key}`) !== undefined) }
    : live
}

function withUnknownValues(change: ResourceChange): ResourceChange {
  const { resource, live, outcome } = change
  const secrets = deferredIn(resource.object).flatMap(({ deferred }) =>
    deferred.type === 'missing-secret' ? deferred.name : []
  )
  const unchecked =
    secrets.length > 0
      ? `the secret ${secrets.join(', ')} is unknown in this run`
      : 'it holds a value that is known later'
  // A key that only partly waits for a value would otherwise show as a settled one.
  const shown = mapStrings(resource.object, (text) => (deferredIn(text).length > 0 ? knownLater : text))
  const body = isKind(change.body, Kind.secret) ? { ...change.body, data: foldStringData(shown).data } : change.body
  const result = live && outcome === 'updated' ? overlay(withoutOwnKeys(live), body) : body
  return { ...change, body, result, isProvisional: true, unchecked }
}

export interface DryRun {
  result: KubeObject
  /** Fields that others have set, and that the apply takes back. */
  overwrites: string[]
  clearing?: KubeObject
  /** What the server refuses beside the body. The result is without it. */
  strays?: Stray[]
}

/** The server accepts these beside ours, so only the history can tell them from what others have added. */
function rekeyedItemsIn(result: KubeObject, live: KubeObject, body: KubeObject, history: History): Stray[] {
  const foreign = foreignItems(live, body)
  // Reading a stored manifest is slow, and few objects have items of others.
  const rekeyed = foreign.length > 0 ? rekeyedItems(foreign, live, deployedManifests(live, history)) : []
  const rest = withoutStrays(result, rekeyed)
  return rekeyed.filter((stray) => !isMountedIn(rest, stray))
}

/** An update as the server would carry it out. It may turn out to change nothing. */
export function afterDryRun(
  change: ResourceChange,
  live: KubeObject,
  dryRun: DryRun,
  entry: InventoryEntry | undefined,
  history: History
): ResourceChange {
  const { action, body, isAutoscaled, startsAt } = change
  const previous = action === 'apply' && hasPredecessors(live) ? previousManifest(live, history) : undefined
  // An autoscaler's replicas are dropped from the body, but do not go.
  const kept = isAutoscaled ? withSpec(body, { replicas: 0 }) : body
  const rekeyed = action === 'apply' ? rekeyedItemsIn(dryRun.result, live, body, history) : []
  const strays = uniqueBy([...(dryRun.strays ?? []), ...rekeyed], ({ steps }) => steps.join())
  const applied = withoutDropped(withoutStrays(dryRun.result, rekeyed), previous, kept) as KubeObject
  const result = startsAt ? withSpec(applied, { replicas: startsAt }) : applied
  const overwrites = action === 'apply' && !change.isAdopted ? [...dryRun.overwrites, ...describeStrays(strays)] : []
  const isSettled = entry?.hash === change.hash && onlyUndoesAccepted(result, live, change.resource.object)
  if (!isSettled && !isSameObject(result, live))
    return { ...change, result, overwrites, strays, clearing: dryRun.clearing }
  return { ...change, result: live, outcome: 'unchanged', action: entry?.hash === change.hash ? 'none' : action }
}

const actionsByMode: Record<Mode, Action[]> = {
  owned: ['none', 'create', 'apply', 'tag', 'replace'],
  'create-only': ['none', 'create'],
  'create-or-patch': ['none', 'create', 'apply', 'patch', 'replace'],
  patch: ['none', 'await', 'patch'],
  images: ['none', 'patch'],
  external: ['none', 'await']
}

/** What a change may become when it is decided again. Whoever approved an update has not approved a deletion. */
export function possibleActions({ resource, action, isApproved, isSkipped }: ResourceChange): Action[] {
  if (isSkipped) return ['none']
  const mayReplace = !isApproved || isTask(resource) || action === 'replace' || action === 'create'
  return [...new Set([action, ...actionsByMode[resource.directives.mode]])].filter(
    (one) => one !== 'replace' || mayReplace
  )
}
