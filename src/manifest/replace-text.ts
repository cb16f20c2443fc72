import { uniqueBy } from '../model/collections.ts'
import { mapStrings, textAt, type FieldPath } from '../model/field-path.ts'
import { fromBase64, toBase64 } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { isFields, omit, type KubeObject } from '../model/object.ts'
import type { Problem } from '../model/problem.ts'
import { isOwnText, type SourceText } from './documents.ts'
import { reference } from './references.ts'
import { newlinesBefore } from './yaml-lines.ts'

/** Such a text reaches from a key to its value, or lies inside a longer string. */
const spansSyntax = (text: string): boolean => /:(\s|$)|["']/.test(text)

/** As in a shell, `$HOST` is not the start of `$HOSTNAME`. */
const patternOf = (text: string): string => RegExp.escape(text) + (/^\$\w+$/.test(text) ? '(?!\\w)' : '')

/** A password may hold any text, and nobody would see that it has been changed. */
export const takesReplacements = (source: SourceText): boolean => isOwnText(source) && !source.secretName

const textMaps = /^(labels|annotations|matchLabels|nodeSelector)$/

/** Where digits are text even without quotes, which kustomize drops. A chart's values have few such rules. */
function takesOnlyText(document: unknown, path: FieldPath): boolean {
  // The value of a JSON patch goes where its path points.
  const pointer = path[1] === 'value' ? textAt(document, path[0] ?? 0, 'path') : undefined
  const steps = (pointer ? [...pointer.split('/'), ...path.slice(2)] : path).map((step) =>
    typeof step === 'object' ? '' : String(step)
  )
  const [key = '', parent = '', grandparent] = steps.toReversed()
  const isObject = pointer !== undefined || textAt(document, 'kind') !== undefined
  if (/^(name|namespace|image|tag)$/.test(key) || textMaps.test(parent)) return true
  if (/^(args|command)$/.test(parent) ? /^(\d+|-)$/.test(key) : grandparent === 'env' && key === 'value') return true
  return isObject && /^(selector|data|stringData)$/.test(parent)
}

/** Only what reads the same when it is written out again: `1.10` and `007` stay text. */
const asScalar = (text: string): unknown => (/^(true|false|0|-?[1-9]\d{0,14})$/.test(text) ? JSON.parse(text) : text)

/**
 * The `replace-text` input. A text such as `{{HOST}}` or `#{HOST}#` means something else to YAML, so it becomes a plain
 * word before a file is parsed. Its value comes in only afterwards, and so can never add YAML.
 */
export class TextReplacer {
  readonly #texts: string[]
  readonly #values: string[]
  readonly #unused: Set<number>
  readonly #pattern: RegExp

  constructor(replacements: [text: string, value: string][]) {
    this.#texts = replacements.map(([text]) => text)
    this.#values = replacements.map(([, value]) => value)
    this.#unused = new Set(replacements.keys())
    const longestFirst = this.#texts.toSorted((a, b) => b.length - a.length).map(patternOf)
    // A text inside one of our own references is not replaced.
    this.#pattern = new RegExp(['krtext(\\d+)[pq]', ...longestFirst, reference.source].join('|'), 'g')
  }

  /** The source, ready to be parsed. What is parsed from it has to pass `replaceIn`. */
  readonly mark = (source: SourceText): SourceText => {
    if (this.#texts.length === 0 || !takesReplacements(source)) return source
    const text = source.text.replace(this.#pattern, (match, ...rest: unknown[]) => {
      const index = this.#texts.indexOf(match)
      const isQuoted = /["']/.test(source.text[(rest.at(-2) as number) - 1] ?? '')
      return index === -1 || spansSyntax(match) ? match : `krtext${index}${isQuoted ? 'q' : 'p'}`
    })
    return { ...source, text }
  }

  /** In keys and in strings. A value that stands alone and without quotes may be a number or a boolean, as with sed. */
  readonly replaceIn = <T>(value: T): T => {
    if (this.#texts.length === 0) return value
    return mapStrings(this.#inKeys(value) as T, (text, path) =>
      /^krtext\d+p$/.test(text) && !takesOnlyText(value, path) ? asScalar(this.#inText(text)) : this.#inText(text)
    )
  }

  /** For a value that was read from a marked source by itself. */
  readonly unmark = (text: string): string => text.replace(/krtext\d+[pq]/g, this.#inText)

  readonly #inText = (text: string): string =>
    text.replace(this.#pattern, (match, marked?: string) => {
      const index = marked === undefined ? this.#texts.indexOf(match) : Number(marked)
      this.#unused.delete(index)
      return this.#values[index] ?? match
    })

  /** kustomize's secretGenerator encodes a text before it can be seen. */
  withDecodedData(object: KubeObject): KubeObject {
    const { data, stringData } = object
    if (!isKind(object, Kind.secret) || !isFields(data)) return object
    const decoded = Object.entries(data).flatMap(([key, encoded]) => {
      const text = fromBase64(String(encoded))
      const isText = toBase64(text) === String(encoded).replace(/\s/g, '')
      return isText && this.#texts.some((one) => text.includes(one)) ? [[key, text] as const] : []
    })
    if (decoded.length === 0) return object
    const moved = Object.fromEntries(decoded)
    return { ...object, data: omit(data, (key) => key in moved), stringData: { ...moved, ...(stringData as object) } }
  }

  /** Placeholders that look like a listed one and are not listed. They would be deployed as they are. */
  forgottenIn(sources: SourceText[]): Problem[] {
    const shapes = this.#texts.flatMap((text) => {
      const [, start, end] = /^([^A-Za-z0-9]+)[A-Z][A-Z0-9_]*?([^A-Za-z0-9]+)$/.exec(text) ?? []
      return start && end ? `${RegExp.escape(start)}[A-Z][A-Z0-9_]*?${RegExp.escape(end)}` : []
    })
    const open = sources.filter((source) => takesReplacements(source) && !source.encrypted)
    const pattern = new RegExp(`^\\s*# .*|(${shapes.join('|')})`, 'gm')
    const found = (shapes.length > 0 ? open : []).flatMap(({ file, text, kind }) =>
      [...text.matchAll(pattern)].flatMap(({ 1: placeholder, index }) =>
        placeholder ? { placeholder, file, text, kind, index } : []
      )
    )
    const first = uniqueBy(found.toReversed(), ({ placeholder }) => placeholder)
    return first.map(({ placeholder, file, text, kind, index }) => ({
      message: `${placeholder} is not in replace-text, so it is deployed as it is.`,
      subject: placeholder,
      place: { file, line: kind === 'kustomized' ? undefined : 1 + newlinesBefore(text, index) }
    }))
  }

  /** A line that ends in `=` is not quoted: it may be the end of a secret of several lines. */
  unmatched(): Problem[] {
    return [...this.#unused].map((index) => {
      const item = /^=*$/.test(this.#values[index] ?? '') ? `item ${index + 1}` : this.#texts[index]
      const advice = spansSyntax(this.#texts[index] ?? '')
        ? 'A text cannot reach from a key to its value. To set a field, use patches-yaml.'
        : "Check its spelling, or remove it. A chart's own values.yaml counts only if values lists it."
      return {
        message: `Input replace-text: ${item} is in no string of your own manifests, values or patches. ${advice}`
      }
    })
  }

  #inKeys(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#inKeys(item))
    if (!isFields(value)) return value
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.#inText(key), this.#inKeys(item)]))
  }
}
