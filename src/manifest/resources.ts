import { remembered } from '../model/collections.ts'
import { typesDefinedBy } from '../model/crd.ts'
import { idOf, keyOf, type ApiType, type KindId, type ReleaseId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { annotationOf, omit, withMetadata } from '../model/object.ts'
import { prefix } from '../model/ownership.ts'
import {
  collect,
  errorAt,
  formatPlace,
  placeOf,
  problemAt,
  problemOf,
  UserError,
  type Problem
} from '../model/problem.ts'
import type { Manifest, Resource } from '../model/resource.ts'
import { readDirectives } from './directives.ts'

export interface Setting {
  release: ReleaseId
  labels: Record<string, string>
  /** For workloads without the annotation. */
  restartOnConfigChange?: boolean
  /** The server's type, or why there is none. */
  findType: (id: KindId) => ApiType | string
  nameSuffix: () => string
}

function toResource(manifest: Manifest, setting: Setting, defined: ApiType[]): Resource {
  const { origin } = manifest
  const directives = readDirectives(manifest)
  const { apiVersion, kind, metadata } = manifest.object
  const declaredName = metadata.name ?? metadata.generateName
  const served = setting.findType(manifest.object)
  const known =
    typeof served === 'string' ? defined.find((own) => own.apiVersion === apiVersion && own.kind === kind) : served
  const whyNoType = known ? undefined : (served as string)
  if (!known && !directives.hook)
    throw new UserError([problemOf(`${kind}/${declaredName}`, `: ${whyNoType}`, placeOf(origin, ['apiVersion']))])
  const type = known ?? { apiVersion, kind, plural: '', namespaced: true }

  const placed = omit(metadata, (key) => key === 'namespace')
  if (type.namespaced) placed.namespace = metadata.namespace || setting.release.namespace
  const isGenerated = metadata.name === undefined
  if (isGenerated) {
    if (!isKind(type, Kind.job, Kind.pod) || directives.mode !== 'owned') {
      throw errorAt(origin, 'generateName is for owned Jobs and Pods only. Use name.', ['metadata', 'generateName'])
    }
    // Named here and not by the server, so that the history lists it before it exists and a retry cannot start a second.
    placed.name = declaredName.slice(0, 58) + setting.nameSuffix()
  }
  const isOurs = directives.mode !== 'patch' && directives.mode !== 'external'
  const object = withMetadata({ ...manifest.object, metadata: placed }, { labels: isOurs ? setting.labels : {} })
  const id = idOf(object)
  if (annotationOf(object, `${prefix}restart-on-config-change`) === undefined)
    directives.restartOnConfigChange = setting.restartOnConfigChange ?? true
  directives.runsAlways ||= isGenerated || (directives.hook !== undefined && isKind(type, Kind.job, Kind.pod))
  const identity = { id, key: keyOf(id), declaredName }
  return { object, origin, ...identity, stage: 'main', type, isServed: type === served, whyNoType, directives }
}

/** As in Helm, a hook may share its name with an ordinary object, or with a hook for other events. */
function areWrittenTogether({ directives: a }: Resource, { directives: b }: Resource): boolean {
  return a.hook && b.hook ? a.hook.events.some((event) => b.hook?.events.includes(event)) : a.hook === b.hook
}

/** Gives each manifest its type, namespace and identity. What is wrong goes to `problems`, and the rest is returned. */
export function toResources(manifests: Manifest[], setting: Setting, problems: Problem[]): Resource[] {
  const defined = manifests.flatMap(({ object }) => typesDefinedBy(object))
  const byName = new Map<string, Resource[]>()
  for (const manifest of manifests) {
    const resource = collect(problems, () => toResource(manifest, setting, defined))
    if (!resource) continue
    const declaredKey = keyOf({ ...resource.id, name: resource.declaredName })
    const namesakes = remembered(byName, declaredKey, () => [])
    const first = namesakes.find((other) => areWrittenTogether(other, resource))
    if (!first) namesakes.push(resource)
    else {
      const places = `${formatPlace(first.origin)} and ${formatPlace(resource.origin)}`
      const message = `${resource.id.kind}/${resource.declaredName} is declared twice, in ${places}. Keep one.`
      problems.push(problemAt(resource.origin, message))
    }
  }
  return [...byName.values()].flat()
}
