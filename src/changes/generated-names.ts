import type { Deletion } from '../deletion/rules/deletion.ts'
import { keyOf, type ObjectId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { overlay, type KubeObject } from '../model/object.ts'
import type { ResourceResult } from '../model/run-report.ts'
import type { ResourceChange } from './change.ts'
import { diffOf } from './diff.ts'
import { asWritten } from './managers.ts'

/** kustomize's hash leaves out the vowels and what looks like one. A script bundle's is plain. */
const hashSuffix = /-[2456789bcdfghkmt]{10}$|(?<=-scripts)-[\da-f]{10}$/

export const withoutHashSuffix = (name: string): string => name.replace(hashSuffix, '')

const generatorOf = (id: ObjectId): string | undefined =>
  isKind(id, Kind.configMap, Kind.secret) && hashSuffix.test(id.name)
    ? keyOf({ ...id, name: withoutHashSuffix(id.name) })
    : undefined

/** A generated ConfigMap or Secret that follows another is told as an update of that one. */
export function withGeneratedUpdates(
  resources: ResourceResult[],
  changes: ResourceChange[],
  deletions: Deletion[]
): ResourceResult[] {
  const current = deletions.filter(({ entry, live }) => entry.declared && live)
  const earlier = Map.groupBy(current, ({ entry }) => generatorOf(entry))
  const added = changes.filter(({ resource, outcome }) => outcome === 'created' && generatorOf(resource.id))
  const successors = new Map(added.map((change) => [keyOf(change.resource.id), change]))
  const generators = new Set(changes.flatMap(({ resource }) => generatorOf(resource.id) ?? []))
  return resources.map((result) => {
    if (result.change === 'deleted' && generators.has(generatorOf(result) ?? ''))
      return { ...result, isSuperseded: true }
    const body = result.change === 'created' && successors.get(keyOf(result))?.body
    const [{ live } = {}, ...others] = (body && earlier.get(generatorOf(result))) || []
    if (!body || !live || others.length > 0) return result
    const { name } = live.metadata
    const unnamed = (object: KubeObject): KubeObject => overlay(object, { metadata: { name: withoutHashSuffix(name) } })
    const diff = diffOf(unnamed(asWritten(live)), unnamed(body), body) || undefined
    return { ...result, follows: name, details: [...result.details, `follows ${name}`], diff }
  })
}
