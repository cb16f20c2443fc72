import { displayName } from '../model/identity.ts'
import type { RunReport } from '../model/run-report.ts'
import { count, shorten } from '../model/wording.ts'
import {
  changeHighlights,
  holdHighlights,
  servingHighlights,
  shipmentHighlights,
  uncheckedNote,
  type Highlight,
  type Markup
} from './highlights.ts'
import {
  adaptationList,
  block,
  causeBlocks,
  changeTable,
  checkTable,
  diffBlocks,
  driftTable,
  evidenceBlocks,
  most,
  problemList,
  pullRequestList,
  someRows,
  stepTable,
  surpriseTable
} from './markdown-blocks.ts'
import { code, fenced, folded, link, prose, unlinked } from './markdown-text.ts'
import {
  changeRows,
  factsOf,
  historyTable,
  releaseCells,
  tally,
  unchangedIn,
  verdictOf,
  type Outcome
} from './overview.ts'

export interface Page {
  /** In bytes. */
  limit: number
  withLogs: boolean
  runUrl?: string
}

/** A comment holds 65,536 characters. */
export const commentLimit = 62_000

const outcomeIcons: Record<Outcome, string> = {
  good: '✅',
  bad: '❌',
  plan: '📋',
  paused: '⏸️',
  held: '🛑',
  removed: '🧹',
  asleep: '💤',
  neutral: 'ℹ️'
}

const markup: Markup = { text: prose, title: unlinked, code, link }

/** `shop` in `production`. */
export function releaseMarkdown(name: string, destination: string | undefined): string {
  return [name, destination].flatMap((text) => (text ? code(shorten(text, 200)) : [])).join(' in ')
}

function firstLine(icon: string, words: string, release: string, facts: string[], commit: string | undefined): string {
  return `${icon} **${words}** ${[release, ...facts, commit && prose(commit.slice(0, 7))].filter(Boolean).join(' · ')}`
}

/** `release` is from releaseMarkdown. */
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

/** Two spaces end a line. */
function highlightLines(highlights: Highlight[]): string[] {
  const lines = highlights.map(({ icon, label, text }) => `${icon} **${label}:** ${text}`)
  return lines.length > 0 ? [lines.join('  \n')] : []
}

const foldedIfAny = (summary: string, blocks: string[], isOpen = false): string[] =>
  blocks.length > 0 ? [folded(summary, blocks.join('\n\n'), isOpen)] : []

/** What matters most, in about five lines. */
function openingBlocks(report: RunReport): string[] {
  const { url, succeeded, failures, releases = [] } = report
  const { header, rows } = releaseCells(releases)
  const first = [...holdHighlights(report, markup), ...servingHighlights(report, markup)]
  const remarks = report.remarks.map((remark) => prose(shorten(remark, 1500)))
  if (succeeded)
    return [
      ...highlightLines([
        ...(url ? [{ icon: '🔗', label: 'Address', text: link(prose(url), url) }] : []),
        ...first,
        ...changeHighlights(report, markup)
      ]),
      ...someRows(
        header,
        rows.map((row) => row.map(prose)),
        most.releases
      ),
      ...problemList(report.problems, ''),
      ...remarks
    ]
  return [
    ...problemList(report.problems, ''),
    ...failures.flatMap(causeBlocks),
    ...driftTable(report),
    ...(remarks.length > 0 ? [remarks.join(' ')] : []),
    ...highlightLines([...first, ...shipmentHighlights(report, markup)])
  ]
}

/** In order of importance, which is also the order in which they are kept when space runs out. */
function blocksOf(report: RunReport, { withLogs }: Page): string[] {
  const { notes, release, drift, failures, comparison, checks = [], history = [], asides = [] } = report
  const historyRows = history.map((row) => historyTable.cells(row).map(prose))
  const rows = changeRows(report)
  const totals = tally(report)
  const passed = checks.filter((check) => check.passed).length
  const unchanged = unchangedIn(report)
    .filter(({ isHeldBack }) => !isHeldBack)
    .map((one) => displayName(one, release))
  return [
    ...openingBlocks(report),
    ...problemList(report.warnings, '⚠️ '),
    ...uncheckedNote(report),
    ...failures.flatMap((failure) => evidenceBlocks(failure, withLogs, failures.length === 1)),
    ...surpriseTable(rows, report),
    ...(drift && totals ? [`**${totals}**`] : []),
    ...foldedIfAny('Notes', notes ? [fenced(shorten(notes, most.block))] : [], true),
    ...foldedIfAny(`<b>${totals}</b>`, changeTable(rows, report, most.rows)),
    ...foldedIfAny('The steps', stepTable(report), !report.succeeded),
    ...foldedIfAny(`${passed} of ${count(checks.length, 'check')} passed`, checkTable(report)),
    ...pullRequestList('', comparison?.added),
    ...pullRequestList('Taken back: ', comparison?.removed),
    ...adaptationList(report),
    ...foldedIfAny(
      'Further remarks',
      asides.map((aside) => prose(shorten(aside, 1500)))
    ),
    ...foldedIfAny(count(history.length, 'revision'), someRows(historyTable.header, historyRows, Infinity)),
    ...foldedIfAny(
      count(unchanged.length, report.command === 'status' ? 'object' : 'unchanged object'),
      unchanged.length > 0 ? [block(unchanged)] : []
    )
  ]
}

/** The comment and the job summary. Whole blocks are dropped to fit, so the verdict and the markup always survive. */
export function reportMarkdown(report: RunReport, page: Page): string {
  const { outcome, words } = verdictOf(report)
  const { release, planDigest, failures } = report
  // Beside the latest revision's number, the commit of the one that serves would mislead.
  const commit = report.attempt ? undefined : (report.failedCommit ?? report.commit)
  const hidesLogs = !page.withLogs && failures.some(({ explanations }) => explanations.some(({ logs }) => logs))
  const footer = [
    release.namespace && !['sweep', 'list'].includes(report.command) && `Namespace ${code(release.namespace)}`,
    planDigest && `plan ${code(planDigest)}`,
    page.runUrl && link(hidesLogs ? 'the run has the log lines' : 'view the run', page.runUrl)
  ].filter(Boolean)
  let room = page.limit - 2000
  let isCut = false
  const fitting = (blocks: string[]): string[] =>
    blocks.filter((text) => {
      const size = Buffer.byteLength(text) + 2
      const fits = size <= room
      if (fits) room -= size
      else isCut = true
      return fits
    })
  const blocks = fitting(blocksOf(report, page))
  const diffs = fitting(diffBlocks(report))
  const kept = [
    firstLine(outcomeIcons[outcome], words, releaseMarkdown(release.name, report.destination), factsOf(report), commit),
    ...blocks,
    ...foldedIfAny(count(diffs.length, 'diff'), diffs)
  ]
  if (isCut) kept.push("_Some of this did not fit. The run's log has all of it._")
  return [...kept, ...(footer.length > 0 ? [`<sub>${footer.join(' · ')}</sub>`] : [])].join('\n\n')
}
