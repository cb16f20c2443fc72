import { withoutHashSuffix } from '../changes/generated-names.ts'
import { onlyReads } from '../changes/predicted-change.ts'
import { describeHold } from '../history/holds.ts'
import type { CommitRange } from '../model/comparison.ts'
import { displayName } from '../model/identity.ts'
import { splitImage } from '../model/image.ts'
import { isKind, isWorkload, Kind } from '../model/kinds.ts'
import type { ImageChange, RevisionFacts, RunReport } from '../model/run-report.ts'
import { count, formatTime, listSome, shorten } from '../model/wording.ts'
import { changeRows, checkTally, type Effect, type Row } from './overview.ts'

// The few lines under the verdict, for a reader with ten seconds. The rest of a report has each in full.

/** How a piece of a line is written: as Markdown, or as it is. */
export interface Markup {
  text: (text: string) => string
  /** A title that anyone may have chosen. */
  title: (text: string) => string
  code: (text: string) => string
  link: (label: string, url: string) => string
}

export interface Highlight {
  icon: string
  label: string
  text: string
}

const most = { names: 6, images: 6, pullRequests: 3, title: 60, lines: 4 }

const line = (icon: string, label: string, text: string | undefined): Highlight[] =>
  text ? [{ icon, label, text }] : []

/** A commit's hash as a tag, and a digest, are known by their first characters. */
export const shortImage = (image: string): string => image.replace(/([\da-f]{12})[\da-f]{20,}/g, '$1')

export function describeImageChange({ from, to }: ImageChange): string {
  if (!from) return shortImage(to)
  const { repository, version } = splitImage(to)
  const isSameRepository = version !== '' && splitImage(from).repository === repository
  const old = isSameRepository && splitImage(from).version === '' ? `${from}:latest` : from
  return shortImage(`${old} → ${isSameRepository ? version.replace(/^:/, '') : to}`)
}

export function holdHighlights({ holds = [], status, succeeded }: RunReport, { text }: Markup): Highlight[] {
  // The refusal has said it.
  if (status === 'held' && !succeeded) return []
  return holds.flatMap((hold) => line('🛑', 'Held', text(describeHold(hold))))
}

/** `3 pull requests and 1 commit without one`. */
export function countOf({ commits, pullRequests, directCommits, hasUnaskedCommits, isCut }: CommitRange): string {
  if (pullRequests.length === 0)
    return count(commits, 'commit') + (isCut ? ' (the list of pull requests is cut)' : ' with no pull request')
  if (isCut)
    return `at least ${count(pullRequests.length, 'pull request')} (the list is cut) in ${count(commits, 'commit')}`
  const direct =
    directCommits > 0 ? ` and ${hasUnaskedCommits ? 'at least ' : ''}${count(directCommits, 'commit')} without one` : ''
  return count(pullRequests.length, 'pull request') + direct
}

function describeRange(range: CommitRange, { title, link }: Markup): string {
  const listed = range.pullRequests.map(
    (one) => `${link(`#${one.number}`, one.url)} ${title(shorten(one.title, most.title))}`
  )
  return countOf(range) + (listed.length > 0 ? `: ${listSome(listed.reverse(), most.pullRequests)}` : '')
}

function commitHighlights(report: RunReport, markup: Markup): Highlight[] {
  const { comparison, previousCommit = '', dryRun, succeeded, status } = report
  if (!comparison) return []
  const { added, removed, url } = comparison
  const compare = markup.link(`compare with ${previousCommit.slice(0, 7)}`, url)
  const isToCome = dryRun || status === 'paused'
  const [ships, takesBack] = succeeded
    ? isToCome
      ? ['Ships', 'Takes back']
      : [status === 'unchanged' ? 'Includes' : 'Shipped', 'Took back']
    : ['Was to ship', 'Was to take back']
  const lines = [
    ...line('⏪', takesBack, removed && describeRange(removed, markup)),
    ...line('🔀', ships, added && describeRange(added, markup))
  ]
  const last = lines.pop()
  return last ? [...lines, { ...last, text: `${last.text} · ${compare}` }] : line('🔀', 'Commits', compare)
}

function imageHighlights({ imageChanges = [] }: RunReport, { code }: Markup): Highlight[] {
  const shown = imageChanges.map((one) => code(describeImageChange(one)) + (one.from ? '' : ' (new)'))
  return line('📦', 'Images', listSome(shown, most.images))
}

/** Names are grouped by what is said of them: `a, b (a new image); c (…)`. */
function describeRows(rows: Row[], { release }: RunReport, { code, text }: Markup, withReasons: boolean): string {
  const nameOf = ({ resource }: Row): string =>
    code(displayName(resource.follows ? { ...resource, name: withoutHashSuffix(resource.name) } : resource, release))
  const groups = Map.groupBy(rows, ({ resource }) => (withReasons && resource.reasons?.join(', ')) || '')
  const parts = [...groups].map(
    ([why, some]) => listSome(some.map(nameOf), most.names) + (why && ` (${text(shorten(why, 200))})`)
  )
  const rest = [...groups.values()].slice(most.names).flat().length
  return [...parts.slice(0, most.names), ...(rest > 0 ? [`and ${rest} more`] : [])].join('; ')
}

/** Effects that share a line, each with its words for a plan and for a result. */
type Effects = [effect: Effect, planned: string, done: string][]

