import { constructFromEvents, dump, parseEvents, YAMLException, type Event } from 'js-yaml'
import type { FieldPath } from '../model/field-path.ts'
import { limits } from '../model/limits.ts'
import { collect, errorAt, problemAt, refuseIfAny, type Origin, type Problem } from '../model/problem.ts'
import { firstLineOf, lineFinder, newlinesBefore } from './yaml-lines.ts'
import { mergeKey, Pairs, readingSchema, writingSchema } from './yaml-schema.ts'

export interface YamlDocument {
  value: unknown
  origin: Origin
  source: string
}

/** Shared by all the files of one run. */
export interface Reading {
  warnings: Problem[]
  aliasedValues: number
  objects: number
}

export const newReading = (): Reading => ({ warnings: [], aliasedValues: 0, objects: 0 })

/** In the indentation, or behind a key or a dash. */
const oddSpace = /^[ -]*([\w./-]+:)?[\u00a0\u2000-\u200b\ufeff]/m

const templateAdvice = 'Deploy a Helm chart with the chart input; in a manifest, write ${vars.NAME}.'

/** Splits as kubectl does, so that one broken document does not hide the errors of the next. */
export function* splitDocuments(text: string): Generator<{ source: string; line: number }> {
  let line = 1
  let start = 0
  // A JSON stream has no separator: an object simply starts where the last one ended.
  const separator = /^\s*\{\s*"/.test(text) ? /^---|(?<=\})(?=[ \t]*\n+\{)/gm : /^---(?=\s|$)/gm
  for (const match of text.matchAll(separator)) {
    const source = text.slice(start, match.index)
    if (hasContent(source)) yield { source, line }
    line += newlinesBefore(source, source.length)
    start = match.index + match[0].length
  }
  if (hasContent(text.slice(start))) yield { source: text.slice(start), line }
}

const hasContent = (source: string): boolean => /^[ \t]*[^\s#%]/m.test(source)

function exceedsValueLimit(source: string): boolean {
  if (source.length <= limits.values) return false
  const separators = /[\n,{[]|: /g
  for (let seen = 0; separators.test(source); seen++) if (seen >= limits.values) return true
  return false
}

/** kubectl lets a line inside brackets or quotes stand as far left as it likes; js-yaml does not. */
function parseLeniently(original: string): { source: string; events: Event[] } {
  let source = original
  let firstError: unknown
  for (let indented = 0; indented < 2000; indented++) {
    try {
      return { source, events: parseEvents(source, {}) }
    } catch (error) {
      const isIndent = error instanceof YAMLException && error.reason.includes('deficient indentation')
      firstError ??= error
      if (!isIndent || !error.mark || error.mark.position >= source.trimEnd().length) break
      if (indented * source.length > limits.bytes) break
      const lineStart = source.lastIndexOf('\n', error.mark.position - 1) + 1
      source = source.slice(0, lineStart) + ' '.repeat(40) + source.slice(lineStart)
    }
  }
  throw firstError
}

/** js-yaml's own message quotes nearby lines, and its reason may quote a value: either could be a secret. */
function explain(error: YAMLException, source: string): string {
  const line = source.split('\n')[error.mark?.line ?? 0] ?? ''
  if (/^ *\t/.test(line) || /\btab\b/.test(error.reason))
    return 'This line is indented with a tab. YAML allows only spaces.'
  if (/^[^"'#]*\{\{/.test(line)) return `This is an unrendered {{ }} template. ${templateAdvice}`
  if (/^(<{7}|={7}|>{7})/m.test(source)) return 'This document holds a merge conflict. Resolve it.'
  if (/null byte|non-printable/.test(error.reason))
    return 'This line holds a control character. Save the file as UTF-8 text.'
  if (/^\s*```/m.test(line)) return 'This line is a Markdown fence. Remove it.'
  if (/alias/.test(error.reason)) return 'This line refers to an unknown anchor. Quote a value that starts with *.'
  if (/\btag\b/.test(error.reason)) return 'This line has an unknown tag. Quote a value that starts with !.'
  if (error.reason.includes('deficient')) return 'A quote or bracket is still open at this line. Close it.'
  return `This is not valid YAML: ${error.reason.replace(/["'<].*/s, '').trim()}. Check the indentation and quotes here.`
}

/** Turns parsed nodes into plain values: expands aliases within their budget, and applies merges. */
function toPlain(root: unknown, origin: Origin, reading: Reading): unknown {
  const seen = new Set<unknown>()
  const refuse = (message: string, path: FieldPath): never => {
    throw errorAt(origin, message, path)
  }
  const copy = (node: unknown, path: FieldPath, isRepeat: boolean): unknown => {
    const weight = 1 + (typeof node === 'string' ? node.length >> 6 : 0)
    if (isRepeat || (weight > 16 && seen.has(node))) reading.aliasedValues += weight
    if (reading.aliasedValues > limits.aliasedValues || path.length > 200) {
      refuse(
        `Aliases expand to more than ${limits.aliasedValues} values. Write the repeated parts out, or use fewer.`,
        []
      )
    }
    if (Number.isNaN(node)) refuse('Kubernetes has no .inf or .nan. Quote the value.', path)
    const repeats = isRepeat || seen.has(node)
    if (typeof node === 'object' || weight > 16) seen.add(node)
    if (Array.isArray(node)) return node.map((item, index) => copy(item, [...path, index], repeats))
    if (!(node instanceof Pairs)) return node === mergeKey ? '<<' : node

    const fields = new Map<string, unknown>()
    const written = new Set<string>()
    for (const [key, value] of node.items) {
      if (key === mergeKey) {
        for (const merged of [value].flat().reverse()) {
          if (!(merged instanceof Pairs)) refuse('<< can only merge a mapping, or a list of them.', [...path, '<<'])
          for (const entry of Object.entries(copy(merged, path, repeats) as object)) fields.set(...entry)
        }
        continue
      }
      if (key instanceof Pairs) refuse(`This is an unrendered {{ }} template. ${templateAdvice}`, path)
      if (typeof key === 'object') refuse('A key must be text. Quote it.', path)
      const name = String(key)
      if (written.has(name) && !repeats) {
        const isSecondObject = path.length === 0 && name === 'kind'
        if (isSecondObject) refuse('A second object starts here. Put a line with --- between two objects.', [name])
        reading.warnings.push(problemAt(origin, `The key ${name} stands twice. The last one is used.`, [...path, name]))
      }
      written.add(name)
      fields.set(name, copy(value, [...path, name], repeats))
    }
    return Object.fromEntries(fields)
  }
  return copy(root, [], false)
}

function readDocument(text: string, file: string, line: number, reading: Reading): YamlDocument[] {
  if (exceedsValueLimit(text)) {
    throw errorAt({ file, line }, `This document has more than ${limits.values} values. Split it.`)
  }
  // YAML would take the comment for a part of the next key.
  const comment = /^\s*[{/]/.test(text) ? text.search(/^[ \t]*\/[/*]/m) : -1
  if (comment !== -1) {
    const place = { file, line: line + newlinesBefore(text, comment) }
    throw errorAt(place, 'JSON has no comments. Remove them, or write YAML.')
  }
  try {
    const { source, events } = parseLeniently(text)
    let findLine: ((path: FieldPath) => number) | undefined
    const origin: Origin = {
      file,
      line: line + firstLineOf(source, events),
      lineOf: (path) => line + (findLine ??= lineFinder(source, parseEvents(source, {})))(path)
    }
    return constructFromEvents(events, { source, schema: readingSchema, json: true, maxAliases: -1 })
      .filter((node) => node !== null)
      .map((node) => ({ value: toPlain(node, origin, reading), origin, source }))
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error
    const odd = text.search(oddSpace)
    const isOdd = odd !== -1 && odd <= (error.mark?.position ?? 0)
    // The parser takes such a space for text, and stumbles only further on.
    const [offset, message] = isOdd
      ? [newlinesBefore(text, odd), 'This line holds a no-break space. Use plain spaces.']
      : [error.mark?.line ?? 0, explain(error, text)]
    throw errorAt({ file, line: line + offset }, message)
  }
}

/** Reads YAML or JSON as kubectl does, a document at a time. Those without content are left out. */
export function* readDocuments(text: string, file: string, reading: Reading): Generator<YamlDocument> {
  const problems: Problem[] = []
  // Joining files with `cat` leaves their byte order marks at the start of lines.
  for (const { source, line } of splitDocuments(text.replace(/\r\n?/g, '\n').replace(/^\ufeff/gm, ''))) {
    yield* collect(problems, () => readDocument(source, file, line, reading)) ?? []
    if (reading.aliasedValues > limits.aliasedValues) break
  }
  refuseIfAny(problems)
}

export function readYaml(text: string, file: string, reading: Reading = newReading()): YamlDocument[] {
  return [...readDocuments(text, file, reading)]
}

export function writeYaml(value: unknown): string {
  return dump(value, { schema: writingSchema, noRefs: true, lineWidth: -1, sortKeys: true, skipInvalid: true })
}
