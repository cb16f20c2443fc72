import { deferredIn } from '../manifest/deferred.ts'
import { writeYaml } from '../manifest/yaml.ts'
import { uniqueBy } from '../model/collections.ts'
import type { ReleaseId } from '../model/identity.ts'
import { tierOf } from '../model/kinds.ts'
import { omit } from '../model/object.ts'
import { withOwnership } from '../model/ownership.ts'
import { problemAt, type Problem } from '../model/problem.ts'
import type { ReleaseAction, Resource, Stage } from '../model/resource.ts'
import type { StoredHook } from '../model/revision.ts'

// The one place that knows what Helm's hook annotations mean.

export interface HookSwitches {
  hooks: boolean
  test: boolean
}

/** None for a hook that does not fire. */
function stagesOf({ directives: { hook } }: Resource, action: ReleaseAction, switches: HookSwitches): Stage[] {
  if (!hook) return ['main']
  if (!switches.hooks) return []
  const isTested = switches.test && hook.events.some((event) => event === 'test' || event === 'test-success')
  const stages: Stage[] = ['pre', 'post']
  return [
    ...stages.filter((stage) => hook.events.includes(`${stage}-${action}`)),
    ...(isTested ? ['test' as const] : [])
  ]
}

/** One resource for each time that an object is written, and the hooks that do not fire. */
export function splitByAction(
  all: Resource[],
  action: ReleaseAction,
  switches: HookSwitches = { hooks: true, test: false }
): { resources: Resource[]; dormant: Resource[] } {
  const taken = new Set(all.filter(({ directives }) => !directives.hook).map(({ key }) => key))
  const resources = all.flatMap((resource) =>
    stagesOf(resource, action, switches).map((stage): Resource => {
      if (stage === 'main') return resource
      const key = taken.has(resource.key) ? `${resource.key}@${stage}` : resource.key
      taken.add(key)
      return { ...resource, key, stage }
    })
  )
  return { resources, dormant: uniqueBy(all, ({ key }) => key).filter(({ key }) => !taken.has(key)) }
}

/** Helm runs them one by one. Within a weight, what others use comes first. */
export function inHookOrder(hooks: Resource[]): Resource[] {
  const weightOf = ({ directives }: Resource): number => directives.hook?.weight ?? 0
  return hooks.toSorted(
    (a, b) => weightOf(a) - weightOf(b) || tierOf(a.id) - tierOf(b.id) || a.declaredName.localeCompare(b.declaredName)
  )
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
