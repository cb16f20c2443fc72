import { recover } from '../engine/recover.ts'
import type { Settings } from '../inputs/inputs.ts'
import type { Result } from '../model/run-report.ts'
import { whyUnwanted } from '../preview/rules/pull-request.ts'
import { warn, type Session } from '../session/session.ts'
import { describeOtherCheckout } from '../sources/checkout.ts'
import { abort } from './abort.ts'
import { deployPreview } from './deploy-preview.ts'
import { deploy } from './deploy.ts'
import { drift } from './drift.ts'
import { hold, resume } from './hold.ts'
import { list } from './list.ts'
import { promote } from './promote.ts'
import { recoverRestart, restart } from './restart.ts'
import { rollback } from './rollback.ts'
import type { Handler, RecoveryState } from './run-command.ts'
import { recoverJob, runJob } from './run.ts'
import { status } from './status.ts'
import { sweep } from './sweep.ts'
import { uninstall } from './uninstall.ts'

export const handlers: Record<Settings['command'], Handler> = {
  deploy: async (session, { findPullRequest, mergeCommit, askState }) => {
    const pullRequest = session.preview && (await findPullRequest())
    const warnOfCheckout = async (): Promise<void> => {
      const warning = await describeOtherCheckout(session.run, mergeCommit, session.env, session.cancel)
      if (warning) warn(session, warning)
    }
    const [result] = await Promise.all([
      pullRequest ? deployPreview(session, pullRequest, askState) : deploy(session),
      whyUnwanted(pullRequest, session.settings.previewLabel) ?? warnOfCheckout()
    ])
    return result
  },
  promote,
  abort,
  rollback,
  hold,
  resume,
  uninstall: (session) => uninstall(session),
  status,
  list,
  drift,
  restart,
  run: runJob,
  sweep: (session, { askState }) => sweep(session, askState)
}

/** Finishes for a run that was cancelled or killed. */
export function recoverRun(session: Session, state: RecoveryState): Promise<Result> {
  if ('job' in state) return recoverJob(session, state.job)
  return session.settings.command === 'restart'
    ? recoverRestart(session, state.holder)
    : recover(session, state.holder, state.wasDeployed)
}
