import { formatPath, valueAt, type FieldPath } from '../model/field-path.ts'
import { toBase64 } from '../model/json.ts'
import { isCustomResource, isKind, Kind } from '../model/kinds.ts'
import { isFields, omit, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import { problemAt, refuseIfAny, type Problem } from '../model/problem.ts'
import type { Manifest } from '../model/resource.ts'
import { isDeferred } from './deferred.ts'
import { dropNulls } from './nulls.ts'
import { foldRepeatedItems } from './repeated-items.ts'

/** In a manifest made by `kubectl get -o yaml`. An apply would fail on some of them, and pin the others. */
const serverMetadata = [
  'creationTimestamp',
  'deletionGracePeriodSeconds',
  'deletionTimestamp',
  'generation',
  'managedFields',
  'resourceVersion',
  'selfLink',
  'uid'
]

const controllerAnnotations: string[] = [
  Annotation.lastApplied,
  Annotation.deploymentRevision,
  Annotation.templateGeneration
]

export function withoutServerFields(object: KubeObject): KubeObject {
  const metadata = omit(object.metadata, (key) => serverMetadata.includes(key))
  metadata.annotations = omit(metadata.annotations, (key) => controllerAnnotations.includes(key))
  if (Object.keys(metadata.annotations ?? {}).length === 0) delete metadata.annotations
  return { ...omit(object, (key) => key === 'status'), metadata }
}

function textMapsOf(object: KubeObject): FieldPath[] {
  const sections = isKind(object, Kind.secret, Kind.configMap) ? [['data'], ['stringData'], ['binaryData']] : []
  return [['metadata', 'labels'], ['metadata', 'annotations'], ...sections]
}

const isBase64 = (text: string): boolean => {
  const joined = text.replace(/[\r\n]/g, '')
  return joined.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(joined)
}

/** Checked here because the server's own message would quote a Secret's values. */
function checkTextMaps({ object, origin }: Manifest): void {
  const problems: Problem[] = []
  for (const section of textMapsOf(object)) {
    const complain = (path: FieldPath, advice: string): void => {
      problems.push(problemAt(origin, `${formatPath(path)} ${advice}`, path))
    }
    const map = valueAt(object, ...section) ?? {}
    if (!isFields(map)) complain(section, 'must be a mapping of keys to text.')
    for (const [key, value] of Object.entries(isFields(map) ? map : {})) {
      const path = [...section, key]
      if (value === null) continue
      if (typeof value !== 'string') {
        const found =
          typeof value === 'object' ? 'a list or mapping' : typeof value === 'boolean' ? 'a boolean' : 'a number'
        complain(path, `must be text, but YAML reads it as ${found}. Put it in quotes.`)
      } else if (isKind(object, Kind.secret) && section[0] === 'data' && !isDeferred(value) && !isBase64(value)) {
        complain(path, 'is not base64. Move it to stringData, which takes plain text.')
      }
    }
  }
  const namespace = valueAt(object, 'metadata', 'namespace') ?? ''
  if (typeof namespace !== 'string') {
    problems.push(problemAt(origin, 'metadata.namespace must be text. Put it in quotes.', ['metadata', 'namespace']))
  }
  refuseIfAny(problems)
}

export function normalize(manifest: Manifest, warnings: Problem[] = []): Manifest {
  checkTextMaps(manifest)
  const object = withoutServerFields(manifest.object)
  for (const section of textMapsOf(object)) {
    const map = valueAt(object, ...section)
    if (isFields(map)) for (const key of Object.keys(map)) map[key] ??= ''
  }
  // In a custom resource or a CRD, only the schema can tell whether null is a value.
  dropNulls(isCustomResource(object) || isKind(object, Kind.crd) ? object.metadata : object)
  // The controller fills in these rules, so an apply that named them would never settle.
  if (isKind(object, Kind.clusterRole) && object.aggregationRule) delete object.rules
  foldRepeatedItems({ ...manifest, object }, warnings)
  return { ...manifest, object }
}

/** The server records `stringData` as the field that we own, so a key dropped from it would stay in `data` forever. */
export function foldStringData(object: KubeObject): KubeObject {
  if (!isKind(object, Kind.secret) || !isFields(object.stringData)) return object
  const encoded = Object.entries(object.stringData).map(([key, text]) => [key, toBase64(String(text))] as const)
  const data = { ...(isFields(object.data) && object.data), ...Object.fromEntries(encoded) }
  return { ...omit(object, (key) => key === 'stringData'), data }
}
