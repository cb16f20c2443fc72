import { keyOf, namespaceId } from '../model/identity.ts'
import { UserError } from '../model/problem.ts'
import type { PlanContext } from './plan-context.ts'

/** Whether the release's namespace has to be created first. */
export async function checkNamespace({ session, state, desired }: PlanContext): Promise<boolean> {
  const { release, settings, preview } = session
  const condition = await state.namespace(release.namespace)
  if (condition === 'present' || condition === 'unknown' || desired.action === 'delete') return false
  const declared = desired.resources.find(({ key }) => key === keyOf(namespaceId(release.namespace)))
  const isDeclared = declared !== undefined && !['external', 'patch'].includes(declared.directives.mode)
  if (isDeclared || settings.createNamespace || (preview && settings.namespace === undefined)) return true
  const why = condition === 'missing' ? 'does not exist' : 'is being deleted'
  throw new UserError(`The namespace ${release.namespace} ${why}. Create it, or set create-namespace: true.`)
}
