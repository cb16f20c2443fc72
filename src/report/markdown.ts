import { displayName } from '../model/identity.ts'
import { formatPlace, type Failure, type Problem } from '../model/problem.ts'
import type { StepSummary } from '../model/rollout.ts'
import type { ResourceResult, RunReport } from '../model/run-report.ts'
import { count, shorten } from '../model/wording.ts'
import { code, fenced, folded, htmlCode, link, prose, table } from './markdown-text.ts'
import {
  changeRows,
  checkTally,
  factsOf,
  historyTable,
  releaseTable,
  stepHeader,
  tally,
  unchangedIn,
  verdictOf,
  type Effect,
  type Outcome,
  type Row
} from './overview.ts'
import { mergeRepeats } from './repeats.ts'

export interface Page {
  /** In bytes. */
  limit: number
  withLogs: boolean
  runUrl?: string
}

const outcomeIcons: Record<Outcome, string> = {
  good: '✅',
  bad: '❌',
  plan: '📋',
  paused: '⏸️',
  removed: '🧹',
  asleep: '💤',
  neutral: 'ℹ️'
}

const icons: Record<Effect, string> = {
  undeleted: '❌',
  delete: '🔴',
  replace: '🟠',
  restart: '🔄',
  run: '▶️',
  create: '🟢',
  update: '🔵',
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

const most = { visibleRows: 15, rows: 200, releases: 2000, problems: 30, block: 12_000 }

function firstLine(icon: string, words: string, release: string, facts: string[], commit: string | undefined): string {
  return `${icon} **${words}** ${[release && code(release), ...facts, commit && prose(commit.slice(0, 7))].filter(Boolean).join(' · ')}`
}

export function runningMarkdown(
  words: string,
  release: string,
  revision: number,
  commit: string | undefined,
  runUrl: string | undefined
): string {
  return [firstLine('⏳', words, release, [`revision ${revision}`], commit), runUrl && link('Follow the run', runUrl)]
    .filter(Boolean)
    .join('\n\n')
}

function problemList(all: Problem[], mark: string): string[] {
  const problems = mergeRepeats(all)
  const lines = problems
    .slice(0, most.problems)
    .map(
      ({ message, place }) => `- ${mark}${place ? `${code(formatPlace(place))} ` : ''}${prose(shorten(message, 1500))}`
    )
  if (problems.length > most.problems) lines.push(`- and ${problems.length - most.problems} more, in the run's log`)
  return lines.length > 0 ? [lines.join('\n')] : []
}

/** Causes are prose, so that a long one wraps instead of scrolling out of sight. */
function failureBlocks({ headline, place, explanations, events, nextCommand }: Failure, withLogs: boolean): string[] {
  const block = (lines: string[]): string => fenced(shorten(lines.join('\n'), most.block))
  return [
    `#### ${prose(headline)}${place ? ` · ${code(formatPlace(place))}` : ''}`,
    ...explanations.flatMap(({ text, logs, answer }) => [
      prose(shorten(text, 1500)),
      ...(answer ? [block([answer])] : []),
      ...(logs && withLogs ? [block(logs)] : [])
    ]),
    ...(events.length > 0 ? [folded(count(events.length, 'warning event'), block(events))] : []),
    `Investigate with: ${code(nextCommand)}`
  ]
}

function changeTable(rows: Row[], report: RunReport): string[] {
  const cells = rows.slice(0, most.rows).map(({ effect, word, resource }) => {
    const state = ['failed', 'pending', 'terminating'].includes(resource.state) ? [`**${resource.state}**`] : []
    const details = resource.details.map((detail) => prose(shorten(detail, 300)))
    return [
      `${icons[effect]}&nbsp;${word}`,
      code(displayName(resource, report.release)),
      [...state, ...details].join('; ')
    ]
  })
  const columns = cells.some(([, , details]) => details) ? 3 : 2
  const cut = (row: string[]): string[] => row.slice(0, columns)
  const tableOf = (part: string[][]): string => table(cut(['Change', 'Object', 'Note']), part.map(cut))
  const isPlainTeardown = report.status === 'uninstalled' && columns === 2
  const [visible, rest] = isPlainTeardown
    ? [[], cells]
    : [cells.slice(0, most.visibleRows), cells.slice(most.visibleRows)]
  const summary = count(rows.length - visible.length, isPlainTeardown ? 'object' : 'more change')
  const unlisted = rows.length > most.rows ? `\n\nThe run's log lists the other ${rows.length - most.rows}.` : ''
  return [
    ...(visible.length > 0 ? [tableOf(visible)] : []),
    ...(rest.length > 0 ? [folded(summary, tableOf(rest) + unlisted)] : [])
  ]
}

/** The first rows of a table that may be long. */
function someRows(header: string[], rows: string[][], limit: number): string[] {
  const unlisted = rows.length > limit ? [`The run's log lists the other ${rows.length - limit}.`] : []
  return rows.length > 0 ? [table(header, rows.slice(0, limit)), ...unlisted] : []
}

function driftTable({ drift = [], release }: RunReport): string[] {
  const rows = drift.map((one) => [
    code(displayName(one, release)),
    one.field ? code(one.field) : '',
    ...[one.expected, one.found].map((value) => (value.startsWith('(') ? prose(value) : code(value))),
    one.manager ? code(one.manager) : ''
  ])
  return someRows(['Object', 'Field', 'Deployed', 'Now', 'Changed by'], rows, most.rows)
}

function stepTable({ rollout }: RunReport): string[] {
  if (!rollout) return []
  const rows = rollout.steps.map((step) => [
    code(step.name),
    prose(shorten(step.share, 300)),
    prose(shorten(checkTally(step), 300)),
    `${stepIcons[step.state]}&nbsp;${step.state}`
  ])
  return [table(stepHeader(rollout.strategy), rows)]
}

function checkTable({ checks = [] }: RunReport): string[] {
  const rows = checks
    .toSorted((a, b) => Number(a.passed) - Number(b.passed))
    .map(({ name, passed, summary }) => [passed ? '✅' : '❌', code(shorten(name, 200)), prose(shorten(summary, 300))])
  return someRows(['', 'Check', 'Result'], rows, most.problems)
}

function adaptationList({ adaptations = [] }: RunReport): string[] {
  const list = adaptations.map((change) => `- ${prose(shorten(change, 1000))}`).join('\n')
  return list ? [folded(`Adapted for the preview in ${count(adaptations.length, 'way')}`, list)] : []
}

/** In order of importance, which is also the order in which they are kept when space runs out. */
function blocksOf(report: RunReport, { withLogs }: Page): string[] {
  const { url, notes, release, drift, history = [], releases = [] } = report
  const historyRows = history.map((row) => historyTable.cells(row).map(prose))
  const releaseRows = releases.map((row) => releaseTable.cells(row).map(prose))
  const rows = changeRows(report)
  const diffBlock = ({ diff, ...id }: ResourceResult): string | [] =>
    diff ? folded(`Diff of ${htmlCode(displayName(id, release))}`, fenced(shorten(diff, most.block), 'diff')) : []
  const totals = tally(report)
  const unchanged = unchangedIn(report)
    .filter(({ isHeldBack }) => !isHeldBack)
    .map((one) => displayName(one, release))
  return [
    ...(url && report.succeeded ? [`🔗 ${link(prose(url), url)}`] : []),
    ...problemList(report.problems, ''),
    ...report.failures.flatMap((failure) => failureBlocks(failure, withLogs)),
    ...stepTable(report),
    ...driftTable(report),
    ...someRows(releaseTable.header, releaseRows, most.releases),
    ...report.remarks.map((remark) => prose(shorten(remark, 1500))),
    ...problemList(report.warnings, '⚠️ '),
    ...adaptationList(report),
    ...checkTable(report),
    ...someRows(historyTable.header, historyRows, Infinity),
    ...(rows.length > 0 || (drift && totals) ? [`**${totals}**`] : []),
    ...changeTable(rows, report),
    ...(notes ? [folded('Notes', fenced(shorten(notes, most.block)), true)] : []),
    ...rows.flatMap(({ resource }) => diffBlock(resource)),
    ...(unchanged.length > 0
      ? [folded(count(unchanged.length, 'unchanged object'), fenced(shorten(unchanged.join('\n'), most.block)))]
      : [])
  ]
}

/** The comment and the job summary. Whole blocks are dropped to fit, so the verdict and the markup always survive. */
export function reportMarkdown(report: RunReport, page: Page): string {
  const { outcome, words } = verdictOf(report)
  const { release, planDigest, failures } = report
  const commit = report.failedCommit ?? report.commit
  const hidesLogs = !page.withLogs && failures.some(({ explanations }) => explanations.some(({ logs }) => logs))
  const footer = [
    release.namespace && !['sweep', 'list'].includes(report.command) && `Namespace ${code(release.namespace)}`,
    planDigest && `plan ${code(planDigest)}`,
    page.runUrl && link(hidesLogs ? 'the run has the log lines' : 'view the run', page.runUrl)
  ].filter(Boolean)
  const kept = [firstLine(outcomeIcons[outcome], words, release.name, factsOf(report), commit)]
  let room = page.limit - 2000
  let isCut = false
  for (const block of blocksOf(report, page)) {
    const size = Buffer.byteLength(block) + 2
    if (size > room) isCut = true
    else {
      kept.push(block)
      room -= size
    }
  }
  if (isCut) kept.push("_Some of this did not fit. The run's log has all of it._")
  return [...kept, ...(footer.length > 0 ? [`<sub>${footer.join(' · ')}</sub>`] : [])].join('\n\n')
}
