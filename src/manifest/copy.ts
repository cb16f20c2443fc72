import type { ObjectId } from '../model/identity.ts'
import { isSameJson } from '../model/json.ts'
import { annotationOf, withMetadata, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import type { Manifest } from '../model/resource.ts'

// The objects of the `copy` input.

export const isCopied = (object: KubeObject): boolean => annotationOf(object, Annotation.copiedFrom) !== undefined

/** Only the content. The source's labels and annotations would hand the copy to the source's controllers. */
export function copyOf({ apiVersion, kind, metadata, type, data, binaryData }: KubeObject): Manifest {
  const annotations = { [Annotation.copiedFrom]: `${metadata.namespace}/${metadata.name}` }
  const content = Object.entries({ type, data, binaryData }).filter(([, value]) => value !== undefined)
  const object = { apiVersion, kind, metadata: { name: metadata.name, annotations }, ...Object.fromEntries(content) }
  return { object, origin: { file: `copy of ${kind}/${metadata.namespace}/${metadata.name}` } }
}

export function whyNotCopyable(source: KubeObject | undefined, id: ObjectId, namespace: string): string | undefined {
  if (id.namespace === namespace) return "is in the release's own namespace already. Remove it from copy"
  if (!source) return 'does not exist. Check its namespace and its name'
  if (source.type === 'helm.sh/release.v1') return "is a release's record, and cannot be copied"
  if (source.type === 'kubernetes.io/service-account-token')
    return 'is the token of a service account, and cannot be copied'
  return undefined
}

const alteredMark = ' (altered)'

/** A copy that a preview or a patch has changed is one release's alone. */
export function markAltered(manifests: Manifest[], copies: Manifest[]): Manifest[] {
  const contentOf = ({ kind, type, data, stringData, binaryData }: KubeObject): unknown => [
    kind,
    type,
    data,
    stringData,
    binaryData
  ]
  return manifests.map((manifest) => {
    const { object } = manifest
    const copy = copies.find(({ origin }) => origin === manifest.origin)
    if (!copy || isSameJson(contentOf(copy.object), contentOf(object))) return manifest
    const source = annotationOf(object, Annotation.copiedFrom) ?? ''
    return {
      ...manifest,
      object: withMetadata(object, { annotations: { [Annotation.copiedFrom]: source + alteredMark } })
    }
  })
}

/** Whether both are plain copies of one source, so that two releases can use one object. */
export function isSameCopy(object: KubeObject, live: KubeObject): boolean {
  const source = annotationOf(object, Annotation.copiedFrom)
  return source !== undefined && !source.endsWith(alteredMark) && source === annotationOf(live, Annotation.copiedFrom)
}
