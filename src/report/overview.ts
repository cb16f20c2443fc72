import { displayName, keyOf } from '../model/identity.ts'
import type { StepSummary, Strategy } from '../model/rollout.ts'
import {
  isChange,
  type Command,
  type Drift,
  type HistoryRow,
  type ReleaseRow,
  type ResourceResult,
  type RunReport,
  type Status
} from '../model/run-report.ts'
import { count, formatDuration, listSome } from '../model/wording.ts'

// What the log and the comment have in common.

export type Outcome = 'good' | 'bad' | 'plan' | 'paused' | 'held' | 'removed' | 'asleep' | 'neutral'

const planWords: Partial<Record<Command, string>> = { deploy: 'Plan', rollback: 'Plan to roll back' }

interface Headline {
  outcome: Outcome
  words: string
}

export function verdictOf({ status, succeeded, command, cancelled, releases = [] }: RunReport): Headline {
  if (command === 'status' && succeeded)
    return { outcome: 'neutral', words: status === 'failed' ? 'Status: the last attempt failed' : `Status ${status}` }
  if (command === 'sweep' && succeeded && status !== 'planned') return { outcome: 'good', words: 'Swept' }
  if (status === 'held') return { outcome: 'held', words: succeeded ? 'Held' : 'Stopped by a hold' }
  if (status === 'drifted') return { outcome: 'bad', words: 'Drifted' }
  if (!succeeded) {
    const what = cancelled ? 'Cancelled' : 'Failed'
    return { outcome: 'bad', words: status === 'rolled-back' ? `${what} and rolled back` : what }
  }
  const verdicts: Partial<Record<Status, Headline>> = {
    deployed: { outcome: 'good', words: command === 'promote' ? 'Promoted' : 'Deployed' },
    paused: { outcome: 'paused', words: 'Paused' },
    unchanged: { outcome: 'good', words: 'Unchanged' },
    'rolled-back': { outcome: 'good', words: command === 'abort' ? 'Aborted' : 'Rolled back' },
    planned: { outcome: 'plan', words: planWords[command] ?? `Plan to ${command}` },
    uninstalled: { outcome: 'removed', words: 'Removed' },
    asleep: { outcome: 'asleep', words: 'Asleep' },
    listed: { outcome: 'neutral', words: count(releases.length, 'release') },
    'in-sync': { outcome: 'good', words: 'In sync' },
    resumed: { outcome: 'good', words: 'Resumed' },
    restarted: { outcome: 'good', words: 'Restarted' },
    completed: { outcome: 'good', words: 'Completed' },
    skipped: { outcome: 'neutral', words: 'Skipped' }
  }
  return verdicts[status] ?? { outcome: 'neutral', words: status }
}

export function factsOf({ revision, dryRun, durationMs }: RunReport): string[] {
  return [...(revision ? [`${dryRun ? 'on ' : ''}revision ${revision}`] : []), formatDuration(durationMs)]
}

export function driftSentence(drift: Drift, { release }: RunReport): string {
  const { field, manager, expected, found } = drift
  const subject = displayName(drift, release)
  if (!field) return `${subject} is ${found.replace(/[()]/g, '')}.`
  return `${subject}: ${field} is ${found}, and was deployed as ${expected}.${manager ? ` It was changed by ${manager}.` : ''}`
}

const releaseTable = {
  header: ['Release', 'Namespace', 'Revision', 'Status', 'Deployed at', 'Commit', 'Managed by'],
  cells: (row: ReleaseRow): string[] => [
    row.release,
    row.namespace,
    String(row.revision),
    row.status,
    row.deployedAt.replace(/\.\d+/, ''),
    row.commit.slice(0, 7),
    row.managedBy
  ]
}

/** A column for holds appears only where there is one. */
export function releaseCells(releases: ReleaseRow[]): { header: string[]; rows: string[][] } {
  const isAnyHeld = releases.some(({ hold }) => hold)
  return {
    header: [...releaseTable.header, ...(isAnyHeld ? ['Held'] : [])],
    rows: releases.map((row) => [...releaseTable.cells(row), ...(isAnyHeld ? [row.hold ?? ''] : [])])
  }
}

