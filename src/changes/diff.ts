import { structuredPatch } from 'diff/lib/patch/create.js'
import { isCopied } from '../manifest/copy.ts'
import { knownLater } from '../manifest/deferred.ts'
import { withoutServerFields } from '../manifest/normalize.ts'
import { writeYaml } from '../manifest/yaml.ts'
import { remembered } from '../model/collections.ts'
import { textAt, valueAt } from '../model/field-path.ts'
import { hashOf, isSameJson, toBase64 } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { isFields, omit, type Fields, type KubeObject } from '../model/object.ts'
import { Annotation, Label } from '../model/ownership.ts'

const fingerprints = new WeakMap<KubeObject, string>()

/** Changes exactly when someone changes the object, and not with its status. */
export function fingerprintOf(live: KubeObject): string {
  return remembered(fingerprints, live, () => hashOf([live.metadata.uid, withoutServerFields(live)]))
}

export function isSameObject(a: KubeObject, b: KubeObject): boolean {
  return isSameJson(withoutServerFields(a), withoutServerFields(b))
}

/** The item of another version of a list that corresponds to this one. */
export function counterpart(list: unknown, item: unknown, index: number): unknown {
  if (!Array.isArray(list)) return undefined
  const name = textAt(item, 'name')
  const namesakes: unknown[] = list.filter((other) => textAt(other, 'name') === name)
  return name !== undefined && namesakes.length <= 1 ? namesakes[0] : list[index]
}

/** A dry run cannot show that a field of another manager will go, so what `previous` had and `body` lacks is taken out. */
export function withoutDropped(result: unknown, previous: unknown, body: unknown): unknown {
  if (Array.isArray(result) && Array.isArray(previous)) {
    return result.flatMap((item: unknown, index) => {
      const [was, is] = [counterpart(previous, item, index), counterpart(body, item, index)]
      return was !== undefined && is === undefined ? [] : [withoutDropped(item, was, is)]
    })
  }
  if (!isFields(result) || !isFields(previous)) return result
  return Object.fromEntries(
    Object.entries(result).flatMap(([key, value]) => {
      const [was, is] = [previous[key], valueAt(body, key)]
      if (was === undefined || was === null || is !== undefined) return [[key, withoutDropped(value, was, is)]]
      const rest = isFields(value) ? withoutDropped(value, was, undefined) : {}
      return Object.keys(rest as Fields).length > 0 ? [[key, rest]] : []
    })
  )
}

/** Keeps of `shown` what the manifest names, and what differs from `other`. The rest is the server's defaults. */
function withoutDefaults(shown: unknown, other: unknown, body: unknown, isNewSide: boolean): unknown {
  if (Array.isArray(shown)) {
    return shown.map((item: unknown, index) =>
      withoutDefaults(item, counterpart(other, item, index), counterpart(body, item, index), isNewSide)
    )
  }
  if (!isFields(shown)) return shown
  const isRelevant = ([key, value]: [string, unknown]): boolean => {
    const otherValue = valueAt(other, key)
    if (valueAt(body, key) !== undefined) return true
    return !isSameJson(value, otherValue) && !(isNewSide && otherValue === undefined)
  }
  return Object.fromEntries(
    Object.entries(shown)
      .filter(isRelevant)
      .map(([key, value]) => [key, withoutDefaults(value, valueAt(other, key), valueAt(body, key), isNewSide)])
  )
}

const bookkeeping: string[] = [
  Label.managedBy,
  Label.release,
  Annotation.releaseName,
  Annotation.releaseNamespace,
  Annotation.configSources,
  Annotation.configHash,
  Annotation.jobHash
]

function withoutBookkeeping(value: unknown): unknown {
  if (!isFields(value)) return value
  const cleaned = Object.entries(omit(value, (key) => bookkeeping.includes(key))).map(
    ([key, item]): [string, unknown] => [
      key,
      ['metadata', 'spec', 'template', 'labels', 'annotations'].includes(key) ? withoutBookkeeping(item) : item
    ]
  )
  const isEmptyMap = ([key, item]: [string, unknown]): boolean =>
    ['labels', 'annotations'].includes(key) && isSameJson(item, {})
  return Object.fromEntries(cleaned.filter((entry) => !isEmptyMap(entry)))
}

export const hasHiddenData = (object: KubeObject): boolean => isKind(object, Kind.secret) || isCopied(object)

/** A Secret or a copy with its key names only. `label` words each value. */
export function withHiddenValues(
  object: KubeObject,
  label: (key: string, value: unknown) => string = () => '(hidden)',
  isHidden = hasHiddenData(object)
): KubeObject {
  if (!isHidden) return object
  const hidden = withoutServerFields(object)
  for (const section of ['data', 'stringData', 'binaryData']) {
    const values = hidden[section]
    if (isFields(values))
      hidden[section] = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, label(key, value)]))
  }
  return hidden
}

/** A unified diff from the live object to `result`, without defaults, tags or Secret values. */
export function diffOf(live: KubeObject | undefined, result: KubeObject, body: KubeObject): string {
  const newLabel = (key: string, value: unknown): string => {
    if (value === toBase64(knownLater)) return knownLater
    const before = valueAt(live, 'data', key)
    return before === undefined || before === value ? '(hidden)' : '(hidden, changed)'
  }
  // An object that becomes a copy, or ceases to be one, has the source's values on both sides.
  const isHidden = [live ?? result, result].some(hasHiddenData)
  const before = live && withoutBookkeeping(withoutServerFields(withHiddenValues(live, undefined, isHidden)))
  const after = withoutBookkeeping(withoutServerFields(withHiddenValues(result, newLabel, isHidden)))
  const from = before ? writeYaml(withoutDefaults(before, after, body, false)) : ''
  const to = writeYaml(withoutDefaults(after, before, body, true))
  if (!before) return to.trimEnd().replace(/^/gm, '+')
  const patch = structuredPatch('', '', from, to, '', '', { context: 3, maxEditLength: 2000 })
  if (!patch) return '(too many changes to show)'
  return patch.hunks.map(({ lines }) => lines.join('\n')).join('\n@@\n')
}
