import { listAt, textAt } from '../model/field-path.ts'
import { isCustomResource } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { asSentence } from '../model/wording.ts'
import { mayMakeSecret } from '../secrets/secret-makers.ts'
import { GracePeriod, type HealthContext } from './verdict.ts'

/** For the controllers that fill each new namespace with a platform's Secrets. */
const newNamespaceMs = 5000

const oldNamespaceMs = 60_000

/** A copier or a person may yet bring it, and a pod that lacks it harms nobody. */
const configurationMs = 30_000

/** Operators, and pods with a role, make Secrets under names that their manifests do not show. */
const mayMakeAnySecret = (object: KubeObject): boolean =>
  (isCustomResource(object) && !object.kind.endsWith('Route')) || object.kind.endsWith('RoleBinding')

/** How long a pod that is denied its image waits for a pull secret that does not exist. */
export function pullSecretGraceMs(name: string, declared: KubeObject[], isNewNamespace: boolean): number {
  if (declared.some((object) => mayMakeSecret(object, name))) return GracePeriod.endless
  return isNewNamespace ? newNamespaceMs : oldNamespaceMs
}

/** The same for a Secret that it reads, in a preview's own namespace. Undefined where the release makes that Secret. */
export function previewSecretGraceMs(name: string, declared: KubeObject[]): number | undefined {
  const isCertificateOf = (object: KubeObject): boolean =>
    listAt(object, 'spec', 'tls').some((tls) => textAt(tls, 'secretName') === name)
  if (declared.some((object) => mayMakeSecret(object, name) || isCertificateOf(object))) return undefined
  return declared.some(mayMakeAnySecret) ? GracePeriod.endless : configurationMs
}

/** What to add to the kubelet's message where that names a Secret which a preview lacks. */
export function missingSecretCause(
  text: string,
  pod: KubeObject,
  graceFor: HealthContext['graceForMissingSecret']
): { text: string; graceMs: number } | undefined {
  const name = /secret "([^"]+)" not found/.exec(text)?.[1]
  const graceMs = name === undefined ? undefined : graceFor?.(pod.metadata.namespace ?? '', name, 'configuration')
  const advice = `A preview has a namespace of its own. Bring it along with copy: Secret/NAMESPACE/${name}`
  return graceMs === undefined ? undefined : { text: `${asSentence(text)} ${advice}`, graceMs }
}
