import type { Operation } from 'rfc6902'
import { textAt, valueAt, type FieldPath } from '../../model/field-path.ts'
import { isFields, type Fields } from '../../model/object.ts'
import { didYouMean, errorAt, problemAt, restating, type Origin } from '../../model/problem.ts'
import { innerOrigin } from '../documents.ts'
import { plainText, substitute, type Variables } from '../references.ts'
import { readYaml, type Reading } from '../yaml.ts'
import { withMetadataAsText } from './metadata-text.ts'
import { readTarget, targetNamedBy, type Target } from './target.ts'

interface Targeted {
  origin: Origin
  target: Target
  hasReferences: boolean
}

export interface PartialPatch extends Targeted {
  partial: Fields
  mayRename: boolean
  mayChangeKind: boolean
}

export interface JsonPatch extends Targeted {
  operations: Operation[]
}

export type Patch = PartialPatch | JsonPatch

/** A YAML value, and where it stands. */
export interface Placed {
  value: unknown
  origin: Origin
  /** Its text, where it is a whole document. */
  source?: string
}

/** A patch file, or one item of it: the patch is in `body`, or in the file that `path` names. */
export interface PatchEntry {
  origin: Origin
  target?: unknown
  options?: unknown
  body: Placed[]
  path?: string
}

const entryFields = ['target', 'patch', 'path', 'options']

const refuse = (origin: Origin, message: string, path?: FieldPath): never => {
  throw errorAt(origin, message, path)
}

function bodyOf(patch: unknown, origin: Origin, reading: Reading): Placed[] {
  const inner = innerOrigin(origin, ['patch'])
  if (typeof patch !== 'string') return patch === undefined ? [] : [{ value: patch, origin: inner }]
  // With the lines above it, so that every message has the file's own line.
  return readYaml('\n'.repeat(inner.line ?? 0) + patch, origin.file, reading)
}

/** Takes a partial object, one `target` and `patch`, a list of those, or a mapping with that list as `patches`. */
export function patchEntriesIn({ value: read, origin, source }: Placed, reading: Reading): PatchEntry[] {
  const value = withMetadataAsText(read, source)
  if (Array.isArray(value))
    return value.flatMap((item, index) =>
      patchEntriesIn({ value: item, origin: innerOrigin(origin, [index]) }, reading)
    )
  if (!isFields(value)) return refuse(origin, 'This is not a patch. Write a partial object, or target and patch.')
  if ('op' in value) refuse(origin, 'A JSON patch names no target. Put it under patch, beside a target.')
  if (Array.isArray(value.patches) && !('metadata' in value)) {
    const other = Object.keys(value).find((key) => !['apiVersion', 'kind', 'patches'].includes(key))
    if (other) refuse(origin, `Only patches are read from this file. Remove ${other}.`, [other])
    return patchEntriesIn({ value: value.patches, origin: innerOrigin(origin, ['patches']) }, reading)
  }
  if ('kind' in value || 'metadata' in value) return [{ origin, body: [{ value, origin }] }]
  const odd = Object.keys(value).find((key) => !entryFields.includes(key))
  if (odd) refuse(origin, `A patch has no ${odd}.${didYouMean(odd, entryFields) || ' Write target and patch.'}`, [odd])
  const path = textAt(value, 'path')
  if ((path === undefined) === (value.patch === undefined)) refuse(origin, 'Give either patch or path.')
  return [{ origin, target: value.target, options: value.options, path, body: bodyOf(value.patch, origin, reading) }]
}

function readOperation(item: unknown, origin: Origin): Operation {
  const op = textAt(item, 'op') ?? ''
  const needs = new Map([
    ...['add', 'replace', 'test'].map((name) => [name, 'value'] as const),
    ...['move', 'copy'].map((name) => [name, 'from'] as const),
    ['remove', 'path'] as const
  ])
  const needed = needs.get(op) ?? refuse(origin, `op must be one of ${[...needs.keys()].join(', ')}.`)
  if (valueAt(item, needed) === undefined) refuse(origin, `This ${op} has no ${needed}. Add it.`)
  for (const field of needed === 'from' ? ['path', 'from'] : ['path']) {
    if (!textAt(item, field)?.startsWith('/'))
      refuse(origin, `${field} must start with /, as in /spec/replicas.`, [field])
  }
  return item as Operation
}

/** Gives a message without a place the place of the patch. */
export function atPatch<T>(origin: Origin, work: () => T, lead = ''): T {
  return restating((one) => (one.place ? one : problemAt(origin, lead + one.message)), work)
}

/** Without `variables` the text is somebody else's, and holds no references. */
export function readPatches(entry: PatchEntry, variables: Variables | undefined): Patch[] {
  const resolved = <T>(value: T): T => (variables ? substitute(value, undefined, variables, plainText) : value)
  if (entry.body.length === 0) refuse(entry.origin, 'This patch is empty.')
  const given = entry.target === undefined ? undefined : atPatch(entry.origin, () => readTarget(resolved(entry.target)))
  const hasReferences = variables !== undefined
  return entry.body.map(({ value: read, origin, source }): Patch => {
    const value = withMetadataAsText(read, source)
    if (Array.isArray(value)) {
      const target = given ?? refuse(entry.origin, 'A JSON patch names no target. Add a target.')
      const operations = value.map((item, index) => readOperation(item, innerOrigin(origin, [index])))
      return { origin, target, hasReferences, operations }
    }
    if (!isFields(value)) return refuse(origin, 'A patch is a partial object, or a list of JSON patch operations.')
    const { apiVersion, kind } = value
    const metadata = { name: valueAt(value, 'metadata', 'name'), namespace: valueAt(value, 'metadata', 'namespace') }
    return {
      origin,
      target: given ?? atPatch(origin, () => targetNamedBy(resolved({ apiVersion, kind, metadata }))),
      hasReferences,
      partial: value,
      mayRename: valueAt(entry.options, 'allowNameChange') === true,
      mayChangeKind: valueAt(entry.options, 'allowKindChange') === true
    }
  })
}
