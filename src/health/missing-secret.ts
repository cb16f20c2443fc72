import { listAt, textAt } from '../model/field-path.ts'
import { isCustomResource } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { asSentence } from '../model/wording.ts'
import { mayMakeSecret } from '../secrets/secret-makers.ts'
import { GracePeriod, type HealthContext, type SecretUse } from './verdict.ts'

/** For the controllers that fill each new namespace with a platform's Secrets. */
const newNamespaceMs = 5000

const oldNamespaceMs = 60_000

/** A copier or a person may yet bring it, and a pod that lacks it harms nobody. */
const configurationMs = 30_000

/** Operators, and pods with a role, make Secrets under names that their manifests do not show. */
const mayMakeAnySecret = (object: KubeObject): boolean =>
  (isCustomResource(object) && !object.kind.endsWith('Route')) || object.kind.endsWith('RoleBinding')

/** How long a pod waits for a Secret that does not exist. Undefined where that is nothing out of the ordinary. */
export function secretGraceMs(
  name: string,
  use: SecretUse,
  declared: KubeObject[],
  isNewNamespace: boolean
): number | undefined {
  const isComing = declared.some((object) => mayMakeSecret(object, name))
  if (use === 'pull') return isComing ? GracePeriod.endless : isNewNamespace ? newNamespaceMs : oldNamespaceMs
  const isCertificate = declared.some((object) =>
    listAt(object, 'spec', 'tls').some((tls) => textAt(tls, 'secretName') === name)
  )
  if (isComing || isCertificate || !isNewNamespace) return undefined
  return declared.some(mayMakeAnySecret) ? GracePeriod.endless : configurationMs
}

/** What to add to the kubelet's message where that names a Secret which a new namespace lacks. */
export function missingSecretCause(
  text: string,
  pod: KubeObject,
  graceFor: HealthContext['graceForMissingSecret']
): { text: string; graceMs: number } | undefined {
  const name = /secret "([^"]+)" not found/.exec(text)?.[1]
  const graceMs = name === undefined ? undefined : graceFor?.(pod.metadata.namespace ?? '', name, 'configuration')
  const advice = `This namespace is new. Bring it along with copy: Secret/NAMESPACE/${name}`
  return graceMs === undefined ? undefined : { text: `${asSentence(text)} ${advice}`, graceMs }
}
