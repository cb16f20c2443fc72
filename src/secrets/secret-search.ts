import { decodings, unescapedText, type Span } from './encodings.ts'

/** Below this length a value counts only where it stands as a word, because it also stands inside other words. */
export const distinctiveLength = 8

export interface Occurrence extends Span {
  secret: string
}

const isLetterOrDigit = (character = ''): boolean => /[A-Za-z0-9]/.test(character)

function* placesOf(spelling: string, text: string): Generator<Span> {
  for (let start = text.indexOf(spelling); start >= 0;) {
    const end = start + spelling.length
    const counts =
      spelling.length >= distinctiveLength || !(isLetterOrDigit(text[start - 1]) || isLetterOrDigit(text[end]))
    if (counts) yield { start, end }
    start = text.indexOf(spelling, counts ? end : start + 1)
  }
}

/** Finds secrets in a text, in every encoding that `decodings` undoes. */
export class SecretSearch {
  readonly #spellings: { secret: string; spelling: string }[]

  constructor(secrets: Iterable<string>) {
    this.#spellings = [...new Set(secrets)].flatMap((secret) => {
      const plain = unescapedText(secret).trim()
      // What is left of a value that is mostly backslashes or blanks would be found everywhere.
      const spellings = plain.length >= Math.min(4, secret.length) ? [secret, plain] : [secret]
      return [...new Set(spellings)].flatMap((spelling) => (spelling ? { secret, spelling } : []))
    })
  }

  find(text: string): Occurrence[] {
    if (this.#spellings.length === 0) return []
    const all = decodings(text)
    const joined = all.map((decoding) => decoding.text).join('\0')
    return this.#spellings
      .filter(({ spelling }) => joined.includes(spelling))
      .flatMap(({ secret, spelling }) =>
        all.flatMap((one) => [...placesOf(spelling, one.text)].map((piece) => ({ secret, ...one.origin(piece) })))
      )
  }

  secretsIn(text: string): Set<string> {
    return new Set(this.find(text).map(({ secret }) => secret))
  }
}

export function withStars(text: string, hidden: Span[]): string {
  let [result, read] = ['', 0]
  for (const [index, { start, end }] of hidden.toSorted((a, b) => a.start - b.start).entries()) {
    if (index === 0 || start >= read) result += `${text.slice(read, start)}***`
    read = Math.max(read, end)
  }
  return result + text.slice(read)
}
