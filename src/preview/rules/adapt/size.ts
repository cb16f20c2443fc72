import { textAt } from '../../../model/field-path.ts'
import { isKind, Kind } from '../../../model/kinds.ts'
import { isReplicated, podSpecsOf } from '../../../model/pod-spec.ts'
import { isAutoscaler } from '../../../workloads/autoscalers.ts'
import { fieldsAt, remove, type Adaptation } from './adaptation.ts'

/** One that is switched off stays so, unless it was its autoscaler's job to start it. */
export const oneReplica: Adaptation = {
  summary: 'Workloads have one replica',
  prepare({ objects }) {
    const autoscaled = objects.filter(isAutoscaler).map((scaler) => textAt(scaler, 'spec', 'scaleTargetRef', 'name'))
    return (object) => {
      const spec = fieldsAt(object, 'spec')
      if (!isReplicated(object) || spec?.replicas === undefined) return
      if (spec.replicas !== 0 || autoscaled.includes(object.metadata.name)) spec.replicas = 1
    }
  }
}

/** With one pod, `minAvailable` would keep the cluster's nodes from being drained. */
export const yieldingBudgets: Adaptation = {
  summary: 'Disruption budgets let a pod be evicted',
  prepare: () => (object) => {
    const spec = isKind(object, Kind.disruptionBudget) ? fieldsAt(object, 'spec') : undefined
    if (!spec) return
    remove(spec, 'minAvailable')
    if (!Number.parseInt(String(spec.maxUnavailable))) spec.maxUnavailable = 1
  }
}

export const suspendedCronJobs: Adaptation = {
  summary: 'CronJobs are suspended',
  prepare: () => (object) => {
    const spec = isKind(object, Kind.cronJob, 'CronWorkflow.argoproj.io') ? fieldsAt(object, 'spec') : undefined
    if (spec) spec.suspend = true
  }
}

/** With the environment's priority, a preview's pods could preempt others. */
export const defaultPriority: Adaptation = {
  summary: 'Pods have the default priority',
  prepare: () => (object) => {
    for (const spec of podSpecsOf(object)) remove(spec, 'priorityClassName', 'priority', 'preemptionPolicy')
  }
}
