import { typesDefinedBy } from '../../model/crd.ts'
import { formatPath, textAt, valueAt, type FieldPath } from '../../model/field-path.ts'
import { keyOfObject, kindAndName } from '../../model/identity.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { omit } from '../../model/object.ts'
import { Annotation, prefix } from '../../model/ownership.ts'
import { problemAt, type Problem } from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'
import { listSome } from '../../model/wording.ts'

// Rules for what a chart has rendered.

/** What is in `crds/` may be shared with other releases, and with a subchart's second alias. */
export function withCrdPolicy(crds: Manifest[], policy: 'create' | 'update'): Manifest[] {
  const byKey = Map.groupBy(crds, ({ object }) => keyOfObject(object))
  return [...byKey.values()]
    .flatMap((copies) => copies.slice(0, 1))
    .map(({ object, origin }) => {
      // Helm installs it whatever hook it names, such as Helm 2's crd-install.
      const annotations = omit(object.metadata.annotations, (name) => name === Annotation.hook)
      annotations[`${prefix}mode`] ??= policy === 'create' ? 'create-only' : 'create-or-patch'
      return { origin, object: { ...object, metadata: { ...object.metadata, annotations } } }
    })
}

/** What these CRDs add to `.Capabilities.APIVersions`. */
export function apisOf(crds: Manifest[]): string[] {
  return crds
    .flatMap(({ object }) => typesDefinedBy(object))
    .flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`])
}

export function hookEventsOf({ object }: Manifest): string[] | undefined {
  const events = textAt(object, 'metadata', 'annotations', Annotation.hook)
  return events?.split(',').map((event) => event.trim().toLowerCase())
}

/** As in Helm, one unknown event leaves the whole object out. */
export function withoutUnknownHooks(manifests: Manifest[], warnings: Problem[]): Manifest[] {
  const known = /^((pre|post)-(install|upgrade|rollback|delete)|test|test-success)$/
  return manifests.filter((manifest) => {
    const unknown = hookEventsOf(manifest)?.find((event) => !known.test(event))
    if (unknown === undefined) return true
    warnings.push(
      problemAt(manifest.origin, `${kindAndName(manifest.object)} is left out: Helm has no hook "${unknown}".`)
    )
    return false
  })
}

function differingPaths(a: unknown, b: unknown, path: FieldPath = []): FieldPath[] {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b ? [] : [path]
  return [...new Set([...Object.keys(a), ...Object.keys(b)])].flatMap((key) =>
    differingPaths(valueAt(a, key), valueAt(b, key), [...path, Array.isArray(a) ? Number(key) : key])
  )
}

/** Compares two renders of the same values. A Secret's data is left out, as it is from the plan's digest. */
export function randomFields(first: Manifest[], second: Manifest[]): Problem[] {
  return first.flatMap((manifest, index) => {
    const isSecretData = ([section]: FieldPath): boolean =>
      isKind(manifest.object, Kind.secret) && (section === 'data' || section === 'stringData')
    const paths = differingPaths(manifest.object, second[index]?.object ?? {}).filter((path) => !isSecretData(path))
    if (paths.length === 0) return []
    return problemAt(
      manifest.origin,
      `${kindAndName(manifest.object)} comes out differently each time the chart is rendered, in ${listSome(paths.map(formatPath), 3)}. The deploy will not match this plan, and expect-plan may refuse it. Give the chart a fixed value in place of the random one.`
    )
  })
}
