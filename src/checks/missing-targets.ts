// Found only at the end, a misspelt Service or port would cost a whole rollout and its rollback.
import { isDenied } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { referencesIn } from '../manifest/deferred.ts'
import type { ServicePort } from '../model/check.ts'
import { isService } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { messageOf, type Findings } from '../model/problem.ts'
import { listSome } from '../model/wording.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { portOf } from './endpoints.ts'

function whyNoPort(service: KubeObject, wanted: ServicePort): string | undefined {
  try {
    portOf(service, wanted)
    return undefined
  } catch (error) {
    return messageOf(error)
  }
}

/** The checks that name a Service or port which will not be there. */
export async function missingCheckTargets(state: LiveState, { desired, changes }: Snapshot): Promise<Findings> {
  const findings: Findings = { refusals: [], warnings: [] }
  const whyNotOutside = async (wanted: ServicePort, others: string[]): Promise<string | undefined> => {
    const { namespace, name } = wanted
    const known = others.length > 0 ? ` The release has ${listSome(others)}.` : ''
    try {
      const live = await state.get(knownTypes.service, { apiVersion: 'v1', kind: 'Service', namespace, name })
      return live ? whyNoPort(live, wanted) : `There is no Service/${name} in the namespace ${namespace}.${known}`
    } catch (error) {
      if (isDenied(error)) return undefined
      throw error
    }
  }
  for (const check of desired.checks) {
    if (!('service' in check.request) || referencesIn(check).length > 0) continue
    const wanted = check.request.service
    const services = changes.filter(({ resource: { id } }) => isService(id) && id.namespace === wanted.namespace)
    const own = services.find(({ resource }) => resource.id.name === wanted.name)
    if (own && (own.isProvisional || own.resource.directives.mode !== 'owned')) continue
    const names = services.map(({ resource }) => `Service/${resource.id.name}`)
    const why = own ? whyNoPort(own.result ?? own.body, wanted) : await whyNotOutside(wanted, names)
    if (!why) continue
    const problem = { message: `Check ${check.name}: ${why}`, place: check.place }
    // An operator, a Job or another release may yet make or change a Service that is not in the manifests.
    findings[own ? 'refusals' : 'warnings'].push(problem)
  }
  return findings
}
