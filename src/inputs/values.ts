import parseDuration from 'parse-duration'
import { parseObjectName, type ObjectName } from '../model/identity.ts'
import { didYouMean, UserError } from '../model/problem.ts'
import type { Environment } from '../model/text-file.ts'
import { splitLines } from '../model/wording.ts'

/** Turns an input's text, which may be empty, into its value, or refuses it. */
export type Parser<T> = (text: string, env: Environment) => T

export const text: Parser<string> = (value) => value

export const document: Parser<string> = (value) => (value.trim() === '' ? '' : value)

export function optional<T>(parse: Parser<T>): Parser<T | undefined> {
  return (value, env) => (value === '' ? undefined : parse(value, env))
}

export function oneOf<const T extends string>(...choices: T[]): Parser<T> {
  return (value) => {
    const choice = choices.find((known) => known === value.toLowerCase())
    if (choice) return choice
    throw new UserError(`"${value}" is not one of ${choices.join(', ')}.${didYouMean(value, choices)}`)
  }
}

export const flag: Parser<boolean> = (value, env) => oneOf('true', 'false')(value, env) === 'true'

export function wholeNumber(least: number): Parser<number> {
  return (value) => {
    if (/^\d{1,9}$/.test(value) && Number(value) >= least) return Number(value)
    throw new UserError(`"${value}" is not a whole number of ${least} or more.`)
  }
}

export const duration: Parser<number> = (value) => {
  // The library reads nearly any text as some duration, and a bare number as milliseconds.
  if (/^(\d+(\.\d+)? ?(ms|s|m|h|d|w) ?)+$/.test(value)) return parseDuration(value) ?? 0
  const hint = /^[\d.]+$/.test(value)
    ? `has no unit. Write ${value}s or ${value}m`
    : 'is not a duration. Write 90s, 5m or 1h30m'
  throw new UserError(`"${value}" ${hint}.`)
}

function durationUpTo(days: number): Parser<number> {
  return (value, env) => {
    const ms = Math.ceil(duration(value, env))
    if (ms > 0 && ms <= days * 24 * 3600_000) return ms
    throw new UserError(`"${value}" must be more than zero and at most ${days}d.`)
  }
}

export const timeLimit = durationUpTo(7)

export const period = durationUpTo(365)

export function matching(pattern: RegExp, rule: string): Parser<string> {
  return (value) => {
    if (pattern.test(value)) return value
    throw new UserError(`"${value}" is not allowed. ${rule}`)
  }
}

const itemsAndComments = (value: string): string[] =>
  splitLines(value)
    .map((line) => line.trim().replace(/^-\s+/, ''))
    .filter((line) => line !== '')

export const list: Parser<string[]> = (value) => itemsAndComments(value).filter((line) => !line.startsWith('#'))

export function listOf<T>(parse: Parser<T>): Parser<T[]> {
  return (value, env) => list(value, env).map((item) => parse(item, env))
}

export type Pair = [key: string, value: string]

/** The item is never quoted in the error, because a stray line may be part of a secret. */
export const pairs: Parser<Pair[]> = (value, env) =>
  list(value, env).map((item, index) => {
    const [, key, rest = ''] = /^([^=\s]+)\s*=\s*(.*)$/.exec(item) ?? []
    if (key) return [key, rest]
    throw new UserError(`item ${index + 1} is not key=value. Write one key=value per line.`)
  })

/** Unlike a key, a text may hold spaces and begin with `#`, as `#{HOST}#` does. No item is quoted. */
export const replacements: Parser<Pair[]> = (value) => {
  const items = itemsAndComments(value)
    .filter((line) => !line.startsWith('#') || /^#(\{|[^\s=]*#\s*=)/.test(line))
    .map((line) => /^([^=]+?)\s*=\s*(.*)$/.exec(line))
  return items.map((item, index) => {
    const [, text, replacement = ''] = item ?? []
    if (text === undefined)
      throw new UserError(
        `item ${index + 1} is not TEXT=value. For a value of several lines, write TEXT=\${vars.NAME} or TEXT=\${secrets.NAME}.`
      )
    if (items.findIndex((other) => other?.[1] === text) < index)
      throw new UserError(`item ${index + 1} has the same text as an earlier one. Keep one.`)
    return [text, replacement]
  })
}

export const labels: Parser<Record<string, string>> = (value, env) => {
  const word = '[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?'
  const rule = 'It may have up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end.'
  const key = matching(new RegExp(`^([a-z0-9.-]{1,253}/)?${word}$`), rule)
  const content = matching(new RegExp(`^(${word})?$`), rule)
  return Object.fromEntries(pairs(value, env).map(([name, label]) => [key(name, env), content(label, env)]))
}

/** `NAME=value`, or a bare `NAME` for the environment's. Like `pairs`, it never quotes an item. */
export const namedValues: Parser<Map<string, string>> = (value, env) => {
  const values = new Map<string, string>()
  const items = list(value, env).map((item) => /^([A-Za-z_][\w.-]*)\s*(?:=\s*(.*))?$/.exec(item))
  for (const [index, item] of items.entries()) {
    const [, name, given] = item ?? []
    if (name === undefined) {
      throw new UserError(
        `item ${index + 1} is neither NAME=value nor NAME. For a value of several lines, put it in env and list only its NAME.`
      )
    }
    const found = given ?? (Object.hasOwn(env, name) ? env[name] : undefined)
    if (found !== undefined) values.set(name, found)
  }
  return values
}

export const objectName: Parser<ObjectName> = (value) => {
  const name = parseObjectName(value)
  if (name) return name
  throw new UserError(`"${value}" is not Kind/name, such as Deployment/web.`)
}

/** Unlike in a list, every line counts as it stands. */
export const lines: Parser<string[]> = (value) => (value.trim() === '' ? [] : splitLines(value.replace(/[\r\n]+$/, '')))

export const allOrNames: Parser<boolean | ObjectName[]> = (value, env) => {
  if (/^(true|false)$/i.test(value)) return flag(value, env)
  return list(value.replaceAll(',', '\n'), env).map((item) => {
    const name = parseObjectName(item)
    if (name) return name
    throw new UserError(`"${item}" is neither true, false nor Kind/name.`)
  })
}

const dnsLabel = '[a-z0-9]([a-z0-9-]*[a-z0-9])?'

export const releaseName = matching(
  new RegExp(`^(?=.{1,53}$)${dnsLabel}(\\.${dnsLabel})*$`),
  'Use up to 53 lower-case letters, digits, "-" and ".", with a letter or digit at each end.'
)

export const namespaceName = matching(
  new RegExp(`^(?=.{1,63}$)${dnsLabel}$`),
  'Use up to 63 lower-case letters, digits and "-", with a letter or digit at each end.'
)

/** As people copy it from a wildcard certificate or a zone file, too. */
export const domainName: Parser<string> = (value, env) =>
  matching(
    new RegExp(`^(?=.{1,189}$)${dnsLabel}(\\.${dnsLabel})*$`),
    'Give only the domain, such as preview.example.com.'
  )(value.toLowerCase().replace(/^\*?\.|\.$/g, ''), env)
