import { formatPath, parsePath, valueAt, type FieldPath } from '../model/field-path.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { isSubset, type KubeObject } from '../model/object.ts'
import { messageOf, problemAt, UserError, type Problem } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import { asSentence, shorten } from '../model/wording.ts'
import { ApiError, hasStatus, isBadBody, isDenied, secretsOverQuota } from './api-error.ts'

const immutable =
  /immutable|can ?not be less than|cannot change roleRef|may not (be )?change|cannot be (changed|updated)|updates to \S+ (spec )?(for fields other than|are forbidden)|updates to statefulset spec/i

/** The fields that a 422 says cannot change. The server names only `spec` for some kinds. */
export function immutableFields(error: unknown, live: KubeObject, body: KubeObject): string[] {
  if (!hasStatus(error, 422)) return []
  const fields = error.causes.filter(({ message }) => immutable.test(message)).map(({ field }) => field)
  const candidates = isKind(body, Kind.statefulSet)
    ? ['selector', 'serviceName', 'volumeClaimTemplates', 'podManagementPolicy', 'revisionHistoryLimit']
    : Object.keys(body.spec ?? {})
  const differing = candidates.filter((field) => !isSubset(valueAt(body, 'spec', field), valueAt(live, 'spec', field)))
  const ofSpec = differing.length > 0 ? differing.map((name) => `spec.${name}`) : 'spec'
  return [...new Set(fields.flatMap((field) => (field === 'spec' ? ofSpec : field)))]
}

/** The fields of a 422 that removing something could settle. It cannot bring back what is not found. */
export const clearableFields = ({ causes }: ApiError): string[] =>
  causes.filter(({ reason }) => reason !== 'FieldValueNotFound').map(({ field }) => field)

function adviceFor(detail: string): string {
  if (/field not declared in schema|unknown field/.test(detail))
    return 'is not a field of this kind. Check its spelling and indentation.'
  if (/^expected string/.test(detail)) return 'must be text. Put it in quotes.'
  if (/^expected numeric/.test(detail)) return 'must be a number. Remove its quotes, or write ${int:vars.NAME}.'
  if (/^expected boolean/.test(detail)) return 'must be true or false. Remove its quotes, or write ${bool:vars.NAME}.'
  if (/^expected (list|map)/.test(detail))
    return `must be a ${detail.startsWith('expected list') ? 'list' : 'mapping'}. Check its dashes and indentation.`
  // The rest of such a message is a dump of the value.
  return asSentence(`has ${detail.replace(/,? got .*/s, '')}`)
}

function fieldErrors(error: ApiError): [field: string, text: string][] {
  if (isBadBody(error)) {
    const lines = error.message
      .replace(/^.*?Kind=\w+\): (errors:)?/s, '')
      .trim()
      .split('\n')
    return lines.flatMap((line) => {
      const [, field, detail] = /^\s*(\.\S*?): (.*)$/.exec(line) ?? []
      return field && detail ? [[field, adviceFor(detail)] as [string, string]] : []
    })
  }
  if (error.status === 400)
    return [...error.message.matchAll(/unknown field "([^"]+)"/g)].map(([whole, field = '']) => [
      field,
      adviceFor(whole)
    ])
  if (error.status !== 422) return []
  const withoutDump = (message: string): string => message.replace(/Invalid value: (\{.*\}|[\w.[\]]+\{.*\}): /s, '')
  return error.causes
    .filter(({ field }) => field)
    .map(({ field, message }) => [field, `is refused: ${asSentence(shorten(withoutDump(message), 600))}`])
}

/** A sentence that says what to do about a refusal, or nothing. */
export function nextStepFor(error: unknown): string {
  if (hasStatus(error, 404) && /^namespaces "/.test(error.message))
    return " Create it, or add it to the manifests: create-namespace creates only the release's own."
  if (secretsOverQuota(error) > 0)
    return ' Each revision of the history is a Secret too. Raise the quota with kubectl, or delete the oldest sh.helm.release.v1 Secrets and lower history-max.'
  if (hasStatus(error, 403) && error.message.includes('attempting to grant RBAC permissions'))
    return ' Give the account those permissions or, on that role, the verb bind for a binding and escalate for the role itself.'
  if (!isDenied(error)) return ''
  const isClusterWide = messageOf(error).includes('at the cluster scope')
  return isClusterWide ? ' Grant that with a ClusterRole.' : " Grant that in the account's Role."
}

/** Why the API server rejected one object, at the lines that caused it. */
export function problemsFor({ id, declaredName, origin }: Resource, error: unknown): Problem[] {
  const subject = `${id.kind}/${declaredName}`
  const problem = (text: string, path?: FieldPath): Problem => ({
    ...problemAt(origin, `${subject}: ${text}`, path),
    subject
  })
  if (error instanceof UserError)
    return error.problems.map(({ message, place }) => ({ ...problem(message), ...(place && { place }) }))
  const errors = error instanceof ApiError ? fieldErrors(error) : []
  if (errors.length === 0) return [problem(asSentence(shorten(messageOf(error), 1500)) + nextStepFor(error))]
  return errors.map(([field, text]) => {
    // The server picks an item by all of its keys, and leaves a map's key unquoted.
    const path = parsePath(
      field.replace(/(\[\w+=[^\],]*),[^\]]*/g, '$1').replace(/\[([^\]=]*[^\d\]=][^\]=]*)\]/g, '["$1"]')
    )
    return problem(`${path ? formatPath(path) : field} ${text}`, path)
  })
}

export function takenNodePort(error: unknown): number | undefined {
  const port = hasStatus(error, 422)
    ? /nodePort: Invalid value: (\d+): provided port is already allocated/.exec(error.message)?.[1]
    : undefined
  return port ? Number(port) : undefined
}
