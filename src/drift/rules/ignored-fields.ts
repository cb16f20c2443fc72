import { formatPath, type FieldPath, type PathStep } from '../../model/field-path.ts'
import { anyStep, editAt, fitsStep, parsePattern } from '../../model/field-pattern.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { annotationOf, isFields, type KubeObject } from '../../model/object.ts'
import { prefix } from '../../model/ownership.ts'
import { didYouMean, UserError } from '../../model/problem.ts'

export const ignoreDriftAnnotation = `${prefix}ignore-drift`

/** Their keys are the user's own words, so a near miss is no typo. */
const isFreeForm = (step: PathStep | undefined): boolean =>
  typeof step === 'string' &&
  /^(labels|annotations|data|stringData|binaryData|nodeSelector|matchLabels|selector)$/.test(step)

/** Commas and spaces part the paths, except inside brackets. */
const splitPaths = (text: string): string[] => text.match(/(?:\[(?:"[^"]*"|[^\]\n])*\]|[^\s,])+/g) ?? []

/** Letters that were left out, doubled, swapped or in the wrong case. `minReplicas` is no typo for `maxReplicas`. */
function isTypoOf(typed: string, known: string): boolean {
  const [short = '', long = ''] = [typed, known]
    .map((word) => [...word.toLowerCase()].sort().join(''))
    .sort((a, b) => a.length - b.length)
  return short === long || [...long].some((_letter, index) => long.slice(0, index) + long.slice(index + 1) === short)
}

/** A path may lead beyond the manifest, to what others add. It may not contradict it. */
function whyMisfit(value: unknown, [step, ...rest]: FieldPath, passed: FieldPath): string | undefined {
  if (step === undefined || value === undefined || value === null) return undefined
  const here = formatPath(passed)
  const isName = typeof step === 'string' && step !== anyStep
  if (!Array.isArray(value) && !isFields(value)) return `${here} has no fields.`
  if (Array.isArray(value) && isName && !/^\d+$/.test(step))
    return `${here} is a list. Pick its items with [name=app], [0] or [*].`
  if (isFields(value) && typeof step !== 'string') return `${here} is not a list.`

  const entries: [string | number, unknown][] = Array.isArray(value) ? [...value.entries()] : Object.entries(value)
  const parts = entries.filter(([key, part]) => fitsStep(step, key, part))
  if (parts.length > 0) {
    const reasons = parts.map(([key, part]) => whyMisfit(part, rest, [...passed, key]))
    return reasons.every(Boolean) ? reasons[0] : undefined
  }
  if (!isName || !isFields(value) || isFreeForm(passed.at(-1))) return undefined
  const names = Object.keys(value)
  const isBesideSpec = passed.length === 0 && names.includes('spec') && step !== 'status'
  if (!isBesideSpec && !names.some((name) => isTypoOf(step, name))) return undefined
  return `${here || 'the manifest'} has no field ${step}.${didYouMean(step, names)}`
}

function checkPath(text: string, object: KubeObject): void {
  const path = parsePattern(text) ?? []
  const [first] = path
  if (typeof first !== 'string' || !/^[a-z]\w*$/i.test(first))
    throw new UserError(
      `"${text}" is not a field path. Write spec.replicas, webhooks[*].rules, spec.containers[name=app].image or data["tls.crt"].`
    )
  const keysFrom = first === 'metadata' ? 2 : 1
  const hasTextKeys = first === 'metadata' || isKind(object, Kind.configMap, Kind.secret)
  if (hasTextKeys && isFreeForm(path[keysFrom - 1]) && path.length > keysFrom + 1) {
    const quoted = formatPath([...path.slice(0, keysFrom), path.slice(keysFrom).map(String).join('.')])
    throw new UserError(`"${text}" has a key with dots in it. Write ${quoted}.`)
  }
  const reason = whyMisfit(object, path, [])
  if (reason) throw new UserError(`"${text}" does not fit this object: ${reason}`)
}

/** Throws for a path that could never name a field. */
export function checkIgnoredPaths(text: string, object: KubeObject): void {
  for (const path of splitPaths(text)) checkPath(path, object)
}

/** Without the fields that `declared` lists in its annotation. Helm may have stored a bad path, which hides nothing. */
export function withoutIgnored(object: KubeObject, declared: KubeObject): KubeObject {
  const paths = splitPaths(annotationOf(declared, ignoreDriftAnnotation) ?? '').map(parsePattern)
  const rest = paths.reduce((left, [first, ...steps] = []) => {
    const section = first === 'stringData' && isKind(object, Kind.secret) ? 'data' : first
    return section === undefined ? left : editAt(left, [section, ...steps], () => undefined)
  }, object)
  // Without these, nothing could be said about the rest.
  const { apiVersion, kind, metadata } = object
  const { name, namespace, managedFields } = metadata
  return { ...rest, apiVersion, kind, metadata: { ...rest.metadata, name, namespace, managedFields } }
}
