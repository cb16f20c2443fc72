import { withSpec } from '../changes/body.ts'
import type { ResourceChange } from '../changes/change.ts'
import { tagsUpTo } from '../images/rules/earlier-tags.ts'
import { foldStringData } from '../manifest/normalize.ts'
import { storedManifests, stubManifest, writeManifest } from '../manifest/stored.ts'
import { keyOf, keyOfObject, type ObjectId, type ReleaseId } from '../model/identity.ts'
import { overlay, type KubeObject } from '../model/object.ts'
import { isScaledToZero } from '../model/pod-spec.ts'
import type { Intent, InventoryEntry, PausedRollout, ReleaseData, Revision, RevisionStatus } from '../model/revision.ts'
import { shorten } from '../model/wording.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { removedChecksAfter, type Amendment } from './amendment.ts'
import { entryFor, inventoryFor, isRestorable, mayStillArrive } from './inventory.ts'
import { lastWorking } from './last-working.ts'
import { fallbackManifest, isGood, lastGood, latestData } from './revisions.ts'
import { newestCommitOf } from './serving.ts'
import { workloadImagesOf } from './workload-revisions.ts'

/** Who makes a revision, and why. */
export interface Authorship extends Pick<ReleaseData, 'run' | 'preview'> {
  release: ReleaseId
  intent: Intent
  waits: boolean
}

/** What the stored manifest holds of a change, if anything. */
export function storedObjectOf({ resource, body, live, isAutoscaled }: ResourceChange): KubeObject | [] {
  if (!isRestorable(entryFor(resource))) return []
  // A rollback must not start what its manifest had switched off.
  const isOff = isScaledToZero(resource.object) && (!live || isScaledToZero(live))
  return isAutoscaled ? withSpec(body, { replicas: isOff ? 0 : undefined }) : body
}

const ignoredHoldNote = ' (ignored the hold)'

/** One revision as it takes shape. Whatever it holds can be stored at any moment. */
export class RevisionDraft {
  readonly inventory: Map<string, InventoryEntry>
  readonly data: Omit<ReleaseData, 'inventory'>
  readonly #written = new Map<string, KubeObject>()
  readonly #start: Revision
  #revision: Revision

  static begin(snapshot: Snapshot, { release, run, preview, intent, waits }: Authorship): RevisionDraft {
    const { desired, history, hashKey, takenAt } = snapshot
    const { restores } = desired
    const number = (history.at(-1)?.number ?? 0) + 1
    const good = lastGood(history)
    const confirmed = restores && newestCommitOf(restores)
    const now = new Date(takenAt).toISOString()
    const draft = new RevisionDraft({
      number,
      status: `pending-${desired.action === 'delete' ? 'upgrade' : desired.action}`,
      description: desired.action === 'delete' ? 'Uninstalling' : `Running: ${desired.description}`,
      firstDeployed: history[0]?.firstDeployed || now,
      lastDeployed: now,
      notes: '',
      manifest: fallbackManifest(good),
      hooks: good?.hooks ?? [],
      values: good?.values,
      chart: desired.chart ?? { name: release.name, version: '0.0.0', appVersion: run.commit?.slice(0, 7) },
      data: {
        run: { ...run, commit: restores ? restores.data?.run.commit : run.commit },
        inventory: [...inventoryFor(snapshot, number).values()],
        hashKey,
        succeeded: false,
        intent,
        checks: restores ? restores.data?.checks : desired.checks,
        removedChecks: removedChecksAfter(latestData(history)?.removedChecks, desired),
        unprovenPorts: snapshot.unprovenPorts,
        secrets: desired.secrets,
        setImages: restores ? restores.data?.setImages : desired.setImages,
        earlierTags: tagsUpTo(latestData(history)),
        workloads: workloadImagesOf(snapshot),
        restores: restores?.number,
        confirmedCommit: confirmed === restores?.data?.run.commit ? undefined : confirmed,
        rolledBackFrom: restores && history.at(-1)?.number,
        passedOver: desired.passedOver,
        isUnverified: waits || (restores && !restores.data?.isUnverified) ? undefined : true,
        lastWorking: lastWorking(snapshot),
        movedFrom: desired.former?.release,
        preview
      }
    })
    return draft.#withRolloutObjects(snapshot)
  }

  constructor(revision: Revision) {
    if (!revision.data) throw new Error(`Revision ${revision.number} was not written by kube-release.`)
    const { inventory, ...data } = revision.data
    this.#start = this.#revision = revision
    this.data = data
    this.inventory = new Map(inventory.map((entry) => [keyOf(entry), entry]))
  }

  get number(): number {
    return this.#revision.number
  }

  get status(): RevisionStatus {
    return this.#revision.status
  }

