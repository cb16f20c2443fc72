import { mapStrings, parsePath, type FieldPath } from '../model/field-path.ts'
import { parseObjectName, type ReleaseId } from '../model/identity.ts'
import { toBase64 } from '../model/json.ts'
import {
  didYouMean,
  messageOf,
  problemAt,
  refuseIfAny,
  UserError,
  type Origin,
  type Problem
} from '../model/problem.ts'
import { castTo, defer, type Cast } from './deferred.ts'

export interface Variables {
  vars: Map<string, string>
  secrets: Map<string, string>
  release: ReleaseId & { commit?: string; pr?: string }
  /** A dry run goes on without a secret, which may arrive only after approval. */
  allowsMissingSecrets: boolean
}

/** Says why a field may not hold a kind of value, or nothing where it may. */
export interface Placement {
  secret: (path: FieldPath) => string | undefined
  ref: (path: FieldPath) => string | undefined
  random: (path: FieldPath) => string | undefined
}

export const secretsOnlyInSecrets =
  "A secret's value may only go into a Secret's stringData. Put it there, and use secretKeyRef."

export const randomOnlyOnce = 'It may only be used in the stringData of a Secret with kube-release/mode: create-only.'

/** For text outside any object, such as a URL. */
export const plainText: Placement = {
  secret: () => secretsOnlyInSecrets,
  ref: () => 'Objects do not exist yet when this is read.',
  random: () => randomOnlyOnce
}

// Narrow on purpose: a shell's ${ref:-main}, ${ref:0:7} or ${random:-4} is not ours.
export const reference =
  /(\$?)\$\{(?:(int|bool):)?((?:vars\.|secrets\.|release\.|ref:(?=[A-Za-z])|dockerconfig:(?=[\w$])|random:(?=\d+\}))[^}]*)\}/g

export const hasReference = (text: string): boolean => text.search(reference) !== -1

function refuseIf(reason: string | undefined): void {
  if (reason !== undefined) throw new UserError(reason)
}

function variable(expression: string, { vars }: Variables): string {
  const [name = '', fallback] = expression.split(/:-(.*)/s)
  const value = fallback === undefined ? vars.get(name) : vars.get(name) || fallback
  if (value !== undefined) return value
  throw new UserError(
    `It is not set. Add ${name} to vars, or give a default with ":-".${didYouMean(name, [...vars.keys()])}`
  )
}

function secret(name: string, variables: Variables, render: (value: string) => string = String): string {
  const value = variables.secrets.get(name)
  if (value) return render(value)
  if (name.includes(':-')) throw new UserError('A secret takes no default.')
  if (variables.allowsMissingSecrets) return defer({ type: 'missing-secret', name })
  // Other names are not suggested: a stray line of a pasted secret may have become one.
  throw new UserError(
    value === '' ? 'It is empty. Check that this job can read the secret.' : `It is not set. Add ${name} to secrets.`
  )
}

function releaseField(name: string, { release }: Variables): string {
  const fields = new Map(Object.entries({ commit: undefined, pr: undefined, ...release }))
  const value = fields.get(name)
  if (value !== undefined) return value
  if (!fields.has(name)) throw new UserError('Use release.name, release.namespace, release.commit or release.pr.')
  throw new UserError(name === 'pr' ? 'This run has no pull request. Set pull-request.' : 'This run has no commit.')
}

function dockerConfig(expression: string, variables: Variables): string {
  const [, host = '', username, name] = /^(.+):([^:]+):([^:]+)$/.exec(expression) ?? []
  if (!username || !name) throw new UserError('Write ${dockerconfig:HOST:USER:SECRET_NAME}.')
  return secret(name, variables, (password) =>
    JSON.stringify({ auths: { [host]: { username, password, auth: toBase64(`${username}:${password}`) } } })
  )
}

function field(expression: string, cast: Cast | undefined, path: FieldPath, placement: Placement): string {
  // Names of RBAC objects hold colons too.
  const [, name = '', fieldPath = ''] = /^([^[]+):(.+)$/.exec(expression) ?? []
  const target = parseObjectName(name)
  const steps = parsePath(fieldPath)
  if (!target || !steps) throw new UserError('Write ${ref:Kind/name:field.path}.')
  refuseIf(placement.ref(path))
  const isPublic = /^(type|metadata\.(name|namespace|uid|resourceVersion|creationTimestamp|labels\b.*))$/.test(
    fieldPath
  )
  const isCoreSecret = target.kind.toLowerCase() === 'secret' && (target.group ?? 'core') === 'core'
  if (isCoreSecret && !isPublic) refuseIf(cast ? secretsOnlyInSecrets : placement.secret(path))
  return defer({ type: 'ref', target, path: steps, cast })
}

function evaluate(
  body: string,
  cast: Cast | undefined,
  path: FieldPath,
  variables: Variables,
  placement: Placement
): unknown {
  const [, form, expression = ''] = /^(\w+)[.:](.*)$/s.exec(body) ?? []
  if (expression.includes('${')) throw new UserError('References cannot be nested.')
  if (form === 'ref') return field(expression, cast, path, placement)
  if (form === 'vars' || form === 'release') {
    const value = form === 'vars' ? variable(expression, variables) : releaseField(expression, variables)
    return cast ? castTo(cast, value) : value
  }
  refuseIf(cast && 'A secret is always text. Remove the cast.')
  if (form === 'random') {
    refuseIf(placement.random(path))
    const length = Number(expression)
    refuseIf(length < 1 || length > 4096 ? 'The length must be from 1 to 4096.' : undefined)
    return defer({ type: 'random', length })
  }
  refuseIf(placement.secret(path))
  return form === 'secrets' ? secret(expression, variables) : dockerConfig(expression, variables)
}

/** Replaces references inside parsed strings, once, so that no value can add YAML or another reference. */
export function substitute<T>(value: T, origin: Origin | undefined, variables: Variables, placement: Placement): T {
  const problems: Problem[] = []
  const result = mapStrings(value, (text, path) => {
    let whole: unknown
    const replaced = text.replace(reference, (match, escape: string, cast: Cast | undefined, body: string) => {
      if (escape) return match.slice(1)
      try {
        refuseIf(cast && match !== text ? 'A cast must be the whole value.' : undefined)
        const found = evaluate(body, cast, path, variables, placement)
        if (cast) whole = found
        return String(found)
      } catch (error) {
        const shown = match.replace(/^(\$\{secrets\.[^:]*):-.*/s, '$1:-…}')
        problems.push(problemAt(origin, `${shown}: ${messageOf(error)}`, path))
        return match
      }
    })
    return whole ?? replaced
  })
  refuseIfAny(problems)
  return result
}
