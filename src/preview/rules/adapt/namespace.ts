import { mapReferenceTargets } from '../../../manifest/deferred.ts'
import { isCheck } from '../../../model/check.ts'
import { listAt, mapStrings, textAt } from '../../../model/field-path.ts'
import { isCustomResource, isKind, isService, isWorkload, Kind } from '../../../model/kinds.ts'
import { isFields, type Fields, type KubeObject } from '../../../model/object.ts'
import { Annotation } from '../../../model/ownership.ts'
import { accountsBoundBy } from '../../../model/usage.ts'
import { fieldsAt, mappingsIn, remove, type Adaptation, type PreviewFacts } from './adaptation.ts'
import { isLeftOut } from './left-out.ts'
import { serviceNamePattern } from './name-patterns.ts'
import { mapSettings } from './settings-text.ts'

const namespaceIn = (object: KubeObject): string | undefined => textAt(object, 'metadata', 'namespace') || undefined

/** Where no object names its namespace, it still shows in how the manifests address their own Services and accounts. */
function impliedNamespaces(objects: KubeObject[]): Set<string> {
  const namesOf = (test: (one: KubeObject) => boolean): string[] =>
    objects.filter(test).map(({ metadata }) => metadata.name)
  const services = namesOf((one) => isService(one) && textAt(one, 'spec', 'type') !== 'ExternalName')
  const accounts = namesOf((one) => isKind(one, Kind.serviceAccount))
  const found = new Set(namesOf((one) => isKind(one, Kind.namespace)))
  for (const { name, namespace } of objects.flatMap(accountsBoundBy))
    if (namespace && accounts.includes(name)) found.add(namespace)
  for (const object of objects)
    mapSettings(object, (text) => {
      for (const { 0: whole, 1: name = '', 2: namespace = '', index } of text.matchAll(serviceNamePattern))
        if (services.includes(name) && text.startsWith('.svc', index + whole.length)) found.add(namespace)
      return text
    })
  return found
}

/** Of several, the one with the most workloads. Objects of the others are refused, unless a patch removes them. */
export function sourceNamespace(facts: PreviewFacts): string | undefined {
  const { objects, release } = facts
  const named = Map.groupBy(
    objects.filter((one) => namespaceIn(one) && namespaceIn(one) !== release.namespace && !isLeftOut(one, facts)),
    namespaceIn
  )
  const workloadsIn = (some: KubeObject[]): number => some.filter(isWorkload).length
  const [largest] = [...named].sort(([, a], [, b]) => workloadsIn(b) - workloadsIn(a) || b.length - a.length)
  if (largest) return largest[0]
  const implied = impliedNamespaces(objects).difference(new Set([release.namespace]))
  return implied.size === 1 ? [...implied][0] : undefined
}

/** The objects that end up in the preview's namespace. */
export const movedObjects = (facts: PreviewFacts): KubeObject[] =>
  facts.objects.filter(
    (one) => [undefined, facts.source, facts.release.namespace].includes(namespaceIn(one)) && !isLeftOut(one, facts)
  )

function ownsBy(facts: PreviewFacts): (name: unknown, kind?: unknown) => boolean {
  const byName = Map.groupBy(movedObjects(facts), ({ metadata }): unknown => metadata.name)
  return (name, kind) => byName.get(name)?.some((one) => (kind ?? one.kind) === one.kind) ?? false
}

/** One that names no namespace need not belong in that of a stray neighbour, such as a ServiceMonitor. */
function writtenForSource({ objects, source }: PreviewFacts): (object: KubeObject) => boolean {
  const named = objects.filter((one) => namespaceIn(one) === source)
  const isStray = named.length > 0 && !named.some(isWorkload)
  return (object) => source !== undefined && (!isStray || namespaceIn(object) === source)
}

export const moveObjects: Adaptation = {
  summary: "Moved to the preview's namespace",
  prepare:
    ({ source }) =>
    (object) => {
      if (source && namespaceIn(object) === source) remove(fieldsAt(object, 'metadata'), 'namespace')
    }
}

