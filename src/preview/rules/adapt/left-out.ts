import { isCheck } from '../../../model/check.ts'
import { textAt } from '../../../model/field-path.ts'
import { idOf, matchesName, parseObjectName } from '../../../model/identity.ts'
import { isKind } from '../../../model/kinds.ts'
import type { KubeObject } from '../../../model/object.ts'
import { prefix } from '../../../model/ownership.ts'
import { isAutoscaler } from '../../../workloads/autoscalers.ts'
import { entryNamesOf } from '../outside-names.ts'
import { fieldsAt, type Adaptation, type PreviewFacts } from './adaptation.ts'

type Test = (object: KubeObject, facts: PreviewFacts) => boolean

const isClusterWide: Test = (object, facts) => !isCheck(object) && facts.isClusterWide(object)

const isScaler: Test = (object) =>
  isAutoscaler(object) ||
  isKind(object, 'VerticalPodAutoscaler.autoscaling.k8s.io', 'ScaledJob.keda.sh', 'HTTPScaledObject.http.keda.sh')

const isAlerting: Test = (object) =>
  isKind(object, 'PrometheusRule.monitoring.coreos.com', 'AlertmanagerConfig.monitoring.coreos.com')

const isOutsideEntry: Test = (object, { isOwn }) => !entryNamesOf(object).every(isOwn)

const leavingOut = (summary: string, test: Test, harm?: string): Adaptation => ({
  summary,
  harm,
  prepare: (facts) => (object) => (test(object, facts) ? 'leave out' : undefined)
})

export const noClusterObjects = leavingOut('Cluster-wide objects are left out', isClusterWide)

export const noAutoscalers = leavingOut('Autoscalers are left out', isScaler)

export const noAlerts = leavingOut('Alerting rules are left out', isAlerting)

export const noOutsideEntries = leavingOut(
  'Entries in target groups, DNS zones and secret stores are left out',
  isOutsideEntry,
  'writes to a target group, DNS zone or secret store'
)

export const isLeftOut: Test = (object, facts) =>
  [isClusterWide, isScaler, isAlerting, isOutsideEntry].some((test) => test(object, facts))

export const noWaitForLeftOut: Adaptation = {
  summary: 'What is left out is not waited for',
  prepare(facts) {
    const leftOut = facts.objects.filter((one) => isLeftOut(one, facts)).map(idOf)
    const isGone = (text: string): boolean => {
      const name = parseObjectName(text)
      return name !== undefined && leftOut.some((id) => matchesName(name, id))
    }
    return (object) => {
      const annotations = fieldsAt(object, 'metadata', 'annotations')
      const names = textAt(annotations, `${prefix}depends-on`)?.split(/[\s,]+/) ?? []
      if (annotations && names.some(isGone))
        annotations[`${prefix}depends-on`] = names.filter((name) => !isGone(name)).join(' ')
    }
  }
}
