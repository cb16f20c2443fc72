import { didYouMean, UserError } from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'
import { mergeBundles, readBundleSpec, type Bundle, type Folder } from './bundle.ts'

/** The bundle after those that it includes, in the order of merging. */
function withIncluded(name: string, declared: Map<string, Manifest>, trail: string[] = []): Manifest[] {
  const manifest = declared.get(name)
  if (!manifest) throw new UserError(`There is no ScriptBundle ${name}.${didYouMean(name, [...declared.keys()])}`)
  if (trail.includes(name)) throw new UserError(`ScriptBundles include each other: ${[...trail, name].join(' → ')}.`)
  const { include = [] } = readBundleSpec(manifest)
  return [...include.flatMap((included) => withIncluded(included, declared, [...trail, name])), manifest]
}

/** Merges a bundle with those that it includes. The last one to name a distribution picks the block of all. */
export function flatten(name: string, declared: Map<string, Manifest>, folders: Map<string, Folder>): Bundle {
  const specs = withIncluded(name, declared).map(readBundleSpec)
  const distribution = specs.findLast((spec) => spec.distribution)?.distribution ?? 'alpine'
  return specs
    .flatMap(({ filesFrom, alpine = {}, ubuntu = {}, ...common }): Bundle[] => [
      filesFrom === undefined ? {} : { files: folders.get(filesFrom) },
      common,
      { alpine, ubuntu }[distribution]
    ])
    .reduce(mergeBundles, {})
}
