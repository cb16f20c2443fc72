import { remembered } from '../model/collections.ts'
import { isFields, type KubeObject } from '../model/object.ts'

/** Matches a value only where no letter or digit continues it. */
const asWord = (value: string): RegExp => new RegExp(`(?<![A-Za-z0-9])${RegExp.escape(value)}(?![A-Za-z0-9])`, 'g')

/** The values in a release's own manifests, outside their Secrets. They are exempt from redaction. */
export class OpenText {
  readonly #values = new Set(['true', 'false', 'null'])
  readonly #answers = new Map<string, boolean>()

  addNames(...names: string[]): void {
    this.#add(names)
    this.#answers.clear()
  }

  /** The values are copied now, so that nothing that is later filled into an object counts. */
  addManifests(objects: KubeObject[]): void {
    for (const object of objects) this.#add(object.kind === 'Secret' ? object.metadata.name : object)
    this.#answers.clear()
  }

  contains(value: string): boolean {
    return remembered(this.#answers, value, () => this.#search(value))
  }

  #search(value: string): boolean {
    // An Ingress has only the host of an address.
    const wanted = /^https?:\/\/([\w.-]+)\/?$/.exec(value)?.[1] ?? value
    const word = asWord(wanted)
    return this.#values.values().some((open) => open.includes(wanted) && open.search(word) >= 0)
  }

  #add(value: unknown): void {
    if (typeof value === 'string' || typeof value === 'number') this.#values.add(String(value))
    else if (Array.isArray(value) || isFields(value)) for (const item of Object.values(value)) this.#add(item)
  }
}
