import type { Problem } from '../model/problem.ts'
import { listSome } from '../model/wording.ts'

/** Up to this many objects each get their own line, with their own place. */
const mostNamed = 3

/** The API server names the object too, as in `configmaps "web"`. */
const serverName = (subject: string): RegExp =>
  new RegExp(`( [\\w.-]+) "${RegExp.escape(subject.slice(subject.indexOf('/') + 1))}"`)

/** The same for problems that differ only in their object. */
const causeOf = ({ message, subject }: Problem): string | undefined =>
  subject && message.replace(subject, '').replace(serverName(subject), '')

/** A problem that many objects have becomes one, at the place of the first, which names a few and counts the rest. */
export function mergeRepeats(problems: Problem[]): Problem[] {
  const groups = Map.groupBy(problems, (problem) => causeOf(problem) ?? problem)
  return problems.flatMap((problem) => {
    const { message, place, subject = '' } = problem
    const group = groups.get(causeOf(problem) ?? problem) ?? []
    if (group.length <= mostNamed) return problem
    if (problem !== group[0]) return []
    const subjects = [...new Set(group.flatMap((one) => one.subject ?? []))]
    return {
      message: message.replace(serverName(subject), '$1').replace(subject, () => listSome(subjects, mostNamed)),
      place
    }
  })
}
