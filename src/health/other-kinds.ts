import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { annotationOf, type KubeObject } from '../model/object.ts'
import { conditionOf, describeCondition, isTrue } from './status.ts'
import { failed, GracePeriod, passed, pending, ready, type Cause, type HealthContext, type Verdict } from './verdict.ts'

const because = (text: string | undefined): Cause[] =>
  text ? [{ key: 'status', text, graceMs: GracePeriod.endless }] : []

export function assessPvc(claim: KubeObject, context: HealthContext): Verdict {
  const phase = textAt(claim, 'status', 'phase')
  if (phase === 'Bound') return ready('bound')
  if (phase === 'Lost') return failed('lost', because('Its volume no longer exists'))
  // The event, because a namespace's Role cannot read StorageClasses.
  const events = context.pvcEventsOf(claim)
  if (annotationOf(claim, 'volume.kubernetes.io/selected-node') === undefined) {
    if (!events)
      return passed('It is not bound yet. Without access to events, it is assumed to wait for its first pod.')
    if (events.some(({ reason }) => reason?.startsWith('WaitFor'))) return passed('It is bound once a pod uses it.')
  }
  return pending('not bound', because(events?.at(-1)?.message))
}

export function assessService(service: KubeObject, context: HealthContext): Verdict {
  const hasAddress = listAt(service, 'status', 'loadBalancer', 'ingress').length > 0
  if (textAt(service, 'spec', 'type') !== 'LoadBalancer' || hasAddress) return ready()
  const why = context.warningsOf(service).at(-1)?.message ?? 'No load balancer has given it an address'
  return pending('no address yet', because(why))
}

export function assessCrd(definition: KubeObject): Verdict {
  const names = conditionOf(definition, 'NamesAccepted')
  if (names?.status === 'False') return failed('not accepted', because(describeCondition(names)))
  return isTrue(definition, 'Established') ? ready('established') : pending('not established')
}

export function assessApiService(service: KubeObject): Verdict {
  const available = conditionOf(service, 'Available')
  return available?.status === 'True'
    ? ready('available')
    : pending('not available', because(available && describeCondition(available)))
}

export function assessSecret(secret: KubeObject): Verdict {
  const awaitsToken = secret.type === 'kubernetes.io/service-account-token' && !valueAt(secret, 'data', 'token')
  return awaitsToken ? pending('waiting for its token') : ready()
}
