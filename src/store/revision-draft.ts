import { foldStringData } from '../manifest/normalize.ts'
import { storedManifests, writeManifest } from '../manifest/stored.ts'
import { idOf, keyOf } from '../model/identity.ts'
import { toJson } from '../model/json.ts'
import { MiB } from '../model/limits.ts'
import type { KubeObject } from '../model/object.ts'
import { UserError } from '../model/problem.ts'
import type { InventoryEntry, ReleaseData, Revision } from '../model/revision.ts'
import { shorten } from '../model/wording.ts'
import { withSpec } from '../plan/body.ts'
import { lastGood } from '../plan/history.ts'
import { entryFor, inventoryFor, isRestorable } from '../plan/inventory.ts'
import type { ResourceChange, Snapshot } from '../plan/snapshot.ts'
import type { Session } from '../session/session.ts'
import { encodeRevision, storedSize } from './record.ts'

/** What a rollout adds to each entry, at most, after compression. */
const bytesPerEntry = 48

const forManifest = ({ body, isAutoscaled }: ResourceChange): KubeObject =>
  isAutoscaled ? withSpec(body, { replicas: undefined }) : body

/** One revision as it takes shape. Whatever it holds can be stored at any moment. */
export class RevisionDraft {
  readonly inventory: Map<string, InventoryEntry>
  readonly #session: Session
  readonly #data: ReleaseData
  readonly #written = new Map<string, KubeObject>()
  #revision: Revision

  static begin(session: Session, plan: Snapshot): RevisionDraft {
    const { desired, history, hashKey } = plan
    const { run, preview, cluster, release } = session
    const number = (history.at(-1)?.number ?? 0) + 1
    const good = lastGood(history)
    const now = new Date(cluster.connection.now()).toISOString()
    const rolledBackFrom = desired.restores && history.at(-1)?.number
    return new RevisionDraft(session, {
      number,
      status: `pending-${desired.action === 'delete' ? 'upgrade' : desired.action}`,
      description: desired.action === 'delete' ? 'Uninstalling' : `Running: ${desired.description}`,
      firstDeployed: history[0]?.firstDeployed || now,
      lastDeployed: now,
      notes: '',
      // Until it is complete, `helm rollback` and `helm uninstall` should act on what was last known to be good.
      manifest: good?.manifest ?? '',
      hooks: good?.hooks ?? [],
      chart: desired.chart ?? { name: release.name, version: '0.0.0', appVersion: run.commit?.slice(0, 7) },
      data: {
        run: { ...run, commit: desired.restores ? desired.restores.data?.run.commit : run.commit },
        inventory: [...inventoryFor(plan, number).values()],
        hashKey,
        succeeded: false,
        rolledBackFrom,
        preview
      }
    })
  }

  constructor(session: Session, revision: Revision) {
    if (!revision.data) throw new Error(`Revision ${revision.number} was not written by kube-release.`)
    this.#session = session
    this.#revision = revision
    this.#data = revision.data
    this.inventory = new Map(revision.data.inventory.map((entry) => [keyOf(entry), entry]))
  }

  get revision(): Revision {
    return { ...this.#revision, data: { ...this.#data, inventory: [...this.inventory.values()] } }
  }

  update(key: string, fields: Partial<InventoryEntry>): void {
    const entry = this.inventory.get(key)
    if (entry) this.inventory.set(key, { ...entry, ...fields })
  }

  /** Notes what stands in the cluster for a change, for the stored manifest. */
  record(change: ResourceChange): void {
    if (isRestorable(entryFor(change.resource))) this.#written.set(change.resource.key, forManifest(change))
  }

  /** Before any write, because a record that cannot be stored would leave objects that nobody tracks. */
  checkSize({ changes, desired }: Snapshot): void {
    const objects = changes.filter(({ resource }) => isRestorable(entryFor(resource))).map(forManifest)
    const sizeWith = (parts: Partial<Revision>): number =>
      storedSize(encodeRevision(this.#session.release, { ...this.revision, ...parts }))
    const isSmall = toJson([objects, desired.hooks]).length < MiB / 4
    if (isSmall && this.#revision.manifest.length < MiB / 4 && this.inventory.size < 1000) return
    const size = Math.max(
      sizeWith({}),
      sizeWith({ manifest: writeManifest(objects), hooks: desired.hooks, notes: desired.notes })
    )
    const needed = size + this.inventory.size * bytesPerEntry
    if (needed <= MiB) return
    throw new UserError(
      `This release's record would take ${Math.ceil(needed / 1024)} KiB, and a Secret holds at most 1 MiB. Split the release.`
    )
  }

  succeed({ changes, desired }: Snapshot, notes: string): void {
    const objects = changes.flatMap(({ resource }) => this.#written.get(resource.key) ?? [])
    this.#data.succeeded = true
    this.#revision = {
      ...this.#revision,
      status: 'deployed',
      description: desired.description,
      notes,
      manifest: writeManifest(objects),
      hooks: desired.hooks
    }
  }

  /** The manifest becomes what now stands in the cluster, so that `helm uninstall` finds all of it. */
  fail(description: string): void {
    this.#data.succeeded = false
    this.#revision = { ...this.#revision, status: 'failed', description: shorten(description, 300) }
    if (this.#written.size === 0) return
    const name = (object: KubeObject): string => keyOf(idOf(object))
    const objects = new Map(storedManifests(this.#revision).map(({ object }) => [name(object), foldStringData(object)]))
    for (const [key, object] of this.#written) objects.set(key, object)
    const merged = { ...this.#revision, manifest: writeManifest([...objects.values()]) }
    if (storedSize(encodeRevision(this.#session.release, { ...merged, data: this.revision.data })) <= MiB)
      this.#revision = merged
  }

  /** The last record of a release that left protected objects behind. */
  markUninstalled(): void {
    this.#revision = {
      ...this.#revision,
      status: 'uninstalled',
      description: 'Uninstalled; protected objects were kept',
      manifest: '',
      hooks: []
    }
  }
}
