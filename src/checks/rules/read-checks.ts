import * as values from './field-values.ts'
import { isDeferred } from '../../manifest/deferred.ts'
import { plainText, substitute, type Variables } from '../../manifest/references.ts'
import { isCheck, shownUrl, type Check, type CheckRequest } from '../../model/check.ts'
import { formatPath, valueAt, type FieldPath } from '../../model/field-path.ts'
import { isFields } from '../../model/object.ts'
import {
  collect,
  didYouMean,
  formatPlace,
  placeOf,
  prefixed,
  problemAt,
  restating,
  UserError,
  type Problem
} from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'

const defaults = { forMs: 0, failures: 3, intervalMs: { http: 1000, prometheus: 10_000 } }

const requestFields = ['service', 'port', 'scheme', 'path', 'url', 'headers']

const knownFields = {
  spec: ['http', 'prometheus', 'for', 'interval', 'failures', 'timeout', 'gate'],
  http: [...requestFields, 'status', 'contains'],
  prometheus: [...requestFields, 'query', 'min', 'max']
}

/** One mapping of a Check. What is wrong with it goes to `problems`, with its line. */
class Section {
  readonly #manifest: Manifest
  readonly #path: FieldPath
  readonly #problems: Problem[]

  constructor(manifest: Manifest, path: FieldPath, problems: Problem[]) {
    this.#manifest = manifest
    this.#path = path
    this.#problems = problems
  }

  get #value(): unknown {
    return valueAt(this.#manifest.object, ...this.#path)
  }

