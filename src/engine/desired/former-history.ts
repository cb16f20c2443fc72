import { namesakeOwning } from '../../changes/ownership.ts'
import { knownInventory } from '../../history/inventory.ts'
import { lastGood, latestData } from '../../history/revisions.ts'
import { isDenied } from '../../kube/api-error.ts'
import { knownTypes } from '../../kube/known-types.ts'
import type { LiveState } from '../../kube/live-state.ts'
import type { ReleaseId } from '../../model/identity.ts'
import type { History } from '../../model/revision.ts'
import { warn } from '../../session/session.ts'
import { readHistory, type HistoryAccess } from '../../store/read-history.ts'

/** Where the history was kept, for a deploy that moves it to its objects' namespace. */
export interface FormerHistory {
  release: ReleaseId
  history: History
  /** It has nothing in another namespace, so its objects of the whole cluster come along. */
  movesWhole: boolean
}

const workloadTypes = [knownTypes.deployment, knownTypes.statefulSet, knownTypes.daemonSet, knownTypes.cronJob]

export async function formerHistory(
  access: HistoryAccess,
  state: LiveState,
  own: History
): Promise<FormerHistory | undefined> {
  const { release } = access
  if (lastGood(own)) return undefined
  const { namespace } = release
  const workloads = await Promise.all(workloadTypes.map((type) => state.all({ type, namespace })))
  // A first attempt that failed has taken the workloads already.
  const former =
    latestData(own)?.movedFrom ??
    workloads
      .flat()
      .map((live) => namesakeOwning(live, release))
      .find(Boolean)
  if (!former) return undefined
  try {
    const history = await readHistory({ ...access, release: former })
    const entries = [...knownInventory(history, former).values()]
    if (!entries.some((entry) => entry.declared && entry.namespace === namespace)) return undefined
    const movesWhole = entries.every((entry) => ['', namespace].includes(entry.namespace))
    return { release: former, history, movesWhole }
  } catch (error) {
    if (!isDenied(error)) throw error
    warn(access, `The history in ${former.namespace} may not be read, so images must name each image that it had set.`)
    return undefined
  }
}
