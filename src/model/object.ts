import type { V1ManagedFieldsEntry, V1ObjectMeta } from '@kubernetes/client-node'

/** A client-node model as it travels on the wire, where times are strings. */
export type Raw<T> = T extends Date ? string : T extends object ? { [K in keyof T]: Raw<T[K]> } : T

export type Fields = Record<string, unknown>

export type ManagedFields = Raw<V1ManagedFieldsEntry>

export interface Metadata extends Raw<V1ObjectMeta> {
  name: string
}

export interface KubeObject extends Fields {
  apiVersion: string
  kind: string
  metadata: Metadata
}

/** An object of a known kind. */
export type Typed<Model> = Raw<Model> & KubeObject

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function annotationOf(object: KubeObject | undefined, name: string): string | undefined {
  return object?.metadata.annotations?.[name]
}

export function withMetadata(
  object: KubeObject,
  added: { labels?: Record<string, string>; annotations?: Record<string, string> }
): KubeObject {
  const metadata = { ...object.metadata }
  for (const section of ['labels', 'annotations'] as const) {
    const entries = added[section] ?? {}
    if (Object.keys(entries).length > 0) metadata[section] = { ...metadata[section], ...entries }
  }
  return { ...object, metadata }
}

export function omit<T extends object>(fields: T | undefined, isDropped: (key: string) => boolean): T {
  const kept: Fields = { ...fields }
  for (const key in kept) if (isDropped(key)) delete kept[key]
  return kept as T
}

/** Mappings are merged at any depth; any other value of `top` wins. */
export function overlay<T>(base: T, top: unknown): T {
  if (!isFields(base) || !isFields(top)) return top as T
  return { ...base, ...Object.fromEntries(Object.entries(top).map(([key, value]) => [key, overlay(base[key], value)])) }
}

/** Whether everything in `part` is in `whole`, which may add defaults at any depth. */
export function isSubset(part: unknown, whole: unknown): boolean {
  if (part === null || part === undefined) return true
  if (Array.isArray(part)) {
    const items: unknown[] = Array.isArray(whole) ? whole : []
    return part.length === items.length && part.every((item, index) => isSubset(item, items[index]))
  }
  if (!isFields(part)) return part === whole
  return Object.entries(part).every(([key, value]) => isSubset(value, isFields(whole) ? whole[key] : undefined))
}

export type Labels = Record<string, string>

export const namespaceOf = (object: KubeObject): string => object.metadata.namespace ?? ''

export const isLeaving = (object: KubeObject): boolean => object.metadata.deletionTimestamp !== undefined
