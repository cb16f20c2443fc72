import { groupKind } from '../model/identity.ts'
import { isCustomResource, isRolledOut, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import type { Directives } from '../model/resource.ts'
import { isHeld } from '../workloads/held-deployment.ts'
import { assessCustomResource, runTest } from './custom-resource.ts'
import { assessDaemonSet } from './daemon-set.ts'
import { assessDeployment, assessReplicaSet } from './deployment.ts'
import { assessJob } from './job.ts'
import { assessApiService, assessCrd, assessPvc, assessSecret, assessService } from './other-kinds.ts'
import { assessPod } from './pods.ts'
import { assessStatefulSet } from './stateful-set.ts'
import { isObserved } from './status.ts'
import { failed, GracePeriod, notObserved, pending, ready, type HealthContext, type Verdict } from './verdict.ts'

type Rule = (object: KubeObject, context: HealthContext, directives: Directives) => Verdict

/** A built-in kind that is not here is ready once it exists. */
const rules: Record<string, Rule> = {
  [Kind.apiService]: assessApiService,
  [Kind.pvc]: assessPvc,
  [Kind.daemonSet]: assessDaemonSet,
  [Kind.crd]: assessCrd,
  [Kind.deployment]: assessDeployment,
  [Kind.job]: assessJob,
  [Kind.pod]: (pod, context, { runsAlways }) => assessPod(pod, context, runsAlways),
  [Kind.replicaSet]: assessReplicaSet,
  [Kind.replicationController]: assessReplicaSet,
  [Kind.secret]: assessSecret,
  [Kind.service]: assessService,
  [Kind.statefulSet]: assessStatefulSet
}

export function assess(object: KubeObject, directives: Directives, context: HealthContext): Verdict {
  const { readyWhen, failedWhen } = directives
  const rule = rules[groupKind(object)] ?? (isCustomResource(object) ? assessCustomResource : (): Verdict => ready())
  const verdict = rule(object, context, directives)
  // The manifest's tests speak of a whole Deployment.
  if (isHeld(object)) return verdict
  if ((readyWhen ?? failedWhen) && isRolledOut(object) && !isObserved(object)) return notObserved()

  const failure = failedWhen && runTest(failedWhen, object)
  if (failure?.holds) {
    const text = `Its failed-when (${failedWhen?.text}) is true: ${failure.found}`
    return failed('failed', [{ key: 'failed-when', text, graceMs: GracePeriod.none }, ...verdict.causes])
  }
  if (!readyWhen) return verdict
  const { holds, found } = runTest(readyWhen, object)
  if (holds) return ready(readyWhen.text)
  if (verdict.state === 'failed') return verdict
  const text = `Its ready-when (${readyWhen.text}) is not true: ${found}`
  return pending(`waiting for ${readyWhen.text}`, [
    ...verdict.causes,
    { key: 'ready-when', text, graceMs: GracePeriod.endless }
  ])
}

const emptyContext: HealthContext = {
  podsOf: () => undefined,
  replicaSetsOf: () => undefined,
  warningsOf: () => [],
  pvcEventsOf: () => [],
  startedAt: 0,
  isFresh: false
}

/** By the object alone, for planning. */
export function looksReady(object: KubeObject, directives: Directives, declared?: KubeObject): boolean {
  return assess(object, directives, { ...emptyContext, declared }).state === 'ready'
}