export const moveSubjects: Adaptation = {
  summary: "Roles are bound to the preview's own service accounts",
  prepare:
    ({ source, release }) =>
    (object) => {
      if (!source || !isKind(object, Kind.roleBinding)) return
      const prefix = new RegExp(`^(system:serviceaccounts?:)${RegExp.escape(source)}(?=:|$)`)
      for (const subject of listAt(object, 'subjects').filter(isFields)) {
        if (subject.namespace === source) subject.namespace = release.namespace
        if (typeof subject.name === 'string') subject.name = subject.name.replace(prefix, `$1${release.namespace}`)
      }
    }
}

export const moveNamespaceSelectors: Adaptation = {
  summary: "Selectors of the namespace select the preview's",
  prepare(facts) {
    const applies = writtenForSource(facts)
    return (object) => {
      for (const holder of applies(object) ? mappingsIn(object.spec) : [])
        if (isFields(holder.namespaceSelector))
          holder.namespaceSelector = withNamespace(holder.namespaceSelector, facts.source, facts.release.namespace)
    }
  }
}

/** Only by its name: any other label of the environment's namespace is not on the preview's. */
function withNamespace(selector: Fields, from: string | undefined, to: string): Fields {
  const nameLabel = 'kubernetes.io/metadata.name'
  return mapStrings(selector, (text, path) => {
    const isName =
      path[0] === 'matchNames' || path[1] === nameLabel || textAt(selector, ...path.slice(0, 2), 'key') === nameLabel
    return isName && text === from ? to : text
  })
}

/** For `NAMESPACE/NAME`, and for Traefik's `NAMESPACE-NAME@kubernetescrd`. */
export function qualifiedNameRewriter(facts: PreviewFacts): (text: string) => string {
  const { source, release } = facts
  if (!source) return (text) => text
  const owns = ownsBy(facts)
  const pattern = new RegExp(
    `(?<=^|[\\s,]|(?:^|[\\s,])[\\w.]+/)${RegExp.escape(source)}(?=/([\\w.-]+)|-([\\w.-]+)@kubernetescrd)`,
    'g'
  )
  return (text) =>
    text.replace(pattern, (whole, name?: string, traefiks?: string) =>
      owns(name ?? traefiks) ? release.namespace : whole
    )
}

export const moveReferences: Adaptation = {
  summary: "References to the release's own objects lead to the preview's",
  prepare(facts) {
    const { source, release } = facts
    const [owns, rewrite] = [ownsBy(facts), qualifiedNameRewriter(facts)]
    return (object) => {
      if (!source) return
      for (const reference of isCustomResource(object) ? mappingsIn(object.spec) : [])
        if (reference.namespace === source && owns(reference.name, reference.kind))
          reference.namespace = release.namespace
      const moved = mapStrings(object, (text, path) => {
        const isQualified =
          (path[1] === 'annotations' && path[2] !== Annotation.copiedFrom) ||
          (isCheck(object) && path.at(-1) === 'service')
        return mapReferenceTargets(isQualified ? rewrite(text) : text, (target) =>
          target.namespace === source ? { ...target, namespace: release.namespace } : target
        )
      })
      Object.assign(object, moved)
    }
  }
}

/** A Gateway that is named without a namespace, and is not in the manifests, stands in the environment's. */
export const keepGateways: Adaptation = {
  summary: "Routes stay with the environment's Gateway",
  prepare(facts) {
    const [owns, applies] = [ownsBy(facts), writtenForSource(facts)]
    const isIstios = (name: string): boolean => !/^mesh$|[./]/.test(name) && !owns(name, 'Gateway')
    return (object) => {
      const spec = applies(object) ? fieldsAt(object, 'spec') : undefined
      for (const parent of listAt(spec, 'parentRefs').filter(isFields))
        if ((parent.kind ?? 'Gateway') === 'Gateway' && !owns(parent.name, 'Gateway')) parent.namespace ??= facts.source
      for (const holder of object.kind === 'VirtualService' ? mappingsIn(spec) : [])
        holder.gateways &&= mapStrings(holder.gateways, (name) => (isIstios(name) ? `${facts.source}/${name}` : name))
    }
  }
}
