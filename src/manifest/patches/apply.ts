import type { Operation } from 'rfc6902'
import { textAt, valueAt } from '../../model/field-path.ts'
import { kindAndName } from '../../model/identity.ts'
import { annotationOf, isFields, omit, overlay, type Fields, type KubeObject } from '../../model/object.ts'
import { prefix } from '../../model/ownership.ts'
import { collect, problemAt, UserError, type Origin, type Problem } from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'
import { listSome } from '../../model/wording.ts'
import { innerOrigin } from '../documents.ts'
import { substituteInManifest } from '../object-references.ts'
import { plainText, substitute, type Variables } from '../references.ts'
import { applyOperation, stepsOf } from './json-patch.ts'
import { atPatch, type JsonPatch, type PartialPatch, type Patch } from './patch.ts'
import { strategicMerge } from './strategic-merge.ts'

/** Replaces the references in some fields of an object, by the rules of its kind and mode. The rest is not our text. */
function substituteIn(object: KubeObject, fields: Fields, origin: Origin, variables: Variables): Fields {
  const mode = annotationOf(object, `${prefix}mode`)
  const metadata = { name: object.metadata.name, ...(mode && { annotations: { [`${prefix}mode`]: mode } }) }
  const partial = overlay({ apiVersion: object.apiVersion, kind: object.kind, metadata }, fields)
  const { object: replaced } = substituteInManifest({ object: partial, origin }, variables)
  return 'metadata' in fields ? replaced : omit(replaced, (key) => key === 'metadata')
}

function withPartial(object: KubeObject, patch: PartialPatch, variables: Variables): Fields | undefined {
  const { partial, origin, mayRename, mayChangeKind } = patch
  const { name, namespace, generateName } = object.metadata
  const identity = {
    apiVersion: object.apiVersion,
    kind: (mayChangeKind && partial.kind) || object.kind,
    metadata: { name: (mayRename && valueAt(partial, 'metadata', 'name')) || name, namespace, generateName }
  }
  const fields = overlay(partial, identity)
  return strategicMerge(object, patch.hasReferences ? substituteIn(object, fields, origin, variables) : fields)
}

function resolved(object: KubeObject, given: Operation, origin: Origin, variables: Variables): Operation {
  const operation = { ...given, path: substitute(given.path, origin, variables, plainText) }
  if ('from' in operation) return { ...operation, from: substitute(operation.from, origin, variables, plainText) }
  if (!('value' in operation)) return operation
  const steps = stepsOf(operation.path)
  const fields = steps.reduceRight<unknown>((inner, step) => ({ [step]: inner }), operation.value) as Fields
  const replaced = substituteIn(object, fields, { file: origin.file, line: origin.line }, variables)
  return { ...operation, value: valueAt(replaced, ...steps) }
}

function withOperations(object: KubeObject, patch: JsonPatch, variables: Variables): Fields {
  const result = structuredClone(object)
  // kustomize keeps notes of its own there, so patches that were written for it count on the mapping.
  result.metadata.annotations ??= {}
  for (const [index, given] of patch.operations.entries()) {
    const origin = innerOrigin(patch.origin, [index])
    const operation = patch.hasReferences ? resolved(object, given, origin, variables) : given
    const lead = `${kindAndName(object)}: ${operation.op} ${operation.path} failed, because `
    atPatch(origin, () => applyOperation(result, operation), lead)
  }
  const annotations = valueAt(result, 'metadata', 'annotations')
  if (!isFields(annotations)) return result
  // A number that was copied there, such as a port.
  for (const [key, value] of Object.entries(annotations))
    if (['number', 'boolean'].includes(typeof value) && value !== annotationOf(object, key))
      annotations[key] = String(value)
  if (Object.keys(annotations).length === 0) delete result.metadata.annotations
  return result
}

function patched(manifest: Manifest, patch: Patch, variables: Variables): Manifest[] {
  const { object } = manifest
  const result = 'partial' in patch ? withPartial(object, patch, variables) : withOperations(object, patch, variables)
  if (!result) return []
  const name = textAt(result, 'metadata', 'name') ?? textAt(result, 'metadata', 'generateName')
  if (!name || !textAt(result, 'apiVersion') || !textAt(result, 'kind'))
    throw new UserError('The patch leaves it without apiVersion, kind or metadata.name.')
  return [{ ...manifest, object: result as KubeObject }]
}

function matchesNothing({ origin, target }: Patch, manifests: Manifest[]): Problem {
  const alike = manifests.filter(({ object }) => new RegExp(`\\b${RegExp.escape(object.kind)}\\b`).test(target.text))
  const names = (alike.length > 0 ? alike : manifests).map((manifest) => {
    const { apiVersion, metadata } = manifest.object
    return `${apiVersion} ${kindAndName(manifest.object)}${metadata.namespace ? ` in ${metadata.namespace}` : ''}`
  })
  return problemAt(
    origin,
    `The patch for ${target.text} matches no object. The release has ${listSome(names, 10) || 'none'}.`
  )
}

/** A patch that was written for an environment still fits the preview that was made from it. */
export interface Adaptations {
  /** The namespace that the objects had. */
  source?: string
  leftOut?: Manifest[]
}

/** Applies the patches in their order. What is wrong goes to `problems`. */
export function applyPatches(
  given: Manifest[],
  patches: Patch[],
  variables: Variables,
  problems: Problem[],
  { source, leftOut = [] }: Adaptations = {}
): Manifest[] {
  const namespaces = [variables.release.namespace, ...(source ? [source] : [])]
  return patches.reduce((manifests, patch) => {
    const isTarget = ({ object }: Manifest): boolean =>
      namespaces.some((namespace) => patch.target.matches(object, namespace))
    // With objects missing or not patched, it could be a false alarm.
    if (problems.length === 0 && !manifests.some(isTarget) && !leftOut.some(isTarget))
      problems.push(matchesNothing(patch, manifests))
    return manifests.flatMap((manifest) => {
      if (!isTarget(manifest)) return manifest
      const apply = (): Manifest[] => patched(manifest, patch, variables)
      return collect(problems, () => atPatch(patch.origin, apply, `${kindAndName(manifest.object)}: `)) ?? manifest
    })
  }, given)
}
