import { idOf, keyOf } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import { accountsBoundBy, objectsUsedBy } from '../model/usage.ts'

/** For each candidate that a survivor needs, directly or through another candidate, that survivor. */
export function neededBy(survivors: KubeObject[], candidates: KubeObject[]): Map<string, KubeObject> {
  const byKey = new Map(candidates.map((object) => [keyOf(idOf(object)), object]))
  const needed = new Map<string, KubeObject>()
  const keep = (object: KubeObject | undefined, user: KubeObject): void => {
    if (!object || needed.has(keyOf(idOf(object)))) return
    needed.set(keyOf(idOf(object)), user)
    follow(object, user)
  }
  const follow = (object: KubeObject, user: KubeObject): void => {
    for (const key of objectsUsedBy(object).map(keyOf)) {
      keep(byKey.get(key), user)
      // An account is of no use without its bindings.
      if (!key.startsWith('ServiceAccount/')) continue
      for (const binding of candidates) if (accountsBoundBy(binding).map(keyOf).includes(key)) keep(binding, user)
    }
  }
  for (const survivor of survivors) follow(survivor, survivor)
  return needed
}
