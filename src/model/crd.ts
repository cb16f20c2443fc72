import { listAt, textAt, valueAt } from './field-path.ts'
import type { ApiType } from './identity.ts'
import { isKind, Kind } from './kinds.ts'
import type { KubeObject } from './object.ts'

/** The types that a CustomResourceDefinition brings; none for any other object. */
export function typesDefinedBy(object: KubeObject): ApiType[] {
  if (!isKind(object, Kind.crd)) return []
  return listAt(object, 'spec', 'versions')
    .filter((version) => valueAt(version, 'served') !== false)
    .map((version) => ({
      apiVersion: `${textAt(object, 'spec', 'group')}/${textAt(version, 'name')}`,
      kind: textAt(object, 'spec', 'names', 'kind') ?? '',
      plural: textAt(object, 'spec', 'names', 'plural') ?? '',
      namespaced: textAt(object, 'spec', 'scope') === 'Namespaced'
    }))
}
