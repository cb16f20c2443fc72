import { resultOf, type Result } from '../model/run-report.ts'
import { checkFork, type PullRequest, type PullRequestState } from '../preview/rules/pull-request.ts'
import { note, withTimeout, type Session } from '../session/session.ts'
import { deploy } from './deploy.ts'
import { uninstall } from './uninstall.ts'

export type AskState = (pullRequest: number) => Promise<PullRequestState>

/** Events arrive out of order, so the pull request's state now decides, and is asked for again under the lock. */
export async function deployPreview(session: Session, pullRequest: PullRequest, askState: AskState): Promise<Result> {
  const stateNow = (): Promise<PullRequestState> => askState(pullRequest.number)
  const skipped = (why: string): Result =>
    resultOf('skipped', { remarks: [`Pull request ${pullRequest.number} ${why}.`] })
  const unlessOpen = async (): Promise<Result | undefined> =>
    (await stateNow()) === 'open' ? skipped('is open again, so its preview stays') : undefined
  const tearDown = async (current: Session): Promise<Result> => (await unlessOpen()) ?? uninstall(current, unlessOpen)
  if (pullRequest.isClosed) return tearDown(session)

  const closed = skipped('is closed')
  const unlessClosed = async (): Promise<Result | undefined> => ((await stateNow()) === 'closed' ? closed : undefined)
  const deployOpen = (): Promise<Result> => {
    checkFork(pullRequest, session.settings.allowForkPreview)
    return deploy(session, unlessClosed)
  }
  const result = (await unlessClosed()) ?? (await deployOpen())
  if (result !== closed) return result
  note(session, `Pull request ${pullRequest.number} has been closed, so its preview is not deployed.`)
  const removal = await tearDown(withTimeout(session))
  return removal.succeeded && removal.resources.length === 0 ? closed : removal
}
