import { formatPlace, type Problem } from '../model/problem.ts'
import { listSome } from '../model/wording.ts'

/** Up to this many objects each get their own line, with their own place. */
export const mostNamed = 3

/** The API server names the object too, as in `configmaps "web"`. */
const serverName = (subject: string): RegExp =>
  new RegExp(` [\\w.-]+ "${RegExp.escape(subject.slice(subject.indexOf('/') + 1))}"`)

/** One Role lacks a verb for many kinds at once. */
const deniedResource = /(?<= cannot \w+ )resource "([\w./-]+)" in API group "([\w.-]*)"/

/** The same for problems that differ only in their object, or in their place. */
const causeOf = ({ message, subject }: Problem): string =>
  subject ? message.replace(subject, '').replace(serverName(subject), '').replace(deniedResource, '') : message

const repeatsIn = (problems: Problem[]): Problem[][] =>
  [...Map.groupBy(problems, causeOf).values()].filter(({ length }) => length > mostNamed)

const someOf = (group: Problem[]): string =>
  listSome([...new Set(group.flatMap(({ subject, place }) => subject ?? (place ? formatPlace(place) : [])))], mostNamed)

function merge(group: Problem[]): Problem {
  const { message, place, subject } = group[0] as Problem
  if (!subject) return { message: place ? `${message} The same is at ${someOf(group.slice(1))}.` : message, place }
  const denied = new Set(group.map((one) => deniedResource.exec(one.message)?.slice(1).filter(Boolean).join('.')))
  const general = message.replace(serverName(subject), ' each').replace(subject, () => someOf(group))
  return { message: denied.size > 1 ? general.replace(deniedResource, [...denied].sort().join(', ')) : general, place }
}

/** A problem that many objects have becomes one, at the place of the first, which names a few and counts the rest. */
export function mergeRepeats(problems: Problem[]): Problem[] {
  const groupOf = new Map(repeatsIn(problems).flatMap((group) => group.map((one) => [one, group] as const)))
  return problems.flatMap((problem) => {
    const group = groupOf.get(problem)
    return !group ? problem : problem === group[0] ? merge(group) : []
  })
}

/** Every object and place behind each merged problem. */
export const listRepeats = (problems: Problem[]): { title: string; lines: string[] }[] =>
  repeatsIn(problems).map((group) => ({
    title: `All of ${someOf(group)}`,
    lines: group.map(({ place, subject }) => `  ${[place && formatPlace(place), subject].filter(Boolean).join(': ')}`)
  }))
