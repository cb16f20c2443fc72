import type { CheckSummary } from '../model/check.ts'
import type { CommitRange } from '../model/comparison.ts'
import { mapStrings } from '../model/field-path.ts'
import type { ObjectId, ReleaseId } from '../model/identity.ts'
import type { Place, Problem } from '../model/problem.ts'
import type { ClusterKey, Progress } from '../model/progress.ts'
import type { Preview, Run } from '../model/revision.ts'
import type { JobOutput, Result, RevisionFacts, RunReport } from '../model/run-report.ts'
import { shorten } from '../model/wording.ts'

// What the redactor does with each field that leaves a run. A field that has no rule here does not compile, and one
// that its type does not declare is dropped.

type Rule<T> = (value: T) => T

type Rules<T> = { [Key in keyof Required<T>]: Rule<NonNullable<T[Key]>> }

/** For names, numbers and fixed words. An object or a list needs rules of its own. */
const keep = <T extends string | number | boolean>(value: T): T => value

const each =
  <T>(rule: Rule<T>): Rule<T[]> =>
  (items) =>
    items.map((item) => rule(item))

function fields<T>(rules: NoInfer<Rules<T>>): Rule<T> {
  return (value) => {
    const passed = {} as T
    for (const key of Object.keys(rules) as (keyof T)[]) {
      const field = value[key]
      if (field !== undefined && field !== null) passed[key] = rules[key](field)
    }
    return passed
  }
}

const longest = { logLine: 2000, answer: 500, title: 256 }

const objectId: Rules<ObjectId> = { apiVersion: keep, kind: keep, namespace: keep, name: keep }

const release = fields<ReleaseId>({ name: keep, namespace: keep })

const preview = fields<Preview>({ repository: keep, pullRequest: keep, base: keep, environment: keep, label: keep })

const run = fields<Run>({
  commit: keep,
  repository: keep,
  workflow: keep,
  number: keep,
  attempt: keep,
  url: keep,
  actor: keep,
  pushedAt: keep
})

const place = fields<Place>({ file: keep, line: keep })

const problemRule = (text: Rule<string>): Rule<Problem> => fields({ message: text, place, subject: text })

/** Cut only after redaction, because half a secret would no longer be recognised. */
const logLineRule =
  (text: Rule<string>): Rule<string> =>
  (line) =>
    shorten(text(line), longest.logLine)

export function progressRule(text: Rule<string>): Rule<Progress> {
  const rules: { [Event in Progress as Event['type']]: Rule<Event> } = {
    connected: fields({
      type: keep,
      release,
      destination: text,
      cluster: fields<ClusterKey>({ authority: keep, route: keep })
    }),
    phase: fields({ type: keep, text }),
    notice: fields({ type: keep, text }),
    note: fields({ type: keep, text }),
    debug: fields({ type: keep, text }),
    warning: fields({ type: keep, problem: problemRule(text) }),
    changed: fields({ type: keep, subject: keep, change: keep, text }),
    // A check is named after its address, which may hold a secret.
    waiting: fields({ type: keep, subject: text, text }),
    settled: fields({ type: keep, subject: text, isReady: keep, text }),
    log: fields({ type: keep, subject: keep, text: logLineRule(text) }),
    locked: fields({ type: keep, revision: keep, holder: keep, wasDeployed: keep, isUninstall: keep, commit: keep }),
    displaced: fields({ type: keep, revision: keep, commit: keep, isAborted: keep, description: text }),
    swept: fields({ type: keep, preview, report: reportRule(text, text) }),
    'starting-job': fields({ type: keep, job: fields<ObjectId>(objectId) })
  }
  return (progress) => (rules[progress.type] as Rule<Progress>)(progress)
}

export function reportRule(text: Rule<string>, image: Rule<string>): Rule<RunReport> {
  const problems = each(problemRule(text))
  const checks = each(fields<CheckSummary>({ name: text, passed: keep, summary: text }))
  const job = fields<JobOutput>({
    name: keep,
    uid: keep,
    state: keep,
    startTime: keep,
    completionTime: keep,
    status: (status) => mapStrings(status, (value, path) => (path.at(-1) === 'message' ? text(value) : value))
  })
  const range = fields<CommitRange>({
    commits: keep,
    pullRequests: each(
      fields({ number: keep, title: (title) => shorten(text(title), longest.title), author: keep, url: keep })
    ),
    directCommits: keep,
    hasUnaskedCommits: keep,
    isCut: keep
  })
  const revision = fields<RevisionFacts>({
    revision: keep,
    status: keep,
    description: text,
    deployedAt: keep,
    run,
    images: each(image)
  })
  const result: Rules<Result> = {
    status: keep,
    succeeded: keep,
    revision: keep,
    commit: keep,
    failedCommit: keep,
    previousCommit: keep,
    comparison: fields({ url: keep, added: range, removed: range }),
    imageChanges: each(fields({ from: image, to: image })),
    serving: revision,
    attempt: revision,
    holds: each(fields({ description: text, run, since: keep, until: keep })),
    images: each(image),
    checks,
    rollout: fields({ strategy: keep, steps: each(fields({ name: keep, share: text, state: keep, checks })) }),
    resources: each(
      fields({
        ...objectId,
        change: keep,
        state: keep,
        runs: keep,
        restarts: keep,
        mayRestart: keep,
        mayUpdate: keep,
        isPredicted: keep,
        reasons: each(text),
        surprises: each(text),
        follows: keep,
        isSuperseded: keep,
        isHeldBack: keep,
        details: each(text),
        diff: text
      })
    ),
    jobs: (jobs) => Object.fromEntries(Object.entries(jobs).map(([name, one]) => [name, job(one)])),
    problems,
    failures: each(
      fields({
        headline: text,
        place,
        explanations: each(
          fields({
            text,
            logs: each(logLineRule(text)),
            answer: (answer) => shorten(text(answer).trim(), longest.answer)
          })
        ),
        events: each(text),
        nextCommand: text
      })
    ),
    remarks: each(text),
    asides: each(text),
    adaptations: each(text),
    url: text,
    notes: text,
    planDigest: keep,
    history: each(fields({ revision: keep, status: keep, description: text, deployedAt: keep, commit: keep })),
    manifest: text,
    releases: each(
      fields({
        release: keep,
        namespace: keep,
        revision: keep,
        status: keep,
        commit: keep,
        deployedAt: keep,
        managedBy: keep,
        hold: text
      })
    ),
    drift: each(fields({ ...objectId, field: text, manager: text, expected: text, found: text })),
    exitCode: keep
  }
  return fields({
    ...result,
    command: keep,
    dryRun: keep,
    release,
    destination: text,
    durationMs: keep,
    cancelled: keep,
    warnings: problems
  })
}
