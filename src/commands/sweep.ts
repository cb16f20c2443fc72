import pLimit from 'p-limit'
import { problemsOf, UserError } from '../model/problem.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { count } from '../model/wording.ts'
import { findPreviews, readPreview, type FoundPreview } from '../preview/find-previews.ts'
import { sweepReason } from '../preview/rules/pull-request.ts'
import { note, warn, type Session } from '../session/session.ts'
import type { AskState } from './deploy-preview.ts'
import { uninstall } from './uninstall.ts'

export async function sweep(session: Session, askState: AskState): Promise<Result> {
  const { settings, run, cluster } = session
  if (!run.repository) throw new UserError('sweep runs only in a GitHub workflow, which tells it the repository.')
  const reasonFor = async ({ preview, deployedAt, release }: FoundPreview): Promise<string | undefined> => {
    const state = await askState(preview.pullRequest)
    const reason = sweepReason(state, cluster.connection.now() - deployedAt, settings)
    if (!state && !reason)
      warn(session, `Kept ${release.name}: the state of pull request ${preview.pullRequest} could not be read.`)
    return reason
  }
  const sweepOne = async (found: FoundPreview): Promise<NonNullable<Result['swept']>> => {
    const { release, preview } = found
    const reason = await reasonFor(found)
    if (!reason) return []
    note(session, `${settings.dryRun ? 'Would remove' : 'Removing'} ${release.name}: ${reason}.`)
    const reconsider = async (): Promise<Result | undefined> =>
      (await reasonFor((await readPreview(session, release, true)) ?? found)) ? undefined : resultOf('skipped')
    const result = await uninstall({ ...session, release, preview }, reconsider).catch((error: unknown) =>
      resultOf('failed', { problems: problemsOf(error) })
    )
    return result.status === 'skipped'
      ? []
      : [{ release, preview, result: { ...result, remarks: [`${release.name}: ${reason}.`] } }]
  }

  const previews = await findPreviews(session, run.repository, settings)
  const swept = (await pLimit(5).map(previews, sweepOne)).flat()
  const results = swept.map(({ result }) => result)
  const gone = results.filter(({ succeeded }) => succeeded).length
  const whenDone = settings.dryRun ? 'planned' : swept.length > 0 ? 'uninstalled' : 'unchanged'
  return resultOf(gone === swept.length ? whenDone : 'failed', {
    swept,
    resources: results.flatMap(({ resources }) => resources),
    problems: results.flatMap(({ problems }) => problems),
    failures: results.flatMap(({ failures }) => failures),
    remarks: [
      `${settings.dryRun ? 'Would remove' : 'Removed'} ${gone} of ${count(previews.length, 'preview')}.`,
      ...results.flatMap(({ remarks }) => remarks)
    ]
  })
}
