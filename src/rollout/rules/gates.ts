import type { Check } from '../../model/check.ts'
import type { Fronts } from './rollout.ts'

/** Whether a check asks one of these Services. */
export function asksOneOf({ request }: Check, namespace: string, { services, unpinnable }: Fronts): boolean {
  const names = [...services.map(({ id }) => id), ...unpinnable].map(({ name }) => name)
  return 'service' in request && request.service.namespace === namespace && names.includes(request.service.name)
}
