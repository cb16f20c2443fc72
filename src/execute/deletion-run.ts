import type { Deletion } from '../deletion/rules/deletion.ts'
import type { Address } from '../kube/cluster.ts'
import { displayName, type ReleaseId } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import type { State } from '../model/run-report.ts'
import type { Watches } from './watches.ts'

function whyStillThere({ metadata }: KubeObject): string {
  const finalizers = metadata.finalizers?.filter((name) => name !== 'foregroundDeletion') ?? []
  if (finalizers.length > 0) return `blocked by the finalizer ${finalizers.join(', ')}`
  return metadata.finalizers?.length ? 'its pods are still terminating' : 'still terminating'
}

/** How far one deletion has come. */
export class DeletionRun {
  readonly deletion: Deletion
  readonly subject: string
  /** `planned` until its turn has come. */
  state: State = 'planned'
  refusal?: string
  terminating?: { address: Address; object: KubeObject }

  constructor(release: ReleaseId, deletion: Deletion) {
    this.deletion = deletion
    this.subject = displayName(deletion.entry, release)
  }

  /** Why it is still there, although it was asked to go. */
  obstacle(watches: Watches): string | undefined {
    const terminating = this.state === 'terminating' ? this.terminating : undefined
    return terminating ? whyStillThere(watches.latest(terminating.address, terminating.object).object) : this.refusal
  }
}
