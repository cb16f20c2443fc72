import { deferredIn } from '../manifest/deferred.ts'
import { writeYaml } from '../manifest/yaml.ts'
import type { ReleaseId } from '../model/identity.ts'
import { tierOf } from '../model/kinds.ts'
import { omit } from '../model/object.ts'
import { problemAt, type Problem } from '../model/problem.ts'
import type { ReleaseAction, Resource } from '../model/resource.ts'
import type { StoredHook } from '../model/revision.ts'
import { withOwnership } from '../model/ownership.ts'

// The one place that knows what Helm's hook annotations mean.

export type Stage = 'pre' | 'main' | 'post'

/** Undefined for a hook that does not fire on this action. */
export function stageOf({ directives: { hook } }: Resource, action: ReleaseAction): Stage | undefined {
  if (!hook) return 'main'
  return (['pre', 'post'] as const).find((stage) => hook.events.includes(`${stage}-${action}`))
}

export function isTestHook({ directives: { hook } }: Resource): boolean {
  return hook?.events.every((event) => event.startsWith('test')) ?? false
}

/** Helm runs them one by one. Within a weight, what others use comes first. */
export function inHookOrder(hooks: Resource[]): Resource[] {
  const weightOf = ({ directives }: Resource): number => directives.hook?.weight ?? 0
  return hooks.toSorted(
    (a, b) => weightOf(a) - weightOf(b) || tierOf(a.id) - tierOf(b.id) || a.declaredName.localeCompare(b.declaredName)
  )
}

export function isDeletedAfter({ directives: { hook } }: Resource, end: 'succeeded' | 'failed'): boolean {
  return hook?.deletePolicies.includes(`hook-${end}`) ?? false
}

/** Rollback and uninstall run hooks from the record, where nothing may be left to resolve. */
export function toStoredHooks(resources: Resource[], release: ReleaseId, problems: Problem[]): StoredHook[] {
  return resources.flatMap(({ object, origin, id, declaredName, directives: { hook } }) => {
    if (!hook) return []
    if (deferredIn(object).some(({ deferred }) => deferred.type !== 'missing-secret')) {
      const isRunLater = hook.events.some((event) => /rollback|delete/.test(event))
      if (isRunLater) problems.push(problemAt(origin, 'A rollback or delete hook cannot hold ${ref:…} or ${random:…}.'))
      return []
    }
    const metadata = omit(object.metadata, (field) => field === 'name' && declaredName !== id.name)
    const manifest = writeYaml(withOwnership({ ...object, metadata }, release))
    return { ...hook, name: declaredName, kind: id.kind, path: origin.file, manifest }
  })
}
