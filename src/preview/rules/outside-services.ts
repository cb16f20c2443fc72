import { hasHiddenData } from '../../changes/diff.ts'
import { formatPath, listAt, textAt, type FieldPath } from '../../model/field-path.ts'
import { kindAndName } from '../../model/identity.ts'
import { isCustomResource, isKind } from '../../model/kinds.ts'
import { annotationOf, type KubeObject } from '../../model/object.ts'
import { problemAt, type Problem } from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'
import { listSome } from '../../model/wording.ts'
import { decryptedAnnotation } from '../../secrets/decrypted.ts'
import { mappingsIn } from './adapt/adaptation.ts'
import { serviceNamePattern } from './adapt/name-patterns.ts'
import { mapSettings } from './adapt/settings-text.ts'

export interface Namespaces {
  own: string
  /** The one that the manifests were written for. */
  source?: string
  /** Those known to exist. Without `.svc` behind it, a name counts only with one of them. */
  others: Set<string>
}

const service = (name: string): string => `a Service of another namespace, ${name}.svc`

function servicesIn(text: string, { own, source, others }: Namespaces): string[] {
  const lower = text.toLowerCase()
  return [...lower.matchAll(serviceNamePattern)].flatMap(({ 0: name, 2: namespace = '', index }) => {
    const isService = lower.startsWith('.svc', index + name.length) || namespace === source || others.has(namespace)
    return isService && namespace !== own && name !== 'kubernetes.default' ? name : []
  })
}

/** In a name that is put together at run time, as a variable for that, or as an option of kubectl. */
function namesSource(object: KubeObject, text: string, path: FieldPath, source: string): boolean {
  const variable = path.at(-1) === 'value' ? textAt(object, ...path.slice(0, -1), 'name') : path.at(-1)
  const before = typeof variable === 'number' ? textAt(object, ...path.slice(0, -1), variable - 1) : undefined
  if (text === source) return /^(-n|--namespace)$|(^|_)(namespace|ns)$/i.test(before ?? formatPath([variable ?? '']))
  const name = RegExp.escape(source)
  return new RegExp(`(^|\\s)(-n|--namespace)[= ]${name}(?![\\w-])|(?<![\\w-])${name}\\.svc`).test(text)
}

function namedInTexts(object: KubeObject, namespaces: Namespaces): string[] {
  const { source } = namespaces
  const decrypted = annotationOf(object, decryptedAnnotation)?.split('\n') ?? []
  const found: string[] = []
  mapSettings(object, (text, path) => {
    const names = servicesIn(text, namespaces)
    // A part of a secret value would get past the redactor.
    if (names.length > 0 && (hasHiddenData(object) || decrypted.includes(formatPath(path))))
      found.push(`a Service of another namespace, whose name is hidden in ${formatPath(path)}`)
    else if (names.length > 0) found.push(...names.map(service))
    else if (source && namesSource(object, text, path, source)) found.push(`the namespace ${source}`)
    return text
  })
  return found
}

function namedInFields(object: KubeObject, own: string): string[] {
  if (isKind(object, 'Endpoints', 'EndpointSlice.discovery.k8s.io')) return ['endpoints with fixed addresses']
  const holders = isCustomResource(object) ? mappingsIn(object.spec) : []
  return holders
    .flatMap((holder) => [...listAt(holder, 'backendRefs'), holder.backendRef, ...listAt(holder, 'services')])
    .filter((backend) => (textAt(backend, 'namespace') ?? own) !== own)
    .map((backend) => service(`${textAt(backend, 'name')}.${textAt(backend, 'namespace')}`))
}

/** What a preview still reaches outside its namespace, which may well be meant. */
export function outsideServices(manifests: Manifest[], namespaces: Namespaces): Problem[] {
  const uses = manifests.flatMap((manifest) => {
    const used = new Set([
      ...namedInTexts(manifest.object, namespaces),
      ...namedInFields(manifest.object, namespaces.own)
    ])
    return [...used].map((what) => ({ what, manifest }))
  })
  return [...Map.groupBy(uses, ({ what }) => what)].map(([what, some]) => {
    const users = listSome(some.map(({ manifest }) => kindAndName(manifest.object)))
    const message = `This preview uses ${what}, in ${users}. That may be the real one, with real data. If it is not meant, change it in patches.`
    return problemAt(some[0]?.manifest.origin, message)
  })
}