const removals: Effects = [
  ['delete', 'Deletes', 'Deleted'],
  ['replace', 'Replaces', 'Replaced']
]

const restarts: Effects = [
  ['restart', 'Restarts', 'Restarted'],
  ['may restart', 'May restart', 'May restart']
]

const runs: Effects = [['run', 'Runs', 'Ran']]

const others: Effects = [
  ['create', 'Creates', 'Created'],
  ['update', 'Updates', 'Updated'],
  ['may update', 'May update', 'May update']
]

/** Of many, those that hold data are named first, and then those that run. */
const rankOf = ({ resource }: Row): number =>
  isKind(resource, Kind.namespace, Kind.crd, Kind.pvc, Kind.volume, Kind.statefulSet) ? 0 : isWorkload(resource) ? 1 : 2

function effectHighlights(icon: string, effects: Effects, report: RunReport, markup: Markup): Highlight[] {
  const byEffect = Map.groupBy(
    changeRows(report)
      .filter(({ resource }) => !resource.isSuperseded)
      .sort((a, b) => rankOf(a) - rankOf(b)),
    ({ effect }) => effect
  )
  const [first, ...rest] = effects.flatMap(([effect, planned, done]) =>
    line(
      icon,
      report.dryRun ? planned : done,
      describeRows(byEffect.get(effect) ?? [], report, markup, effects === restarts)
    )
  )
  return first
    ? [{ ...first, text: [first.text, ...rest.map(({ label, text }) => `${label}: ${text}`)].join('. ') }]
    : []
}

function plannedSteps({ dryRun, rollout }: RunReport, { text }: Markup): Highlight[] {
  const steps = rollout?.steps.filter(({ state }) => state === 'planned').map(({ name }) => name) ?? []
  return line('🚦', rollout?.strategy === 'canary' ? 'Canary' : 'Blue-green', dryRun ? text(listSome(steps, 10)) : '')
}

function pauseHighlights({ status, rollout }: RunReport, { text }: Markup): Highlight[] {
  const at = rollout?.steps.findIndex(({ state }) => state === 'paused') ?? -1
  const [step, before] = [rollout?.steps[at], rollout?.steps[at - 1]]
  if (status !== 'paused' || !step) return []
  const checks = before && checkTally(before)
  return line('🚦', 'The new version has', text(shorten(`${step.share}${checks ? `. Checks: ${checks}` : ''}`, 400)))
}

function describeRevision({ revision, deployedAt, run }: RevisionFacts, { text, code, link }: Markup): string {
  const name = run?.workflow && text(`run ${run.number} of ${run.workflow}`)
  const where = run ? (name ? `in ${run.url ? link(name, run.url) : name}` : 'at a command line') : ''
  return [
    `revision ${revision}`,
    run?.commit && `commit ${code(run.commit.slice(0, 7))}`,
    `by ${text(run ? (run.actor ?? 'someone') : 'Helm')} ${where}`.trim(),
    text(formatTime(deployedAt))
  ]
    .filter(Boolean)
    .join(' · ')
}

export function servingHighlights({ serving, attempt }: RunReport, markup: Markup): Highlight[] {
  const imagesOf = ({ images }: RevisionFacts): string =>
    listSome(
      images.map((one) => markup.code(shortImage(one))),
      most.images
    )
  const tried = attempt && [
    markup.text(shorten(attempt.description, 300)),
    describeRevision(attempt, markup),
    imagesOf(attempt)
  ]
  const icon = attempt?.status === 'failed' ? '❌' : attempt?.status === 'paused' ? '⏸️' : '⏳'
  return [
    ...line('🌐', 'Serving', serving ? describeRevision(serving, markup) : attempt && 'no revision has succeeded'),
    ...line('📦', 'Images', serving && imagesOf(serving)),
    ...line(icon, 'Attempt', tried?.filter(Boolean).join(' · '))
  ]
}

/** Green must not pass for checked. */
export function uncheckedNote({ resources, dryRun }: RunReport): string[] {
  const unchecked = resources.filter(({ state, change }) => state === 'unchecked' && change !== 'unchanged')
  if (!dryRun || unchecked.length === 0) return []
  const isReader = unchecked.some(({ isPredicted }) => isPredicted)
  return [
    `The server has not checked ${count(unchecked.length, 'change')}${isReader ? `, because ${onlyReads}` : ' yet'}. The real run does that before it writes them.`
  ]
}

/** What goes out, whether or not it arrived. */
export const shipmentHighlights = (report: RunReport, markup: Markup): Highlight[] => [
  ...commitHighlights(report, markup),
  ...imageHighlights(report, markup)
]

/** For a report with no failure. Plain creations and updates get a line only where there is room. */
export function changeHighlights(report: RunReport, markup: Markup): Highlight[] {
  const shipment = shipmentHighlights(report, markup)
  if (report.status === 'paused') return [...pauseHighlights(report, markup), ...shipment]
  const of = (icon: string, effects: Effects): Highlight[] => effectHighlights(icon, effects, report, markup)
  const lines = [
    ...of('🔴', removals),
    ...shipment,
    ...of('🔄', restarts),
    ...of('▶️', runs),
    ...plannedSteps(report, markup)
  ]
  return lines.length < most.lines ? [...lines, ...of('🔵', others)] : lines
}
