import type { Failure, Problem } from '../model/problem.ts'
import type { RunReport } from '../model/run-report.ts'
import { asOneLine, asSentence, shorten } from '../model/wording.ts'
import { driftSentence, verdictOf } from './overview.ts'
import { mergeRepeats } from './repeats.ts'
import { problemText } from './text.ts'

const longest = 1000

const describeFailure = ({ headline, explanations }: Failure): Problem => ({
  message: [asSentence(headline), ...explanations.slice(0, 2).map(({ text }) => text)].join(' ')
})

/** A chat that does not know Markdown takes `<!channel>` for a mention, in a code block too. */
export const withoutChatMentions = (text: string): string => text.replace(/<(?=[!@#])/g, '$&\u200b')

/** The `@` before a digest is no mention. */
const withoutMentions = (text: string): string => withoutChatMentions(text).replace(/(?<!\w)@(?=\S)/g, '$&\u200b')

/** What went wrong, the most telling first. A run that failed has at least one. */
export function errorsOf(report: RunReport, describe: (failure: Failure) => Problem): Problem[] {
  const errors = [
    ...report.failures.map(describe),
    ...mergeRepeats(report.problems),
    ...(report.drift ?? []).map((one) => ({ message: driftSentence(one, report) }))
  ]
  return report.succeeded || errors.length > 0 ? errors : [{ message: verdictOf(report).words }]
}

/** Why a run failed, in one line. It has no log lines and no answer of a check, which may hold users' data. */
export function causeOf(report: RunReport): string | undefined {
  if (report.succeeded) return undefined
  const [first = '', ...others] = errorsOf(report, describeFailure).map(problemText)
  return withoutMentions(shorten(asOneLine(first), longest)) + (others.length > 0 ? ` (and ${others.length} more)` : '')
}