export const stepHeader = (strategy: Strategy): string[] => [
  strategy === 'canary' ? 'Canary step' : 'Blue-green step',
  "New version's share",
  'Checks',
  'Result'
]

/** `2 passed`, or `answers failed, 1 passed`; empty where none ran. */
export function checkTally({ checks }: StepSummary): string {
  const failed = checks.filter(({ passed }) => !passed).map(({ name }) => name)
  const passed = checks.length - failed.length
  return [failed.length > 0 && `${listSome(failed, 3)} failed`, passed > 0 && `${passed} passed`]
    .filter(Boolean)
    .join(', ')
}

/** Most dangerous first. */
const effects = {
  undeleted: 'not deleted',
  delete: 'deleted',
  replace: 'replaced',
  restart: 'restarted',
  'may restart': 'may have restarted',
  run: 'run',
  create: 'created',
  update: 'updated',
  'may update': 'may have been updated',
  keep: 'kept'
} as const

export type Effect = keyof typeof effects

const hasRow = ({ change, state }: ResourceResult): boolean => change !== 'unchanged' || state === 'undeleted'

export const unchangedIn = ({ resources, drift }: RunReport): ResourceResult[] =>
  drift ? [] : resources.filter((one) => !hasRow(one))

function effectOf({ change, state, runs, restarts, mayRestart, mayUpdate, follows }: ResourceResult): Effect {
  if (state === 'undeleted') return 'undeleted'
  if (change === 'deleted') return 'delete'
  if (change === 'kept') return 'keep'
  if (runs) return 'run'
  if (change === 'replaced') return 'replace'
  if (change === 'created' && !follows) return 'create'
  if (restarts || mayRestart) return restarts ? 'restart' : 'may restart'
  return mayUpdate ? 'may update' : 'update'
}

export interface Row {
  effect: Effect
  word: string
  resource: ResourceResult
}

export function changeRows({ resources, dryRun }: RunReport): Row[] {
  const order = Object.keys(effects)
  const followed = new Set(resources.flatMap((one) => (one.follows ? keyOf({ ...one, name: one.follows }) : [])))
  return resources
    .filter(
      (one) => hasRow(one) && !(one.change === 'deleted' && one.state !== 'undeleted' && followed.has(keyOf(one)))
    )
    .map((resource) => ({ resource, effect: effectOf(resource) }))
    .sort((a, b) => order.indexOf(a.effect) - order.indexOf(b.effect))
    .map((row) => ({ ...row, word: dryRun ? row.effect : effects[row.effect] }))
}

/** `1 to delete, 2 to create, 9 unchanged`; empty where there are no objects. */
export function tally(report: RunReport): string {
  if (report.command === 'status') return ''
  if (report.drift)
    return [...Map.groupBy(report.resources, ({ state }) => state)]
      .map(([state, some]) => `${some.length} ${state}`)
      .sort()
      .join(', ')
  const parts = [...Map.groupBy(changeRows(report), ({ word }) => word)].map(
    ([word, rows]) => `${rows.length} ${report.dryRun && !word.startsWith('may ') ? 'to ' : ''}${word}`
  )
  const same = unchangedIn(report).filter(({ isHeldBack }) => !isHeldBack)
  const heldBack = report.resources.filter(({ isHeldBack }) => isHeldBack)
  if (same.length > 0) parts.push(`${same.length} unchanged`)
  if (heldBack.length > 0)
    parts.push(`${heldBack.length} ${report.status === 'paused' ? 'waiting for promotion' : 'not touched'}`)
  return parts.join(', ')
}

export const hasChanges = ({ resources }: RunReport): boolean => resources.some(isChange)

export const historyTable = {
  header: ['Revision', 'Status', 'Deployed at', 'Commit', 'Description'],
  cells: ({ revision, status, deployedAt, commit, description }: HistoryRow): string[] => [
    String(revision),
    status,
    deployedAt.replace(/\.\d+/, ''),
    commit.slice(0, 7),
    description
  ]
}
