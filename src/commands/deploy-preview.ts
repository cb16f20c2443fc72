import { UserError } from '../model/problem.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { checkFork, whyUnwanted, type PullRequest, type PullRequestState } from '../preview/rules/pull-request.ts'
import { note, withTimeout, type Session } from '../session/session.ts'
import { deploy } from './deploy.ts'
import { uninstall } from './uninstall.ts'

/** Undefined where GitHub does not say. */
export type AskState = (pullRequest: number) => Promise<PullRequestState | undefined>

/** Events arrive out of order, so the pull request's state now decides, and is asked for again under the lock. */
export async function deployPreview(session: Session, pullRequest: PullRequest, askState: AskState): Promise<Result> {
  const { number } = pullRequest
  const { previewLabel: label, allowForkPreview } = session.settings
  const skipped = (why: string): Result => resultOf('skipped', { remarks: [`Pull request ${number} ${why}.`] })
  let known: PullRequestState = pullRequest
  const whyUnwantedNow = async (): Promise<string | undefined> => {
    const state = await askState(number)
    known = state ? { ...state, labels: state.labels ?? known.labels } : known
    return whyUnwanted(known, label)
  }
  const wantedAgain = skipped(
    `${pullRequest.isClosed || !label ? 'is open again' : `now has the label ${label}`}, so this run removes nothing`
  )
  const unlessWanted = async (): Promise<Result | undefined> => ((await whyUnwantedNow()) ? undefined : wantedAgain)
  const tearDown = async (current: Session, why: string): Promise<Result> => {
    const removal = (await unlessWanted()) ?? (await uninstall(current, unlessWanted))
    if (removal.status === 'skipped' || !removal.succeeded) return removal
    if (removal.resources.length > 0) return { ...removal, remarks: [...skipped(why).remarks, ...removal.remarks] }
    return pullRequest.isClosed && !label ? removal : skipped(why)
  }
  // The job of such an event may have built no image, so it never deploys.
  const whyByEvent = whyUnwanted(pullRequest, label)
  if (whyByEvent) return tearDown(session, whyByEvent)

  let why = await whyUnwantedNow()
  if (!why) {
    if (label && !known.labels)
      throw new UserError(
        `The labels of pull request ${number} are not known: the event does not say, and GitHub could not be asked. Give the job a github-token with pull-requests: read.`
      )
    checkFork(pullRequest, allowForkPreview)
    const result = await deploy(session, async () => {
      why = await whyUnwantedNow()
      return why ? skipped(why) : undefined
    })
    if (!why) return result
  }
  note(session, `Pull request ${number} ${why}, so its preview is not deployed.`)
  return tearDown(withTimeout(session), why)
}
