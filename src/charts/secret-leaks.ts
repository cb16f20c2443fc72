import { randomBytes } from 'node:crypto'
import { defer } from '../manifest/deferred.ts'
import { foldStringData } from '../manifest/normalize.ts'
import { kindAndName } from '../model/identity.ts'
import { fromBase64, toJson } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { isFields, omit } from '../model/object.ts'
import { problemAt, refuseIfAny } from '../model/problem.ts'
import type { Manifest } from '../model/resource.ts'
import { SecretSearch } from '../secrets/secret-search.ts'

/** The objects in which one of these values appears outside a Secret's data. */
function exposing(manifests: Manifest[], secrets: string[]): Manifest[] {
  const given = secrets.filter(Boolean)
  if (given.length === 0) return []
  // A template may also change the case. A short value counts inside a word too, since a match is only a suspicion.
  const [search, lowered] = [new SecretSearch(given), given.map((secret) => secret.toLowerCase())]
  return manifests.filter(({ object }) => {
    const json = toJson(isKind(object, Kind.secret) ? object.metadata : object)
    const text = json.toLowerCase()
    return lowered.some((secret) => text.includes(secret)) || search.find(json).length > 0
  })
}

/** Secrets in which every missing one has a recognisable stand-in. */
export class StandIns extends Map<string, string> {
  readonly standIn = `kr${randomBytes(12).toString('hex')}`
  readonly #missing = new Set<string>()

  override get(name: string): string {
    const value = super.get(name)
    if (!value) this.#missing.add(name)
    return value || this.standIn
  }

  /** A Secret's value that holds the stand-in is not known yet, and must not pass for a changed one. */
  withUnknownValues(manifest: Manifest): Manifest {
    if (!isKind(manifest.object, Kind.secret)) return manifest
    const object = foldStringData(manifest.object)
    const data = isFields(object.data) ? object.data : {}
    const search = new SecretSearch([this.standIn])
    const unknown = Object.keys(data).filter((key) => search.find(fromBase64(String(data[key]))).length > 0)
    if (unknown.length === 0) return manifest
    const later = defer({ type: 'missing-secret', name: [...this.#missing].join(' or ') })
    const stringData = Object.fromEntries(unknown.map((key) => [key, later]))
    return { ...manifest, object: { ...object, data: omit(data, (key) => unknown.includes(key)), stringData } }
  }
}

/** A password such as "postgres" also appears in image names. A render with stand-ins tells a leak from such a match. */
export async function refuseLeaks(
  manifests: Manifest[],
  secrets: Map<string, string>,
  renderWith: (secrets: StandIns) => Promise<Manifest[]>
): Promise<void> {
  const suspects = exposing(manifests, [...secrets.values(), ...(secrets instanceof StandIns ? [secrets.standIn] : [])])
  if (suspects.length === 0) return
  const standIns = new StandIns()
  const leaks = await renderWith(standIns).then(
    (again) => exposing(again, [standIns.standIn]),
    () => suspects
  )
  const namesIn = (leak: Manifest): string[] => {
    const rendered = suspects.filter(({ object }) => kindAndName(object) === kindAndName(leak.object))
    return [...secrets].flatMap(([name, value]) => (exposing(rendered, [value]).length > 0 ? name : []))
  }
  const advice =
    "A secret's value may only go into a Secret. Use the chart's option for an existing Secret. If it has none, a secret document in values-yaml may go anywhere, and stays hidden."
  refuseIfAny(
    leaks.map((leak) => {
      const found = namesIn(leak)
      const names = found.length > 0 ? ` (${found.join(', ')})` : ''
      return problemAt(leak.origin, `The chart puts a secret into ${kindAndName(leak.object)}${names}. ${advice}`)
    })
  )
}
