import type { Failure, Place } from './problem.ts'

/** One port of a Service, by its number or its name. */
export interface ServicePort {
  namespace: string
  name: string
  /** May be left out where the Service has only one. */
  port?: number | string
  scheme?: 'http' | 'https'
}

/** A Service's port that worked, and now leads to a number which none of its pods declares. */
export type UnprovenPort = ServicePort & { port: number }

export type CheckRequest = ({ url: string } | { service: ServicePort; path: string }) & {
  /** The names are in lower case. */
  headers: Record<string, string>
}

export interface HttpTest {
  type: 'http'
  /** Any 2xx where it is left out. */
  status?: number
  contains?: string
}

export interface PrometheusTest {
  type: 'prometheus'
  query: string
  min?: number
  max?: number
}

/** Plain JSON, because it is stored with the revision. Its strings may hold deferred references. */
export interface Check {
  name: string
  place?: Place
  request: CheckRequest
  test: HttpTest | PrometheusTest
  /** How long it must hold after its first pass. */
  forMs: number
  intervalMs: number
  /** How many failures in a row fail it. */
  failures: number
  /** For one answer. The default depends on whether users are exposed meanwhile. */
  timeoutMs?: number
  /** False keeps it from a rolling deploy's first new pod. */
  gate?: boolean
}

export interface CheckResult extends CheckSummary {
  failure?: Failure
  /** The first pod at which it failed. */
  pod?: string
}

/** In a query, it is replaced by a regular expression of the new pods' names. */
export const podsPlaceholder = '${check.pods}'

export const isCheck = ({ apiVersion, kind }: { apiVersion: string; kind: string }): boolean =>
  apiVersion === 'kube-release/v1' && kind === 'Check'

/** A URL without its login and its query, which may be secret. */
export function shownUrl(address: string): string {
  const url = URL.parse(address)
  return url ? url.origin + url.pathname : 'its URL'
}

/** A stored check does not say which of its headers came from `secrets`, so all count but those that never do. */
export function privateHeadersOf({ request }: Check): string[] {
  const isPublic = /^(host|accept(-\w+)?|content-type|user-agent|origin|x-forwarded-(host|proto))$/
  return Object.entries(request.headers).flatMap(([name, value]) => (isPublic.test(name) ? [] : value))
}

export interface CheckSummary {
  name: string
  passed: boolean
  /** Never quotes an answer. */
  summary: string
}
