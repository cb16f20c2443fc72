import { stubOf } from '../changes/body.ts'
import type { ExecutionContext } from '../execute/context.ts'
import { addressOf } from '../kube/address.ts'
import { valueAt } from '../model/field-path.ts'
import { keyOf } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import { Annotation, replicasManager } from '../model/ownership.ts'
import { count } from '../model/wording.ts'
import type { HeldObject, Target } from '../rollout/rules/rollout.ts'
import { patchAsApplied, readAll, tryAll } from '../rollout/steer-traffic.ts'
import { note } from '../session/session.ts'
import { awakeSpecOf, isAsleep, sleepingPatch } from './rules/sleep.ts'

/** As if applied, so that no later apply takes it for a manual edit, and `helm rollback` undoes it too. */
export async function sleep({ session: { cluster } }: ExecutionContext, targets: Target[]): Promise<void> {
  const patch = async (one: HeldObject): Promise<unknown> => {
    const body = sleepingPatch(one.live)
    return body && patchAsApplied(cluster, one, body)
  }
  await tryAll((await readAll(cluster, targets)).map(patch))
}

/** The old version may be what this deploy is to mend, so it gets only this part of the time. */
const shareOfTimeout = 1 / 3

export async function wake(context: ExecutionContext, targets: Target[], isAwaited: boolean): Promise<void> {
  const { session, runs, watches, stopped } = context
  const { cluster, settings } = session
  const wakeOne = async (one: HeldObject): Promise<HeldObject> => {
    const { replicas, ...spec } = awakeSpecOf(one.live)
    // Not as ours: an apply without `replicas` would then reset it. And first, while no claim can be deleted.
    if (replicas !== undefined)
      await cluster.apply(
        addressOf(one),
        { ...stubOf(one.live), spec: { replicas } },
        { manager: replicasManager, force: true }
      )
    const live = await patchAsApplied(cluster, one, { metadata: { annotations: { [Annotation.asleep]: null } }, spec })
    const run = runs.get(keyOf(one.id))
    if (run) run.change = { ...run.change, live, startsAt: undefined }
    return { ...one, live }
  }
  const sleeping = (await readAll(cluster, targets)).filter(({ live }) => isAsleep(live))
  note(session, `Waking ${count(sleeping.length, 'workload')}.`)
  const hasNoSteps = context.store?.draft.data.intent?.isRollout && context.rollout.steps.length === 0
  const skipped = hasNoSteps ? ` Nothing was serving, so there were no ${settings.strategy} steps.` : ''
  ;(context.result.remarks ??= []).push(`The preview was asleep, and this run woke it.${skipped}`)
  const woken = await Promise.all(sleeping.map(wakeOne))
  const deadline = performance.now() + settings.timeout * shareOfTimeout
  const countAt = (object: KubeObject, ...path: string[]): number => Number(valueAt(object, ...path) ?? 0)
  const isUp = ({ live, ...target }: HeldObject): boolean => {
    const { object } = watches.latest(addressOf(target), live)
    return countAt(object, 'status', 'readyReplicas') >= countAt(object, 'spec', 'replicas')
  }
  if (isAwaited) await watches.until(() => woken.every(isUp) || performance.now() > deadline || undefined, stopped)
}
