import pLimit from 'p-limit'
import { putToSleep } from '../engine/put-to-sleep.ts'
import type { ReleaseId } from '../model/identity.ts'
import { prefixed, problemsOf, UserError, type Problem } from '../model/problem.ts'
import { resultOf, type Result, type Status } from '../model/run-report.ts'
import { count, listSome } from '../model/wording.ts'
import { findPreviews, readPreview, type FoundPreview } from '../preview/find-previews.ts'
import { sweepReason } from '../preview/rules/pull-request.ts'
import { note, warn, type Session } from '../session/session.ts'
import { pause, scopeOf } from '../system/signals.ts'
import type { AskState } from './deploy-preview.ts'
import { uninstall } from './uninstall.ts'

interface Swept {
  release: ReleaseId
  result: Result
}

const atOnce = 10

/** A preview that takes longer, as behind a finalizer, is still waited for, but lets the next one begin. */
const longestTurnMs = 20_000

function inTurns<T>(previews: FoundPreview[], work: (found: FoundPreview) => Promise<T>): Promise<T[]> {
  const limit = pLimit(atOnce)
  const take = async (found: FoundPreview): Promise<{ ending: Promise<T> }> => {
    const { signal, abort } = scopeOf()
    const ending = work(found)
    await Promise.race([ending, pause(longestTurnMs, signal)]).finally(abort)
    return { ending }
  }
  return Promise.all(previews.map(async (found) => (await limit(take, found)).ending))
}

async function sweepOne(session: Session, found: FoundPreview, askState: AskState): Promise<Result | undefined> {
  const { settings, cluster } = session
  const { release, preview } = found
  const own = { ...session, release, preview }
  const reasonFor = async ({ deployedAt, preview: { label } }: FoundPreview): Promise<string | undefined> => {
    const state = await askState(preview.pullRequest)
    // Another workflow's previews may need another label, or none.
    const previewLabel = label?.toLowerCase() === settings.previewLabel?.toLowerCase() ? label : undefined
    const reason = sweepReason(state, cluster.connection.now() - deployedAt, { ...settings, previewLabel })
    if (!state && !reason)
      warn(session, `Kept ${release.name}: the state of pull request ${preview.pullRequest} could not be read.`)
    return reason
  }
  const reason = await reasonFor(found)
  const idleMs = cluster.connection.now() - found.deployedAt
  if (!reason) return idleMs > (settings.previewSleep ?? Infinity) ? putToSleep(own) : undefined
  note(session, `${settings.dryRun ? 'Would remove' : 'Removing'} ${release.name}: ${reason}.`)
  const reconsider = async (): Promise<Result | undefined> =>
    (await reasonFor((await readPreview(session, release, true)) ?? found)) ? undefined : resultOf('skipped')
  const result = await uninstall(own, reconsider)
  return result.status === 'skipped' ? undefined : { ...result, remarks: [`${release.name}: ${reason}.`] }
}

function summarise(swept: Swept[], total: number, unreadable: Problem[], isDryRun: boolean): Result {
  const results = swept.map(({ result }) => result)
  const {
    failed = [],
    asleep = [],
    removed = []
  } = Object.groupBy(swept, ({ result }) =>
    result.succeeded ? (result.status === 'asleep' ? 'asleep' : 'removed') : 'failed'
  )
  const done: Status = removed.length > 0 ? 'uninstalled' : asleep.length > 0 ? 'asleep' : 'unchanged'
  const names = (some: Swept[]): string =>
    listSome(
      some.map(({ release }) => release.name),
      20
    )
  return resultOf(failed.length + unreadable.length > 0 ? 'failed' : isDryRun ? 'planned' : done, {
    resources: results.flatMap(({ resources }) => resources),
    problems: [
      ...unreadable,
      ...swept.flatMap(({ release, result }) => result.problems.map(prefixed(`Preview ${release.name}: `)))
    ],
    failures: results.flatMap(({ failures }) => failures),
    remarks: [
      `${isDryRun ? 'Would remove' : 'Removed'} ${removed.length} of ${count(total, 'preview')}.`,
      ...(asleep.length > 0 ? [`${isDryRun ? 'Would put' : 'Put'} to sleep: ${names(asleep)}.`] : []),
      ...(failed.length > 0 ? [`Not swept: ${names(failed)}.`] : []),
      ...removed.flatMap(({ result }) => result.remarks)
    ]
  })
}

/** Goes on past a preview that fails, and fails at the end. */
export async function sweep(session: Session, askState: AskState): Promise<Result> {
  const { settings, run } = session
  if (!run.repository) throw new UserError('sweep runs only in a GitHub workflow, which tells it the repository.')
  const { previews, unreadable } = await findPreviews(session, run.repository, settings)
  const swept = await inTurns(previews, async (found): Promise<Swept[]> => {
    const { release, preview } = found
    const started = performance.now()
    const result = await sweepOne(session, found, askState).catch((error: unknown) =>
      resultOf('failed', { problems: problemsOf(error) })
    )
    // At once: by the end of a long sweep, a deploy may have written a newer comment.
    if (result?.succeeded && !settings.dryRun) {
      const ending = { durationMs: performance.now() - started, dryRun: false, cancelled: false, warnings: [] }
      session.tell({
        type: 'swept',
        preview,
        report: { ...result, ...ending, command: 'uninstall', release, destination: preview.environment }
      })
    }
    return result ? [{ release, result }] : []
  })
  return summarise(swept.flat(), previews.length + unreadable.length, unreadable, settings.dryRun)
}
