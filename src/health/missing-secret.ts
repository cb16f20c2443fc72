import type { KubeObject } from '../model/object.ts'
import { mayMakeSecret } from '../secrets/secret-makers.ts'
import { GracePeriod } from './verdict.ts'

/** For the controllers that fill each new namespace with a platform's Secrets. */
const newNamespaceMs = 5000

const oldNamespaceMs = 60_000

/** How long a pod that is denied its image waits for a pull secret that does not exist. */
export function pullSecretGraceMs(name: string, declared: KubeObject[], isNewNamespace: boolean): number {
  if (declared.some((object) => mayMakeSecret(object, name))) return GracePeriod.endless
  return isNewNamespace ? newNamespaceMs : oldNamespaceMs
}
