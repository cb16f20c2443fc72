import * as core from '@actions/core'
import type { Place, Problem } from '../model/problem.ts'
import type { Progress } from '../model/progress.ts'
import { splitLines } from '../model/wording.ts'
import { problemText, progressText } from '../report/text.ts'

/** The runner obeys `::command` at the start of a line, also after a carriage return, and `##[command]` anywhere. */
export function escapeCommands(text: string): string {
  return splitLines(text)
    .map((line) => line.replaceAll('##[', '## [').replace(/^([\s\u0085]*):(?=:)/, '$1: '))
    .join('\n')
}

/** Each phase is a group. The runner cannot nest them, and folds them, so annotations are written between two. */
let phase: { title: string; isOpen: boolean } | undefined

function closeGroup(): void {
  if (!phase?.isOpen) return
  core.endGroup()
  phase.isOpen = false
}

export function openGroup(title: string, suffix = ''): void {
  closeGroup()
  core.startGroup(escapeCommands(title) + suffix)
  phase = { title, isOpen: true }
}

/** What follows is in no group. */
export function endPhase(): void {
  closeGroup()
  phase = undefined
}

export function info(text: string): void {
  if (phase && !phase.isOpen) openGroup(phase.title, ' (continued)')
  core.info(escapeCommands(text))
}

export const debug = (text: string): void => core.debug(escapeCommands(text))

export function annotate(level: 'notice' | 'warning' | 'error', text: string, place?: Place): void {
  closeGroup()
  core[level](
    escapeCommands(text),
    place && !place.file.includes('://') ? { file: escapeCommands(place.file), startLine: place.line } : {}
  )
}

const warned = new Set<string>()

export function warning(problem: Problem): void {
  const text = problemText(problem)
  if (!warned.has(text)) annotate('warning', text, problem.place)
  warned.add(text)
}

export function showProgress(progress: Progress): void {
  if (progress.type === 'phase') return openGroup(progress.text)
  if (progress.type === 'warning') return warning(progress.problem)
  if (progress.type === 'notice') return annotate('notice', progress.text)
  if (progress.type === 'debug') return debug(progress.text)
  const text = progressText(progress)
  if (text !== undefined) info(text)
}
