import { hasHiddenData } from '../../changes/diff.ts'
import { formatPath, listAt, textAt } from '../../model/field-path.ts'
import { kindAndName } from '../../model/identity.ts'
import { isCustomResource } from '../../model/kinds.ts'
import { annotationOf, type KubeObject } from '../../model/object.ts'
import { problemAt, type Problem } from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'
import { listSome } from '../../model/wording.ts'
import { decryptedAnnotation } from '../../secrets/decrypted.ts'
import { mappingsIn } from './adapt/adaptation.ts'
import { serviceNamePattern } from './adapt/name-patterns.ts'
import { mapSettings } from './adapt/settings-text.ts'

function namedInTexts(object: KubeObject, isOther: (namespace: string, isSure: boolean) => boolean): string[] {
  const decrypted = annotationOf(object, decryptedAnnotation)?.split('\n') ?? []
  const found: string[] = []
  mapSettings(object, (text, path) => {
    for (const { 0: name, 2: namespace = '', index } of text.matchAll(serviceNamePattern)) {
      const isSure = text.startsWith('.svc', index + name.length)
      if (!isOther(namespace, isSure)) continue
      // A part of a secret value would get past the redactor.
      const isHidden = hasHiddenData(object) || decrypted.includes(formatPath(path))
      found.push(isHidden ? `the Service in the hidden value ${formatPath(path)}` : `${name}.svc`)
    }
    return text
  })
  return found
}

function namedAsBackends(object: KubeObject, home: string): string[] {
  const holders = isCustomResource(object) ? mappingsIn(object.spec) : []
  return holders
    .flatMap((holder) => [...listAt(holder, 'backendRefs'), holder.backendRef, ...listAt(holder, 'services')])
    .filter((backend) => (textAt(backend, 'namespace') ?? home) !== home)
    .map((backend) => `${textAt(backend, 'name')}.${textAt(backend, 'namespace')}.svc`)
}

/** `namespaces` are those known to exist. Without `.svc` behind it, a name counts only with one of them. */
export function outsideServices(manifests: Manifest[], home: string, namespaces: Set<string>): Problem[] {
  const isOther = (namespace: string, isSure: boolean): boolean =>
    namespace !== home && (isSure || namespaces.has(namespace))
  const uses = manifests.flatMap((manifest) => {
    const services = new Set([...namedInTexts(manifest.object, isOther), ...namedAsBackends(manifest.object, home)])
    services.delete('kubernetes.default.svc')
    return [...services].map((service) => ({ service, manifest }))
  })
  return [...Map.groupBy(uses, ({ service }) => service)].map(([service, some]) => {
    const users = listSome(some.map(({ manifest }) => kindAndName(manifest.object)))
    const message = `This preview uses a Service of another namespace: ${service}, in ${users}. That may be the real one, with real data. If it is not meant, change it in patches.`
    return problemAt(some[0]?.manifest.origin, message)
  })
}
