// A rollback restores code, but must not bring back a key that has been revoked since.
import { createHash } from 'node:crypto'
import { foldStringData } from '../manifest/normalize.ts'
import { mapStrings, textAt } from '../model/field-path.ts'
import { fromBase64, toBase64, toJson } from '../model/json.ts'
import type { KubeObject } from '../model/object.ts'
import type { HeldSecrets } from '../model/revision.ts'
import { SecretSearch, withStars } from './secret-search.ts'

type Named = HeldSecrets['named']

const digests = ['sha1', 'sha256', 'sha512'].map(
  (algorithm) =>
    (value: string): string =>
      createHash(algorithm).update(value).digest('hex')
)

const spellings: ((value: string) => string)[] = [
  (value) => value,
  (value) => toJson(value).slice(1, -1),
  (value) =>
    toJson(value)
      .slice(1, -1)
      .replace(/[&<>]/g, (one) => `\\u00${one.charCodeAt(0).toString(16)}`),
  (value) => encodeURIComponent(value.toWellFormed()),
  (value) => new URLSearchParams({ v: value }).toString().slice(2),
  (value) => value.replaceAll("'", "''")
]

/** As `htpasswd` and `bcrypt` write it. Nobody can tell which password it is of. */
const saltedHash = /\$(2[aby]|apr1|argon2\w*)\$/

/** Undefined where the old value appears in the text in a way that cannot be written for the new one. */
function withReplaced(text: string, old: string, current: string): string | undefined {
  const places = new SecretSearch([old]).find(text).sort((a, b) => a.start - b.start || b.end - a.end)
  let [result, read] = ['', 0]
  for (const { start, end } of places) {
    if (start < read) continue
    const piece = text.slice(start, end)
    const decoded = fromBase64(piece)
    const inner = toBase64(decoded) === piece && piece !== old ? withReplaced(decoded, old, current) : undefined
    const replacement = spellings.find((spell) => spell(old) === piece)?.(current) ?? (inner && toBase64(inner))
    if (replacement === undefined) return undefined
    result += text.slice(read, start) + replacement
    read = end
  }
  return digests.reduce((all, digest) => all.replaceAll(digest(old), digest(current)), result + text.slice(read))
}

/** The difference between the `secrets` of a revision and today's. */
export class Rotation {
  readonly #changed: [old: string, current: string][]
  readonly #added: SecretSearch
  readonly #both: SecretSearch
  readonly isEmpty: boolean

  constructor(then: Named = {}, today: Named = {}) {
    const differing = Object.entries(today).filter(([name, value]) => then[name] !== value)
    this.#changed = differing.flatMap(([name, value]) => (then[name] ? [[then[name], value]] : []))
    const known = Object.values(then)
    this.#added = new SecretSearch(
      differing.flatMap(([name, value]) => ((then[name] ?? known.includes(value)) ? [] : value))
    )
    this.#both = new SecretSearch(this.#changed.flat())
    this.isEmpty = differing.length === 0
  }

  /** A text of the revision with today's secrets in it. `now` is that text as it is today. */
  update(text: string, now: string | undefined): string {
    if (text === now) return text
    const masked = (one: string): string => withStars(one, this.#both.find(one))
    // Today's text also knows which `postgres` was the password, and which the user.
    if (now !== undefined && (masked(now) === masked(text) || this.#added.find(now).length > 0)) return now
    if (now !== undefined && this.#changed.length > 0 && saltedHash.test(text)) return now
    const replaced = this.#changed.reduce<string | undefined>((all, pair) => all && withReplaced(all, ...pair), text)
    return replaced ?? now ?? text
  }

  updateAll<T>(value: T, now: unknown): T {
    return mapStrings(value, (text, path) => this.update(text, textAt(now, ...path)))
  }

  updateSecret(object: KubeObject, now: KubeObject | undefined): KubeObject {
    const secret = foldStringData(object)
    const today = now && foldStringData(now)
    const data = mapStrings(secret.data, (encoded, path) => {
      const current = textAt(today?.data, ...path)
      const [text, currentText] = [fromBase64(encoded), current && fromBase64(current)]
      const updated = this.update(text, currentText)
      // Bytes that are no text do not survive being decoded.
      return updated === text ? encoded : updated === currentText ? (current ?? '') : toBase64(updated)
    })
    return { ...secret, data }
  }
}
