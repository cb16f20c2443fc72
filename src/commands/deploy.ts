import { changeRelease, type Goal } from '../engine/change-release.ts'
import { desiredFromInputs } from '../engine/desired/from-inputs.ts'
import { desiredFromWorkloads } from '../engine/desired/from-workloads.ts'
import { readManifestsInput } from '../engine/desired/read-inputs.ts'
import { whyOutdated } from '../history/outdated-run.ts'
import { Discovery } from '../kube/discovery.ts'
import { uniqueBy } from '../model/collections.ts'
import { problemsOf, UserError } from '../model/problem.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { warn, type Session } from '../session/session.ts'
import { knownSummaries } from '../store/read-history.ts'

export async function deploy(session: Session, reconsider?: Goal['reconsider']): Promise<Result> {
  const read = await readManifestsInput(session)
  const discovery = new Discovery(session.cluster)
  // Asked now, so that the answers arrive together with the history. A failure shows when they are used.
  for (const { object } of uniqueBy(read.manifests, ({ object }) => object.apiVersion + object.kind))
    discovery.exact(object).catch(() => undefined)

  let adaptations: string[] | undefined
  const desired: Goal['desired'] = async (current, state, stored) => {
    const { history } = stored
    const outdated = whyOutdated(session.run, knownSummaries(stored))
    if (history.length === 0) await state.prefetchNames(read.manifests.map(({ object }) => object))
    const fromInputs = session.settings.workloads.length > 0 ? desiredFromWorkloads : desiredFromInputs
    if (outdated && session.settings.dryRun) warn(current, `A deploy by this run would be skipped. ${outdated}`)
    if (!outdated || session.settings.dryRun) {
      const release = await fromInputs(current, state, history, read)
      adaptations = release.adaptations
      return release
    }
    warn(current, `Nothing was deployed. ${outdated} Re-run this job to deploy this commit all the same.`)
    return resultOf('skipped', { revision: history.at(-1)?.number })
  }
  const goal = { desired, reconsider, obeysHolds: true, willBeRefused: read.problems.length > 0 }
  const result = await changeRelease(session, goal, discovery).catch((error: unknown) => {
    // Whatever else went wrong, what is known to be wrong with the files is still said.
    throw read.problems.length > 0 ? new UserError([...read.problems, ...problemsOf(error)]) : error
  })
  return result.status === 'skipped' ? result : { ...result, adaptations }
}