  get revision(): Revision {
    const { description: plain } = this.#revision
    const description = this.data.ignoredHold ? plain.replace(ignoredHoldNote, '') + ignoredHoldNote : plain
    return { ...this.#revision, description, data: { ...this.data, inventory: [...this.inventory.values()] } }
  }

  update(id: ObjectId, fields: Partial<InventoryEntry>): void {
    const entry = this.inventory.get(keyOf(id))
    if (entry) this.inventory.set(keyOf(id), { ...entry, ...fields })
  }

  /** Keeps an object in the inventory, for a later deletion. */
  retire(entry: InventoryEntry): void {
    this.inventory.set(keyOf(entry), { ...(this.inventory.get(keyOf(entry)) ?? entry), declared: false })
  }

  /** For an object that is gone. */
  forget(entry: InventoryEntry, now: number): void {
    const known = this.inventory.get(keyOf(entry))
    if (known && this.data.intent?.command !== 'uninstall' && mayStillArrive(known, now)) this.retire(entry)
    else this.inventory.delete(keyOf(entry))
  }

  /** Notes what is in the cluster for a change, for the manifest of a failed revision. */
  record(change: ResourceChange): void {
    const object = storedObjectOf(change)
    if (!Array.isArray(object)) this.#written.set(keyOf(change.resource.id), object)
  }

  succeed({ description, hooks, values }: DesiredRelease, changes: ResourceChange[], notes: string): void {
    const manifest = writeManifest(changes.flatMap(storedObjectOf))
    Object.assign(this.data, { succeeded: true, paused: undefined })
    this.#revision = { ...this.#revision, status: 'deployed', description, notes, manifest, hooks, values }
  }

  amend({ notes, ...data }: Amendment): void {
    Object.assign(this.data, data)
    this.#revision = { ...this.#revision, notes }
  }

  /**
   * The revision stays pending, which keeps `helm upgrade` out, but it holds no lock. Its manifest gets the fields that
   * the rollout has written, because Helm 3 removes only those that the latest manifest has.
   */
  pause(paused: PausedRollout, share: string, fields: KubeObject[]): void {
    Object.assign(this.data, { isPaused: true, paused })
    this.#revision = { ...this.#revision, description: `Paused at ${share}`, manifest: this.#manifestNow(fields) }
  }

  /** A rollout takes long, so `helm uninstall` must find what it creates even after a kill, its own or its abort's. */
  #withRolloutObjects({ rollout, changes, history }: Snapshot): this {
    const isComing = ({ resource, isProvisional }: ResourceChange): boolean =>
      !isProvisional && this.inventory.get(resource.key)?.createdIn === this.number
    const coming = rollout ? changes.filter(isComing).flatMap(storedObjectOf) : []
    const latest = history.at(-1)
    const isAdded = (object: KubeObject): boolean =>
      this.inventory.get(keyOfObject(object))?.createdIn === latest?.number
    const ended = latest?.data?.intent?.isRollout && !isGood(latest) && latest.number < this.number ? latest : undefined
    const added =
      ended && !ended.isStub
        ? storedManifests(ended)
            .map(({ object }) => object)
            .filter(isAdded)
        : []
    this.#revision = { ...this.#revision, manifest: this.#manifestNow([...coming, ...added]) }
    return this
  }

  #manifestNow(fields: KubeObject[] = []): string {
    if (this.#written.size + fields.length === 0 || this.#start.manifest === stubManifest) return this.#start.manifest
    const before = storedManifests(this.#start).map(
      ({ object }) => [keyOfObject(object), foldStringData(object)] as const
    )
    const objects = new Map([...before, ...this.#written])
    for (const part of fields)
      objects.set(keyOfObject(part), overlay(objects.get(keyOfObject(part)) as KubeObject, part))
    return writeManifest([...objects.values()])
  }

  /** The paused revision, to go on with as the snapshot now finds it. */
  static resume(snapshot: Snapshot): RevisionDraft {
    const revision = snapshot.history.at(-1) as Revision
    const inventory = [...inventoryFor(snapshot, revision.number).values()]
    const data = revision.data && {
      ...revision.data,
      isPaused: undefined,
      inventory,
      secrets: snapshot.desired.secrets
    }
    const description = `Running: ${snapshot.desired.description}`
    return new RevisionDraft({
      ...revision,
      description,
      manifest: fallbackManifest(lastGood(snapshot.history)),
      data
    }).#withRolloutObjects(snapshot)
  }

  /** The manifest becomes what is now in the cluster, so that `helm uninstall` finds all of it. */
  fail(description: string): void {
    Object.assign(this.data, { succeeded: false, isPaused: undefined, paused: undefined })
    const manifest = this.#manifestNow()
    this.#revision = { ...this.#start, status: 'failed', description: shorten(description, 300), manifest }
  }

  /** For a revision whose run has gone: any object that it had not recorded may be on its way. */
  interrupt(description: string, now: number): void {
    for (const entry of this.inventory.values())
      if (entry.declared && entry.hash === undefined) this.update(entry, { unansweredAt: new Date(now).toISOString() })
    this.fail(description)
  }

  /** The last record of a release that left protected objects behind. */
  markUninstalled(): void {
    const description = 'Uninstalled; protected objects were kept'
    const empty = { manifest: '', hooks: [], values: undefined }
    this.#revision = { ...this.#revision, ...empty, status: 'uninstalled', description }
  }
}
