import type { CheckSummary } from '../model/check.ts'
import { displayName } from '../model/identity.ts'
import { formatPlace, type Failure, type Problem } from '../model/problem.ts'
import type { Progress } from '../model/progress.ts'
import type { Command, RunReport } from '../model/run-report.ts'
import { splitLines } from '../model/wording.ts'
import { holdHighlights, servingHighlights, shipmentHighlights, uncheckedNote, type Markup } from './highlights.ts'
import {
  changeRows,
  checkTally,
  driftSentence,
  factsOf,
  historyTable,
  releaseCells,
  stepHeader,
  tally,
  verdictOf,
  type Outcome,
  type Row
} from './overview.ts'
import { mergeRepeats, mostNamed } from './repeats.ts'

export type Colour = 'red' | 'green' | 'yellow' | 'cyan' | 'dim' | 'bold'

export type Paint = (colour: Colour, text: string) => string

const noPaint: Paint = (_colour, text) => text

const marks: Record<Outcome, [string, Colour]> = {
  good: ['✓', 'green'],
  bad: ['✗', 'red'],
  plan: ['≡', 'cyan'],
  paused: ['‖', 'yellow'],
  held: ['‖', 'red'],
  removed: ['✓', 'green'],
  asleep: ['✓', 'green'],
  neutral: ['•', 'bold']
}

const plain: Markup = {
  text: String,
  title: String,
  code: String,
  link: (label, url) => (label.startsWith('#') ? label : `${label} (${url})`)
}

const indent = (text: string, spaces: number): string[] => splitLines(text).map((line) => ' '.repeat(spaces) + line)

export function problemText({ message, place }: Problem): string {
  return place ? `${formatPlace(place)}: ${message}` : message
}

function failureLines({ headline, place, explanations, events, nextCommand }: Failure, paint: Paint): string[] {
  return [
    paint('red', `✗ ${headline}`) + (place ? ` (${formatPlace(place)})` : ''),
    ...explanations.flatMap(({ text, logs, answer }) => [
      ...indent(text, 2),
      ...(answer ? indent(answer, 4) : []),
      ...(logs ? ['  Last log lines:', ...logs.flatMap((line) => indent(line, 4))] : [])
    ]),
    ...(events.length > 0 ? ['  Warning events:', ...events.flatMap((event) => indent(event, 4))] : []),
    `  Investigate with: ${nextCommand}`
  ]
}

function checkLine({ name, passed, summary }: CheckSummary, paint: Paint): string {
  return `${passed ? paint('green', '✓') : paint('red', '✗')} Check ${splitLines(`${name}: ${summary}`).join(' ')}`
}

function columns(header: string[], cells: string[][]): string[] {
  if (cells.length === 0) return []
  const rows = [
    header.map((title) => title.toUpperCase()),
    ...cells.map((row) => row.map((cell) => splitLines(cell).join(' ')))
  ]
  const widths = header.map((_title, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0))
  const pad = (cell: string, column: number): string => cell.padEnd(widths[column] ?? 0)
  return rows.map((row) => row.map(pad).join('  ').trimEnd())
}

function stepLines({ rollout }: RunReport): string[] {
  if (!rollout) return []
  return columns(
    stepHeader(rollout.strategy),
    rollout.steps.map((step) => [step.name, step.share || '-', checkTally(step) || '-', step.state])
  )
}

function rowLines({ word, effect, resource }: Row, report: RunReport, paint: Paint): string[] {
  const colour = ['undeleted', 'delete', 'replace'].includes(effect) ? 'red' : effect === 'create' ? 'green' : 'yellow'
  const details = resource.details.length > 0 ? ` (${resource.details.join('; ')})` : ''
  const diff = report.dryRun && resource.diff ? splitLines(resource.diff) : []
  return [
    `${paint(colour, word.padEnd(9))} ${displayName(resource, report.release)}${details}`,
    ...diff.map((line) => `    ${paint(line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'dim', line)}`)
  ]
}

/** The closing report. Changes that were logged as they happened are not repeated. */
export function reportLines(report: RunReport, paint: Paint = noPaint): string[] {
  const { release, dryRun, history = [], releases = [], adaptations = [], url, notes, planDigest, command } = report
  const { outcome, words } = verdictOf(report)
  const [mark, colour] = marks[outcome]
  const subjects: Partial<Record<Command, string>> = { sweep: 'previews', list: '' }
  const subject = subjects[command] ?? release.name + (release.namespace && ` in ${release.namespace}`)
  const totals = tally(report)
  const listed = releaseCells(releases)
  const highlights = [holdHighlights, servingHighlights, shipmentHighlights].flatMap((of) => of(report, plain))
  // Each is also an error or a warning, and those are merged.
  const listsUndeleted = report.resources.filter(({ state }) => state === 'undeleted').length <= mostNamed
  return [
    ...(adaptations.length > 0 ? ['Adapted for the preview:', ...adaptations.flatMap((one) => indent(one, 2))] : []),
    ...changeRows(report)
      .filter(({ effect }) => dryRun || effect === 'keep' || (effect === 'undeleted' && listsUndeleted))
      .flatMap((row) => rowLines(row, report, paint)),
    ...columns(historyTable.header, history.map(historyTable.cells)),
    ...columns(listed.header, listed.rows),
    ...(report.drift ?? []).map((one) => `${paint('red', '✗')} ${driftSentence(one, report)}`),
    ...stepLines(report),
    // A check that failed is among the failures, with its cause.
    ...(report.checks ?? [])
      .filter(({ passed }) => passed || report.failures.length === 0)
      .map((check) => checkLine(check, paint)),
    ...mergeRepeats(report.problems).flatMap((problem) =>
      splitLines(problemText(problem)).map((line, index) =>
        index === 0 ? `${paint('red', '✗')} ${line}` : `  ${line}`
      )
    ),
    ...report.failures.flatMap((failure) => failureLines(failure, paint)),
    ...highlights.map(({ label, text }) => `${paint('bold', `${label}:`)} ${text}`),
    ...uncheckedNote(report),
    ...(report.asides ?? []),
    ...report.remarks,
    `${paint(colour, `${mark} ${words}`)}: ${[subject, ...factsOf(report)].filter(Boolean).join(', ')}${totals && ` (${totals})`}`,
    ...(report.destination ? [`  on ${report.destination}`] : []),
    ...(url && report.succeeded ? [`  ${url}`] : []),
    ...(planDigest ? [`  plan-digest: ${planDigest}`] : []),
    ...(notes ? ['', ...splitLines(notes)] : [])
  ]
}

/** Undefined for events that are not meant for people. */
export function progressText(progress: Progress, paint: Paint = noPaint): string | undefined {
  switch (progress.type) {
    case 'phase':
      return paint('bold', progress.text)
    case 'note':
    case 'notice':
      return progress.text
    case 'debug':
      return paint('dim', `debug: ${progress.text}`)
    case 'warning':
      return `${paint('yellow', 'Warning:')} ${problemText(progress.problem)}`
    case 'changed':
      return `  ${progress.change.padEnd(9)} ${progress.subject}${progress.text ? ` (${progress.text})` : ''}`
    case 'waiting':
      return `  ${'waiting'.padEnd(9)} ${progress.subject}: ${progress.text}`
    case 'settled':
      return `  ${paint(progress.isReady ? 'green' : 'red', (progress.isReady ? 'ready' : 'failed').padEnd(9))} ${progress.subject}: ${progress.text}`
    case 'log':
      return `  ${paint('dim', `${progress.subject} |`)} ${progress.text}`
    default:
      return undefined
  }
}
