// The ways in which templates, shells and programs write a value, undone.
import { fromBase32 } from '@exodus/bytes/base32.js'

export interface Span {
  start: number
  end: number
}

/** What a text says once some encoding is undone. */
export interface Decoding {
  text: string
  /** Where a piece of it is in the original. */
  origin: (piece: Span) => Span
}

const escape =
  /\\+(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|([nrt]))|((?:%(?:25)*[\da-f]{2})+)|&(?:amp;)*(?:#x([\da-f]{1,5})|#(\d{1,6})|(amp|lt|gt|quot|apos));/gi

const entities: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }

function unescaped([, braced, unicode, byte, blank, percent, hex, decimal, entity = '']: RegExpExecArray): string {
  const code = braced ?? unicode ?? byte ?? hex
  if (code ?? decimal) return String.fromCodePoint(code ? parseInt(code, 16) : Number(decimal))
  if (percent) return Buffer.from(percent.replace(/%(25)*(?=[\da-f]{2})/gi, ''), 'hex').toString()
  return blank ? ' ' : (entities[entity.toLowerCase()] ?? '')
}

/** Quoting adds backslashes and doubles quotes, and YAML folds and indents lines. A query writes a blank as `+`. */
const padding = /'["\\']*'|\\+|[\s+]+/g

const unpadded = ([match]: RegExpExecArray): string => (match[0] === '\\' ? '' : match[0] === "'" ? "'" : ' ')

function rewritten(source: Decoding, pattern: RegExp, replace: (match: RegExpExecArray) => string): Decoding {
  const edits: { to: Span; from: Span }[] = []
  let [text, read] = ['', 0]
  for (const match of source.text.matchAll(pattern)) {
    const replacement = replace(match)
    if (replacement === match[0]) continue
    text += source.text.slice(read, match.index) + replacement
    read = match.index + match[0].length
    edits.push({
      to: { start: text.length - replacement.length, end: text.length },
      from: { start: match.index, end: read }
    })
  }
  if (edits.length === 0) return source
  const before = (index: number): Span => {
    const edit = edits.findLast(({ to }) => to.start <= index)
    if (edit && index < edit.to.end) return edit.from
    const start = edit ? edit.from.end + index - edit.to.end : index
    return { start, end: start + 1 }
  }
  return {
    text: text + source.text.slice(read),
    origin: ({ start, end }) => source.origin({ start: before(start).start, end: before(end - 1).end })
  }
}

/** One spelling for a value, however it was escaped. Twice, as for a URL inside JSON. */
function withoutEscapes(source: Decoding): Decoding {
  return rewritten(rewritten(rewritten(source, escape, unescaped), escape, unescaped), padding, unpadded)
}

const asItIs = (text: string): Decoding => ({ text, origin: (piece) => piece })

export const unescapedText = (text: string): string => withoutEscapes(asItIs(text)).text

function base32(run: string): Buffer[] {
  try {
    return [Buffer.from(fromBase32(run))]
  } catch {
    return []
  }
}

/** The encoded value may start anywhere in a run, as in a path or behind a prefix. */
const byteEncodings: [run: RegExp, decode: (run: string) => Buffer[]][] = [
  [/[\w+/-]{6,}={0,2}/g, (run) => [0, 1, 2, 3].map((skipped) => Buffer.from(run.slice(skipped), 'base64'))],
  [/[\da-f]{8,}/gi, (run) => [0, 1].map((skipped) => Buffer.from(run.slice(skipped), 'hex'))],
  [/[A-Z2-7]{7,}={0,6}/g, base32]
]

function decodingsOf(source: Decoding, depth: number): Decoding[] {
  const direct = [...new Set([source, withoutEscapes(source)])]
  if (depth === 0) return direct
  // A `+` or `=` of base64 may itself be escaped.
  const carriers = new Set([source, rewritten(source, escape, unescaped)])
  const inner = [...carriers].flatMap((carrier) =>
    byteEncodings.flatMap(([pattern, decode]) =>
      [...carrier.text.matchAll(pattern)].flatMap(({ 0: run, index }) => {
        // Part of such a run would still give part of the value away.
        const origin = (): Span => carrier.origin({ start: index, end: index + run.length })
        return decode(run)
          .map((bytes) => bytes.toString())
          .filter((text) => /[^\p{Cc}\ufffd]{4}/u.test(text))
          .flatMap((text) => decodingsOf({ text, origin }, depth - 1))
      })
    )
  )
  return [...direct, ...inner]
}

/** The text itself, without its escapes, and what its base64, base32 and hex hold, two deep. */
export const decodings = (text: string): Decoding[] => decodingsOf(asItIs(text), 2)
