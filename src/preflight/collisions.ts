import type { DryRun } from '../changes/decide-change.ts'
import { formatSteps } from '../changes/field-sets.ts'
import { clearingsFor, isAboutList } from '../changes/foreign-fields.ts'
import { withKeptNodePorts } from '../changes/kept-node-ports.ts'
import { predictedApply } from '../changes/predicted-apply.ts'
import { foreignFields, foreignItems, type Stray } from '../changes/strays.ts'
import { ignoring, type ApiError } from '../kube/api-error.ts'
import type { Address, Cluster } from '../kube/cluster.ts'
import { clearableFields } from '../kube/rejection.ts'
import type { KubeObject } from '../model/object.ts'
import { refusingNodePortClash } from './node-port-clash.ts'

type Outcome = Required<Pick<DryRun, 'result' | 'strays'>>

/** Undefined where the server still refuses the object. */
type TryWithout = (strays: Stray[]) => Promise<Outcome | undefined>

/** Puts back every one that the server accepts. A mount is accepted only after its volume, so it takes several rounds. */
async function withFewestStrays(start: Outcome, tryWithout: TryWithout): Promise<Outcome> {
  let best = start
  for (const stray of start.strays) best = (await tryWithout(best.strays.filter((one) => one !== stray))) ?? best
  return best === start ? best : withFewestStrays(best, tryWithout)
}

/**
 * Finds others' items that cannot stand beside ours, such as a port of the same name. Only the server knows what
 * must be unique in each kind, so it is asked in dry runs. Undefined where no item is the cause of the refusal.
 */
export async function dryRunWithoutCollisions(
  cluster: Cluster,
  address: Address,
  live: KubeObject,
  body: KubeObject,
  refusal: ApiError
): Promise<Outcome | undefined> {
  const refusedFields = refusal.causes.map(({ field }) => field)
  const items = foreignItems(live, body)
  // A policy names no field, and what it has against someone's item is not ours to settle.
  if (items.length === 0 || !refusedFields.some(Boolean)) return undefined
  const tryWithout: TryWithout = async (strays) => {
    const patch = predictedApply(live, withKeptNodePorts(body, live, strays), strays)
    const result = await refusingNodePortClash(cluster, body, (one) => one.merge(address, patch, true)).catch(
      ignoring(422)
    )
    return result && { result, strays }
  }
  const named = items.filter(({ steps }) => isAboutList(refusedFields, formatSteps(steps)))
  const fields = foreignFields(live, clearingsFor(body, live, clearableFields(refusal)).at(-1)?.cleared ?? [])
  let tried = 0
  for (const suspects of [named, items, [...items, ...fields]]) {
    const accepted = suspects.length > tried && (await tryWithout(suspects))
    tried = suspects.length
    if (!accepted) continue
    const outcome = await withFewestStrays(accepted, tryWithout)
    return outcome.strays.some((stray) => items.includes(stray)) ? outcome : undefined
  }
  return undefined
}
