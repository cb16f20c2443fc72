import { listAt, textAt, valueAt } from '../model/field-path.ts'
import type { KindId } from '../model/identity.ts'
import { isFields, type KubeObject } from '../model/object.ts'

// A key with nothing after it means "unset" to kubectl, while an apply would claim the field or refuse it.

export function hasNullField(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(hasNullField)
  return isFields(value) && Object.values(value).some((item) => item === null || hasNullField(item))
}

export function schemaInCrd(crd: KubeObject, { apiVersion, kind }: KindId): unknown {
  const [group, version = ''] = apiVersion.split('/')
  if (textAt(crd, 'spec', 'group') !== group || textAt(crd, 'spec', 'names', 'kind') !== kind) return undefined
  return valueAt(crd, 'spec', 'versions', { field: 'name', value: version }, 'schema', 'openAPIV3Schema')
}

/** `document` is what the server publishes under /openapi/v3 for the kind's API version. */
export function schemaInOpenApi(document: unknown, { apiVersion, kind }: KindId): unknown {
  const isWanted = (id: unknown): boolean =>
    textAt(id, 'kind') === kind && `${textAt(id, 'group')}/${textAt(id, 'version')}` === apiVersion
  const schemas = valueAt(document, 'components', 'schemas')
  return Object.values(isFields(schemas) ? schemas : {}).find((schema) =>
    listAt(schema, 'x-kubernetes-group-version-kind').some(isWanted)
  )
}

/** Changes the value in place. A null stays only where the schema lets it be a value. */
export function dropNulls(value: unknown, schema?: unknown): void {
  const isFreeForm = valueAt(schema, 'x-kubernetes-preserve-unknown-fields') === true
  if (Array.isArray(value) && (valueAt(schema, 'items') || !isFreeForm))
    for (const item of value) dropNulls(item, valueAt(schema, 'items'))
  if (!isFields(value)) return
  for (const [key, item] of Object.entries(value)) {
    const inner = valueAt(schema, 'properties', key) ?? valueAt(schema, 'additionalProperties')
    if (inner === true || (inner === undefined && isFreeForm)) continue
    if (item !== null) dropNulls(item, inner)
    else if (valueAt(inner, 'nullable') !== true) delete value[key]
  }
}
