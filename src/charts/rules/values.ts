import { plainText, substitute, type Placement, type Variables } from '../../manifest/references.ts'
import type { YamlDocument } from '../../manifest/yaml.ts'
import { isFields, overlay, type Fields } from '../../model/object.ts'
import { collect, prefixed, problemAt, refuseIfAny, restating, UserError, type Problem } from '../../model/problem.ts'

// Merges values as Helm does, so that they can reach it as one document, on its standard input.

export interface GivenValues {
  files: { documents: YamlDocument[]; hasReferences: boolean }[]
  set: [key: string, text: string][]
  setString: [key: string, text: string][]
}

export interface ChartValues {
  /** What Helm stores as the release's `config`. */
  config: Fields
  /** As `key=1`. Helm reads every number in a file as a float, so a template could tell these from what `set` gave. */
  integers: string[]
}

type KeyPath = (string | number)[]

/** Where a secret ends up is known only after rendering, and is checked then. */
const inValues: Placement = { ...plainText, secret: () => undefined }

/** Helm's own limit, which keeps a typing error from filling the memory. */
const highestIndex = 65_536

function parseKey(key: string): KeyPath {
  const steps = [...key.matchAll(/(?:^|(?<=.)\.)((?:\\.|[^.[,\\])+)|(?<=.)\[(\d+)\]/gy)]
  const isWhole = steps.map(([whole]) => whole).join('') === key
  if (!isWhole || steps.some(([, , index]) => Number(index) > highestIndex))
    throw new UserError('This is not a key. Write a.b, list[0].name, or a\\.b for a name with a dot.')
  return steps.map(([, name, index]) => name?.replace(/\\(.)/g, '$1') ?? Number(index))
}

const formatKey = (path: KeyPath): string =>
  path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step.replace(/[.,=[\\]/g, '\\$&')}`))
    .join('')
    .slice(1)

function withValueAt(holder: unknown, [step, ...rest]: KeyPath, value: unknown): unknown {
  if (step === undefined) return value
  if (typeof step === 'string') {
    const fields = isFields(holder) ? holder : {}
    return { ...fields, [step]: withValueAt(fields[step], rest, value) }
  }
  const items: unknown[] = Array.isArray(holder) ? holder : []
  return Array.from({ length: Math.max(items.length, step + 1) }, (_item, index) =>
    index === step ? withValueAt(items[index], rest, value) : (items[index] ?? null)
  )
}

function typed(text: string): unknown {
  if (/^(true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase())
  const isInteger = /^(0|[1-9]\d*|[+-]\d+)$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text)
  return isInteger ? BigInt(text) : text
}

const listForm = /^\{((?:\0.|[^"{}\0])*)\}$/s

function parseValue(text: string, isString: boolean, variables: Variables): unknown {
  if (text !== '' && [...variables.secrets.values()].includes(text)) return text
  // Escapes are marked first, with a NUL that no input can hold: a backslash in a variable is no escape.
  const marked = String(substitute(text.replace(/\\([^A-Za-z0-9])/g, '\0$1'), undefined, variables, inValues))
  const plain = (item: string): string => item.replaceAll('\0', '')
  if (/\$\{(secrets|dockerconfig)/.test(text)) return plain(marked)
  const items = listForm.exec(marked)?.[1]?.split(/(?<!\0),/)
  const read = (item: string): unknown => (isString ? plain(item) : typed(plain(item)))
  return items ? items.map(read) : read(marked)
}

function mapIntegers(
  value: unknown,
  replace: (integer: bigint, path: KeyPath) => unknown,
  path: KeyPath = []
): unknown {
  if (typeof value === 'bigint') return replace(value, path)
  if (Array.isArray(value)) return value.map((item, index) => mapIntegers(item, replace, [...path, index]))
  if (!isFields(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapIntegers(item, replace, [...path, key])])
  )
}

const settingsOf = ({ set, setString }: GivenValues): { input: string; key: string; text: string }[] => [
  ...set.map(([key, text]) => ({ input: 'set', key, text })),
  ...setString.map(([key, text]) => ({ input: 'set-string', key, text }))
]

/** Later wins: the files in their order, then `set`, then `set-string`. */
export function mergeValues(given: GivenValues, variables: Variables): ChartValues {
  const problems: Problem[] = []
  let merged: unknown = {}
  for (const { documents, hasReferences } of given.files) {
    for (const { value, origin } of documents) {
      const read = hasReferences ? collect(problems, () => substitute(value, origin, variables, inValues)) : value
      if (isFields(value)) merged = overlay(merged, mapIntegers(read, Number))
      else problems.push(problemAt(origin, 'A values file must be a mapping. Check its indentation.'))
    }
  }
  for (const { input, key, text } of settingsOf(given)) {
    const set = (): unknown => withValueAt(merged, parseKey(key), parseValue(text, input !== 'set', variables))
    merged = collect(problems, () => restating(prefixed(`Input ${input}, ${key}: `), set)) ?? merged
  }
  refuseIfAny(problems)
  const integers: string[] = []
  const config = mapIntegers(merged, (integer, path) => {
    integers.push(`${formatKey(path)}=${integer}`)
    return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer
  })
  return { config: config as Fields, integers }
}

/** Helm would read `a=1,b=2` as two settings. */
export function joinedSettings(given: GivenValues): Problem[] {
  return settingsOf(given)
    .filter(({ text }) => !listForm.test(text) && /(?<!\\),\s*[\w.\\/[\]-]+=/.test(text))
    .map(({ input, key }) => ({
      message: `Input ${input}: all that follows ${key}= is one value, though it looks like several settings. Write one key=value per line, or \\, for a literal comma.`
    }))
}
