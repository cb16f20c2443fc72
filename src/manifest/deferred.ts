import { randomInt } from 'node:crypto'
import { formatPath, mapStrings, valueAt, type FieldPath } from '../model/field-path.ts'
import type { ObjectName } from '../model/identity.ts'
import { fromBase64, toJson } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { UserError } from '../model/problem.ts'

export type Cast = 'int' | 'bool'

/** A value that is not known when the manifests are read. */
export type Deferred =
  | { type: 'ref'; target: ObjectName; path: FieldPath; cast?: Cast }
  | { type: 'random'; length: number }
  | { type: 'missing-secret'; name: string }

export type FieldReference = Extract<Deferred, { type: 'ref' }>

// It waits inside its string between NULs, which neither a YAML file nor an input can hold,
// so no variable's value can pose as a reference.
const marker = /\0deferred(\{[^\0]*\})\0/g

export const defer = (value: Deferred): string => `\0deferred${JSON.stringify(value)}\0`

export const isDeferred = (text: string): boolean => text.includes('\0deferred{')

export function deferredIn(value: unknown): { deferred: Deferred; path: FieldPath }[] {
  const found: { deferred: Deferred; path: FieldPath }[] = []
  if (!toJson(value).includes('\\u0000deferred')) return found
  mapStrings(value, (text, path) => {
    for (const [, json = ''] of text.matchAll(marker)) found.push({ deferred: JSON.parse(json) as Deferred, path })
    return text
  })
  return found
}

export function referencesIn(value: unknown): { reference: FieldReference; path: FieldPath }[] {
  return deferredIn(value).flatMap(({ deferred, path }) =>
    deferred.type === 'ref' ? { reference: deferred, path } : []
  )
}

/** The text with each of its references pointed at another object. */
export function mapReferenceTargets(text: string, replace: (target: ObjectName) => ObjectName): string {
  return text.replace(marker, (whole, json: string) => {
    const deferred = JSON.parse(json) as Deferred
    return deferred.type === 'ref' ? defer({ ...deferred, target: replace(deferred.target) }) : whole
  })
}

export function castTo(cast: Cast, text: string): number | bigint | boolean {
  const word = text.trim().toLowerCase()
  if (cast === 'bool' && (word === 'true' || word === 'false')) return word === 'true'
  if (cast === 'int' && /^[+-]?\d+$/.test(word)) return Number.isSafeInteger(Number(word)) ? Number(word) : BigInt(word)
  throw new UserError(`"${text}" is not ${cast === 'int' ? 'a whole number' : 'true or false'}.`)
}

function randomText(length: number): string {
  const alphabet = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789'
  return Array.from({ length }, () => alphabet[randomInt(alphabet.length)]).join('')
}

function fieldOf(target: KubeObject, { path, target: name }: FieldReference): string {
  const value = valueAt(target, ...path)
  if (value === undefined || value === null) {
    throw new UserError(
      `${name.text} has no field ${formatPath(path)}. Check the path, or wait for it with kube-release/ready-when.`
    )
  }
  if (typeof value !== 'string') return toJson(value)
  return isKind(target, Kind.secret) && path[0] === 'data' ? fromBase64(value) : value
}

export const knownLater = '(known later)'

export interface Resolution<T> {
  value: T
  /** False where `knownLater` stands in for something. */
  isComplete: boolean
}

/** `find` gives a reference's target, or undefined while that is not ready. Planning and rollout both call this. */
export function resolveDeferred<T>(template: T, find: (target: ObjectName) => KubeObject | undefined): Resolution<T> {
  const resolution: Resolution<T> = { value: template, isComplete: true }
  if (deferredIn(template).length === 0) return resolution
  resolution.value = mapStrings(template, (text) => {
    let cast: Cast | undefined
    const resolved = text.replace(marker, (_whole, json: string) => {
      const deferred = JSON.parse(json) as Deferred
      if (deferred.type === 'random') return randomText(deferred.length)
      const target = deferred.type === 'ref' ? find(deferred.target) : undefined
      if (deferred.type === 'ref' && target) {
        cast = deferred.cast
        return fieldOf(target, deferred)
      }
      resolution.isComplete = false
      return knownLater
    })
    return cast ? castTo(cast, resolved) : resolved
  })
  return resolution
}
