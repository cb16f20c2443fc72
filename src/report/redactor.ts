import { stripVTControlCharacters } from 'node:util'
import { knownLater } from '../manifest/deferred.ts'
import { valueAt } from '../model/field-path.ts'
import { fromBase64 } from '../model/json.ts'
import { isFields, type KubeObject } from '../model/object.ts'
import { splitLines } from '../model/wording.ts'
import { decryptedValuesIn } from '../secrets/decrypted.ts'
import { distinctiveLength, SecretSearch, withStars } from '../secrets/secret-search.ts'
import { OpenText } from './open-text.ts'
import { progressRule, reportRule } from './redacted-fields.ts'

/** Redacting anything shorter would garble every message, and the places of the stars would reveal the value. */
const shortest = 4

/** The value, and the passwords inside it: of a connection string, a pull secret or a file of settings. */
function partsOf(value: string): string[] {
  const lines = splitLines(value)
    .map((line) => line.trim())
    .filter((line) => line.length >= distinctiveLength)
  const embedded =
    /:\/\/(?:[^\s:/@]*:(?=[^\s@])|(?=[^\s:/@]{8,}:?@))([^\s@]+?):?@|(?:password|passwd|secret|token|key|auth)["']?[ \t]*[:=][ \t]*["']?([^\s"',;&]{6,})/gi
  const passwords = [...value.matchAll(embedded)].map(([, inUrl, assigned]) => inUrl ?? assigned ?? '')
  return [value, value.trim(), ...lines, ...passwords]
}

/** Colours and cursor movements could split a secret, or rewrite a terminal. */
const toPlainText = (text: string): string => stripVTControlCharacters(text).replace(/[^\P{Cc}\t\n\r]/gu, '')

/**
 * Hides secrets in everything that is shown. The runner's masks cannot do this job: comments bypass them,
 * and a mask on a value such as `true` would blank later jobs' outputs.
 */
export class Redactor {
  readonly #given = new Set<string>()
  readonly #found = new Set<string>()
  readonly #open = new OpenText()
  #parts?: { search: SecretSearch; given: Set<string> }

  readonly hide = (secret: string): void => {
    if (!this.#given.has(secret)) this.#parts = undefined
    this.#given.add(secret)
  }

  /** A Secret's `username: shop` tells nothing that the name of the release does not. */
  allow(...names: string[]): void {
    this.#open.addNames(...names)
  }

  /** Only for the release's own manifests: a live object may repeat a password that it was never meant to show. */
  readonly showOpenly = (objects: KubeObject[]): void => this.#open.addManifests(objects)

  /** Collects the secret values of any object that is read or written. */
  learn(object: KubeObject): void {
    for (const value of decryptedValuesIn(object)) this.hide(value)
    if (object.kind !== 'Secret' || object.type === 'helm.sh/release.v1') return
    for (const section of ['data', 'stringData']) {
      const values = valueAt(object, section)
      for (const value of Object.values(isFields(values) ? values : {})) {
        const text = section === 'data' ? fromBase64(String(value)) : String(value)
        if (text === knownLater) continue
        // Bytes that are not text can be shown only as base64.
        const shown = text.includes('\ufffd') ? String(value) : text
        if (!this.#found.has(shown)) this.#parts = undefined
        this.#found.add(shown)
      }
    }
  }

  readonly text = (text: string): string => this.#without(text, (part) => !this.#open.contains(part))

  readonly progress = progressRule(this.text)

  readonly report = reportRule(
    this.text,
    // Images in manifests are not secret, even where the command has not read them.
    (image) => this.#without(image, () => false)
  )

  /** A secret that the run was given is always hidden. `isSecret` decides for a value only found in a Secret. */
  #without(text: string, isSecret: (part: string) => boolean): string {
    const { search, given } = (this.#parts ??= this.#allParts())
    const plain = toPlainText(text)
    const hidden = search.find(plain).filter(({ secret }) => given.has(secret) || isSecret(secret))
    return withStars(plain, hidden)
  }

  #allParts(): { search: SecretSearch; given: Set<string> } {
    const partsIn = (values: Set<string>): string[] =>
      [...values]
        .flatMap(partsOf)
        .flatMap((part) => [part, toPlainText(part)])
        .filter((part) => part.length >= shortest)
    const given = new Set(partsIn(this.#given))
    return { search: new SecretSearch([...given, ...partsIn(this.#found)]), given }
  }
}
