import { appendFileSync } from 'node:fs'
import * as core from '@actions/core'
import type { Settings } from '../inputs/inputs.ts'
import { toJson } from '../model/json.ts'
import { MiB } from '../model/limits.ts'
import type { Explanation } from '../model/problem.ts'
import type { RunReport } from '../model/run-report.ts'
import { splitLines } from '../model/wording.ts'
import { errorsOf } from '../report/cause.ts'
import { reportMarkdown } from '../report/markdown.ts'
import { outputs, outputValues } from '../report/outputs.ts'
import { listRepeats } from '../report/repeats.ts'
import { reportLines } from '../report/text.ts'
import { saveManifest } from '../system/process.ts'
import { annotate, endPhase, info, openGroup, warning } from './log.ts'

/** The runner shows this many annotations of a kind for a step. */
const mostAnnotations = 10

/** A job's outputs may take 1 MB together, counted as UTF-16. */
const longestOutput = 400_000

const withAnswer = ({ text, answer }: Explanation): string => (answer ? `${text} ${answer}` : text)

export function showReport(report: RunReport, runUrl: string | undefined): void {
  for (const { title, lines } of listRepeats([...report.problems, ...report.warnings])) {
    openGroup(title)
    info(lines.join('\n'))
  }
  endPhase()
  info(['', ...reportLines(report)].join('\n'))
  const errors = errorsOf(report, ({ headline, place, explanations }) => ({
    message: [`${headline}.`, ...explanations.map(withAnswer)].join(' '),
    place
  }))
  for (const { message, place } of errors.slice(0, mostAnnotations)) annotate('error', message, place)

  const summaryFile = process.env.GITHUB_STEP_SUMMARY
  if (summaryFile)
    appendFileSync(summaryFile, `${reportMarkdown(report, { limit: MiB - 50_000, withLogs: true, runUrl })}\n`)
}

/** The runner masks each line of a secret by itself, and drops a job's output that holds a masked text. */
function warnOfMasks(texts: [name: string, text: string][], kubeconfig: string): void {
  const lines = splitLines(kubeconfig).flatMap((line) => line.trim() || [])
  const masked = texts.filter(([, text]) => lines.some((line) => text.includes(line))).map(([name]) => name)
  if (lines.length < 2 || masked.length === 0) return
  warning({
    message: `GitHub masks each line of a secret, and a line of the kubeconfig also occurs in these outputs: ${masked.join(', ')}. They would not reach another job. Store the kubeconfig as one line of base64.`
  })
}

export function setOutputs(report: RunReport, runUrl: string | undefined, settings?: Settings): void {
  const manifestFile = saveManifest(report.manifest, process.env.RUNNER_TEMP || undefined)
  const values = outputValues(report, { manifestFile, runUrl, withLogs: settings?.comment === 'with-logs' })
  if (toJson(values.resources).length > longestOutput) {
    const changed = report.resources.filter(({ change }) => change !== 'unchanged').slice(0, 1000)
    values.resources = outputs.resources?.value({ ...report, resources: changed }, {})
    warning({
      message:
        'The resources output would exceed the size that GitHub allows, so it lists only the first 1000 changed objects.'
    })
  }
  const texts = Object.entries(values).map(([name, value]): [string, string] => [
    name,
    typeof value === 'string' ? value : (toJson(value) ?? '')
  ])
  for (const [name, text] of texts) core.setOutput(name, text)
  // Any diff has a line such as `apiVersion: v1`, and these two are for later steps of the same job.
  warnOfMasks(
    texts.filter(([name]) => name !== 'report' && name !== 'cause'),
    settings?.kubeconfig ?? ''
  )
}

/** What the main step leaves for the post step. */
type StateName = 'handover' | 'deployment'

export const saveState = (name: StateName, value: string): void => core.saveState(name, value)

export const getState = (name: StateName): string => core.getState(name)
