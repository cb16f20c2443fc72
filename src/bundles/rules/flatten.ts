import { didYouMean, placeOf, UserError, type Origin } from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'
import { mergeBundles, readBundleSpec, type Bundle, type Folder, type Written } from './bundle.ts'

/** The bundle after those that it includes, in the order of merging. */
function withIncluded(name: string, declared: Map<string, Manifest>, trail: string[] = []): Manifest[] {
  const manifest = declared.get(name)
  if (!manifest) throw new UserError(`There is no ScriptBundle ${name}.${didYouMean(name, [...declared.keys()])}`)
  if (trail.includes(name)) throw new UserError(`ScriptBundles include each other: ${[...trail, name].join(' → ')}.`)
  const { include = [] } = readBundleSpec(manifest)
  return [...include.flatMap((included) => withIncluded(included, declared, [...trail, name])), manifest]
}

function withPlaces(
  origin: Origin,
  field: string,
  values: Record<string, string | number> = {}
): Record<string, Written> {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name,
      { value: String(value).trim(), place: placeOf(origin, ['spec', field, name]) }
    ])
  )
}

/** Merges a bundle with those that it includes. The last one to name a distribution picks the block of all. */
export function flatten(name: string, declared: Map<string, Manifest>, folders: Map<string, Folder>): Bundle {
  const specs = withIncluded(name, declared).map((manifest) => ({
    ...readBundleSpec(manifest),
    origin: manifest.origin
  }))
  const distribution = specs.findLast((spec) => spec.distribution)?.distribution ?? 'alpine'
  return specs
    .flatMap(({ origin, filesFrom, functions, dependencies, alpine = {}, ubuntu = {}, ...common }): Bundle[] => [
      filesFrom === undefined ? {} : { files: folders.get(filesFrom) },
      common,
      {
        functions: withPlaces(origin, 'functions', functions),
        dependencies: withPlaces(origin, 'dependencies', dependencies)
      },
      { alpine, ubuntu }[distribution]
    ])
    .reduce(mergeBundles, {})
}
