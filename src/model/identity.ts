import type { KubeObject } from './object.ts'

/** Enough to find an object. The namespace is empty for a cluster-scoped one. */
export interface ObjectId {
  apiVersion: string
  kind: string
  namespace: string
  name: string
}

export type KindId = Pick<ObjectId, 'apiVersion' | 'kind'>

/** One kind at one version, as the server offers it. */
export interface ApiType extends KindId {
  plural: string
  namespaced: boolean
}

export interface ReleaseId {
  name: string
  namespace: string
}

export function groupOf({ apiVersion, kind }: KindId): string {
  const group = apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : ''
  // These kinds changed their group, and an old history may still use the first one.
  if (group === 'extensions') return ['Ingress', 'NetworkPolicy'].includes(kind) ? 'networking.k8s.io' : 'apps'
  return group
}

/** `Deployment.apps`, or `Secret` for the core group. */
export function groupKind(id: KindId): string {
  const group = groupOf(id)
  return group ? `${id.kind}.${group}` : id.kind
}

/** Identity ignores the API version: every version shows the same object. */
export function keyOf(id: ObjectId): string {
  return `${groupKind(id)}/${id.namespace}/${id.name}`
}

export function idOf({ apiVersion, kind, metadata }: KubeObject): ObjectId {
  return { apiVersion, kind, namespace: metadata.namespace ?? '', name: metadata.name }
}

export function namespaceId(name: string): ObjectId {
  return { apiVersion: 'v1', kind: 'Namespace', namespace: '', name }
}

/** `Kind/name`, with the namespace in between where it is not the release's. */
export function displayName(id: ObjectId, release: ReleaseId): string {
  const isElsewhere = id.namespace !== '' && id.namespace !== release.namespace
  return isElsewhere ? `${id.kind}/${id.namespace}/${id.name}` : `${id.kind}/${id.name}`
}

/** An object as a user names it: `Kind/name`, `Kind/namespace/name`, or either with `Kind.group`. */
export interface ObjectName {
  text: string
  kind: string
  group?: string
  namespace?: string
  name: string
}

export function parseObjectName(text: string): ObjectName | undefined {
  const [, kind, group, namespace, name] =
    /^([a-z][a-z0-9]*)(?:\.([^/\s]+))?\/(?:([^/\s]+)\/)?([^/\s]+)$/i.exec(text) ?? []
  return kind && name ? { text, kind, group, namespace, name } : undefined
}

export function matchesName(wanted: ObjectName, id: ObjectId): boolean {
  return (
    wanted.name === id.name &&
    wanted.kind.toLowerCase() === id.kind.toLowerCase() &&
    (wanted.group === undefined || wanted.group === (groupOf(id) || 'core')) &&
    (wanted.namespace === undefined || wanted.namespace === id.namespace)
  )
}

export const keyOfObject = (object: KubeObject): string => keyOf(idOf(object))

/** Without what an inventory entry or the like adds to it. */
export function bareId({ apiVersion, kind, namespace, name }: ObjectId): ObjectId {
  return { apiVersion, kind, namespace, name }
}

export const kindAndName = ({ kind, metadata }: KubeObject): string =>
  `${kind}/${metadata.name ?? metadata.generateName}`
