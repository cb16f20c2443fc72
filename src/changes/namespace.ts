import { keyOf, namespaceId } from '../model/identity.ts'
import { UserError } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'

export type NamespaceCondition = 'present' | 'missing' | 'terminating' | 'unknown'

/** Whether the release's namespace has to be created first. `isAsked` says that an input, or a preview, wants it made. */
export function mustCreateNamespace(
  name: string,
  condition: NamespaceCondition,
  resources: Resource[],
  isAsked: boolean
): boolean {
  if (condition === 'present' || condition === 'unknown') return false
  const mode = resources.find(({ key }) => key === keyOf(namespaceId(name)))?.directives.mode
  if (isAsked || (mode && mode !== 'external' && mode !== 'patch')) return true
  const why = condition === 'missing' ? 'does not exist' : 'is being deleted'
  throw new UserError(`The namespace ${name} ${why}. Create it, or set create-namespace: true.`)
}
