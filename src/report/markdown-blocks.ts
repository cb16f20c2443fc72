import type { CommitRange } from '../model/comparison.ts'
import { displayName } from '../model/identity.ts'
import { formatPlace, type Failure, type Problem } from '../model/problem.ts'
import type { StepSummary } from '../model/rollout.ts'
import type { RunReport } from '../model/run-report.ts'
import { count, shorten } from '../model/wording.ts'
import { countOf, shortImage } from './highlights.ts'
import { code, fenced, folded, htmlCode, link, prose, table, unlinked } from './markdown-text.ts'
import { changeRows, checkTally, stepHeader, type Effect, type Row } from './overview.ts'
import { mergeRepeats } from './repeats.ts'

// The lists and tables of a report. markdown.ts puts them in order.

const icons: Record<Effect, string> = {
  undeleted: '❌',
  delete: '🔴',
  replace: '🟠',
  restart: '🔄',
  'may restart': '🔄',
  run: '▶️',
  create: '🟢',
  update: '🔵',
  'may update': '🔵',
  keep: '📌'
}

const stepIcons: Record<StepSummary['state'], string> = {
  planned: '📋',
  passed: '✅',
  'only crashes watched': '☑️',
  approved: '✅',
  failed: '❌',
  paused: '⏸️',
  skipped: '➖',
  'not reached': '➖'
}

export const most = { visibleRows: 15, rows: 200, releases: 2000, problems: 30, block: 12_000 }

export function problemList(all: Problem[], mark: string): string[] {
  const problems = mergeRepeats(all)
  const lines = problems
    .slice(0, most.problems)
    .map(
      ({ message, place }) => `- ${mark}${place ? `${code(formatPlace(place))} ` : ''}${prose(shorten(message, 1500))}`
    )
  if (problems.length > most.problems) lines.push(`- and ${problems.length - most.problems} more, in the run's log`)
  return lines.length > 0 ? [lines.join('\n')] : []
}

export const block = (lines: string[]): string => fenced(shorten(lines.join('\n'), most.block))

/** Causes are prose, so that a long one wraps instead of scrolling out of sight. */
export function causeBlocks({ headline, place, explanations }: Failure): string[] {
  return [
    `#### ${prose(headline)}${place ? ` · ${code(formatPlace(place))}` : ''}`,
    ...explanations.flatMap(({ text, answer }) => [prose(shorten(text, 1500)), ...(answer ? [block([answer])] : [])])
  ]
}

export function evidenceBlocks(
  { headline, explanations, events, nextCommand }: Failure,
  withLogs: boolean,
  isOnly: boolean
): string[] {
  const of = isOnly ? '' : ` · ${htmlCode(shorten(headline, 100))}`
  return [
    ...explanations.flatMap(({ logs }) => (logs && withLogs ? folded(`Last log lines${of}`, block(logs), true) : [])),
    ...(events.length > 0 ? [folded(count(events.length, 'warning event') + of, block(events))] : []),
    `Investigate with: ${code(nextCommand)}`
  ]
}

export function changeTable(rows: Row[], report: RunReport, limit: number): string[] {
  const cells = rows.map(({ effect, word, resource }) => {
    const state = ['failed', 'pending', 'terminating'].includes(resource.state) ? [`**${resource.state}**`] : []
    const details = resource.details.map((detail) => prose(shorten(shortImage(detail), 500)))
    return [
      `${icons[effect]}&nbsp;${word.replaceAll(' ', '&nbsp;')}`,
      code(displayName(resource, report.release)),
      [...state, ...details].join('; ')
    ]
  })
  const columns = cells.some(([, , details]) => details) ? 3 : 2
  const cut = (row: string[]): string[] => row.slice(0, columns)
  return someRows(cut(['Change', 'Object', 'Note']), cells.map(cut), limit)
}

/** What the manifests do not lead one to expect stays in sight. */
export function surpriseTable(rows: Row[], report: RunReport): string[] {
  const surprising = rows.flatMap((row) => {
    const { details, surprises = [] } = row.resource
    const shown = row.effect === 'keep' || row.effect === 'undeleted' ? details : surprises
    return shown.length > 0 ? { ...row, resource: { ...row.resource, details: shown } } : []
  })
  return changeTable(surprising, report, most.visibleRows)
}

export function pullRequestList(lead: string, range: CommitRange | undefined): string[] {
  if (!range?.pullRequests.length) return []
  const items = range.pullRequests.map(
    ({ number, title, author, url }) => `- ${link(`#${number}`, url)} ${unlinked(title)}, by ${unlinked(author)}`
  )
  return [folded(lead + countOf(range), items.reverse().join('\n'))]
}

/** The first rows of a table that may be long. */
export function someRows(header: string[], rows: string[][], limit: number): string[] {
  const unlisted = rows.length > limit ? [`The run's log lists the other ${rows.length - limit}.`] : []
  return rows.length > 0 ? [table(header, rows.slice(0, limit)), ...unlisted] : []
}

export function driftTable({ drift = [], release }: RunReport): string[] {
  const rows = drift.map((one) => [
    code(displayName(one, release)),
    one.field ? code(one.field) : '',
    ...[one.expected, one.found].map((value) => (value.startsWith('(') ? prose(value) : code(value))),
    one.manager ? code(one.manager) : ''
  ])
  return someRows(['Object', 'Field', 'Deployed', 'Now', 'Changed by'], rows, most.rows)
}

export function stepTable({ rollout }: RunReport): string[] {
  if (!rollout) return []
  const rows = rollout.steps.map((step) => [
    code(step.name),
    prose(shorten(step.share, 300)),
    prose(shorten(checkTally(step), 300)),
    `${stepIcons[step.state]}&nbsp;${step.state}`
  ])
  return [table(stepHeader(rollout.strategy), rows)]
}

export function checkTable({ checks = [] }: RunReport): string[] {
  const rows = checks
    .toSorted((a, b) => Number(a.passed) - Number(b.passed))
    .map(({ name, passed, summary }) => [passed ? '✅' : '❌', code(shorten(name, 200)), prose(shorten(summary, 300))])
  return someRows(['', 'Check', 'Result'], rows, most.problems)
}

export function adaptationList({ adaptations = [] }: RunReport): string[] {
  const list = adaptations.map((change) => `- ${prose(shorten(change, 1000))}`).join('\n')
  return list ? [folded(`Adapted for the preview in ${count(adaptations.length, 'way')}`, list)] : []
}

export function diffBlocks(report: RunReport): string[] {
  return changeRows(report).flatMap(({ resource: { diff, ...id } }) =>
    diff ? `${code(displayName(id, report.release))}\n\n${fenced(shorten(diff, most.block), 'diff')}` : []
  )
}