  get keys(): string[] {
    return Object.keys(isFields(this.#value) ? this.#value : {})
  }

  section(key: string, known?: string[]): Section {
    const section = new Section(this.#manifest, [...this.#path, key], this.#problems)
    if (this.has(key) && !isFields(section.#value)) this.complain('It must be a mapping.', key)
    if (known) section.allowOnly(known)
    return section
  }

  allowOnly(known: string[]): void {
    for (const key of this.keys.filter((one) => !known.includes(one)))
      this.complain(`There is no such field.${didYouMean(key, known) || ` Use ${known.join(', ')}.`}`, key)
  }

  has(key: string): boolean {
    return (valueAt(this.#value, key) ?? undefined) !== undefined
  }

  read<T>(key: string, parse: (value: unknown) => T): T | undefined {
    const found: Problem[] = []
    const value = this.has(key) ? collect(found, () => parse(valueAt(this.#value, key))) : undefined
    for (const { message } of found) this.complain(message, key)
    return value
  }

  complain(message: string, ...keys: string[]): void {
    const { object, origin } = this.#manifest
    const path = [...this.#path, ...keys]
    this.#problems.push(problemAt(origin, `Check/${object.metadata.name}: ${formatPath(path)}: ${message}`, path))
  }
}

function readRequest(section: Section, namespace: string): CheckRequest {
  const given = section.section('headers')
  const headers = Object.fromEntries(
    given.keys.map((name) => [name.toLowerCase(), given.read(name, (value) => values.asHeader(name, value)) ?? ''])
  )
  if (section.has('url') === section.has('service')) section.complain('Give either service or url.')
  else if (section.has('url')) {
    for (const key of ['port', 'scheme', 'path'].filter((one) => section.has(one)))
      section.complain('It can only be used with service. Make it part of the url.', key)
    return { url: section.read('url', values.asUrl) ?? '', headers }
  }
  const named = section.read('service', values.asService)
  const service = {
    namespace: named?.namespace ?? namespace,
    name: named?.name ?? '',
    port: section.read('port', values.asPort),
    scheme: section.read('scheme', values.asScheme)
  }
  return { service, path: section.read('path', values.asPath) ?? '/', headers }
}

function readTest(type: Check['test']['type'], section: Section): Check['test'] {
  if (type === 'http') {
    const status = section.read('status', values.asWholeNumber(200, 599))
    return { type, status, contains: section.read('contains', values.asText) }
  }
  if (!section.has('query')) section.complain('Add a query.')
  if (!section.has('min') && !section.has('max')) section.complain('Add min, max or both.')
  const [min, max] = [section.read('min', values.asNumber), section.read('max', values.asNumber)]
  if ((min ?? -Infinity) > (max ?? Infinity)) section.complain('It is above max, so no value could pass.', 'min')
  return { type, query: section.read('query', values.asQuery) ?? '', min, max }
}

function readObject(manifest: Manifest, releaseNamespace: string, problems: Problem[]): Check | undefined {
  const { metadata } = manifest.object
  const before = problems.length
  const root = new Section(manifest, [], problems)
  root.allowOnly(['apiVersion', 'kind', 'metadata', 'spec'])
  if (!metadata.name) root.complain('A Check needs a name.', 'metadata')
  const spec = root.section('spec', knownFields.spec)
  if (spec.has('http') === spec.has('prometheus')) {
    spec.complain('Give either http or prometheus.')
    return undefined
  }
  const type = spec.has('http') ? 'http' : 'prometheus'
  const section = spec.section(type, knownFields[type])
  const check: Check = {
    name: metadata.name,
    place: placeOf(manifest.origin),
    request: readRequest(section, metadata.namespace || releaseNamespace),
    test: readTest(type, section),
    forMs: spec.read('for', values.asDuration(0)) ?? defaults.forMs,
    intervalMs: spec.read('interval', values.asDuration(100)) ?? defaults.intervalMs[type],
    failures: spec.read('failures', values.asWholeNumber(1, 1000)) ?? defaults.failures,
    timeoutMs: spec.read('timeout', values.asDuration(100)),
    gate: spec.read('gate', values.asFlag)
  }
  return problems.length === before ? check : undefined
}

function requestOfLine(line: string, namespace: string): CheckRequest {
  if (/^(\w+:\/\/|\0)/.test(line)) return { url: values.asUrl(line), headers: {} }
  // Without a port, a second slash could start either the path or the Service's name.
  const [, name, port, path] =
    /^service\/((?:[^/:]+\/)?[^/:]+):([^/?]+)(.*)$/is.exec(line) ?? /^service\/([^/:]+)()$/i.exec(line) ?? []
  if (!name) throw new UserError('Write Service/name:port/path, or a URL that starts with https:// or http://.')
  const named = values.asService(name)
  const service = { ...named, namespace: named.namespace ?? namespace, port: port ? values.asPort(port) : undefined }
  return { service, path: values.asPath(path || '/'), headers: {} }
}

function readLine(typed: string, variables: Variables, rewrite: (line: string) => string): Check {
  const line = rewrite(substitute(typed, undefined, variables, { ...plainText, ref: () => undefined }))
  const request = requestOfLine(line, variables.release.namespace)
  const [withoutQuery = ''] = (isDeferred(line) ? typed.replace(/\/\/[^/]*@/, '//') : line).split('?')
  return {
    name: 'url' in request && !isDeferred(line) ? shownUrl(line) : withoutQuery,
    request,
    test: { type: 'http' },
    ...defaults,
    intervalMs: defaults.intervalMs.http
  }
}

/**
 * Takes the Checks out of the manifests, whose references are already replaced, and adds the `checks` input's
 * lines. With `rewrite`, a preview points those at itself.
 */
export function readChecks(
  manifests: Manifest[],
  lines: string[],
  variables: Variables,
  problems: Problem[],
  rewrite: (line: string) => string = String
): { checks: Check[]; others: Manifest[] } {
  const byName = new Map<string, Manifest>()
  const declared = manifests
    .filter(({ object }) => isCheck(object))
    .flatMap((manifest) => {
      const { name } = manifest.object.metadata
      const first = byName.get(name)
      if (first) {
        const places = `${formatPlace(first.origin)} and ${formatPlace(manifest.origin)}`
        problems.push(problemAt(manifest.origin, `Check/${name} is declared twice, in ${places}. Keep one.`))
      } else byName.set(name, manifest)
      return readObject(manifest, variables.release.namespace, problems) ?? []
    })
  const listed = [...new Set(lines)].flatMap((line) => {
    const named = prefixed(`Input checks, line ${lines.indexOf(line) + 1}: `)
    return collect(problems, () => restating(named, () => readLine(line, variables, rewrite))) ?? []
  })
  return { checks: [...declared, ...listed], others: manifests.filter(({ object }) => !isCheck(object)) }
}

/** What a plan's digest may cover: nothing secret, and nothing that moves when a file is edited. */
export function publicPartOf(check: Check): unknown {
  const { request } = check
  const url = 'url' in request ? request.url.replace(/\/\/[^/]*@/, '//') : undefined
  return { ...check, place: undefined, request: { ...request, url, headers: Object.keys(request.headers).sort() } }
}
