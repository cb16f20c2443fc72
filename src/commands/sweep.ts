import pLimit from 'p-limit'
import { ignoring, isDenied } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { ReleaseId } from '../model/identity.ts'
import { Label, previewLabel } from '../model/ownership.ts'
import { problemsOf, UserError } from '../model/problem.ts'
import type { Preview } from '../model/revision.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { count } from '../model/wording.ts'
import { creatorOf, isSameRepository } from '../preview/rules/namespace.ts'
import { sweepReason } from '../preview/rules/pull-request.ts'
import { note, warn, type Session } from '../session/session.ts'
import { readHistory } from '../store/read-history.ts'
import type { AskState } from './deploy-preview.ts'
import { uninstall } from './uninstall.ts'

interface Found {
  release: ReleaseId
  preview: Preview
  deployedAt: number
}

/** `skipsLatest` leaves out a revision that this run has just opened. */
async function readPreview(session: Session, release: ReleaseId, skipsLatest = false): Promise<Found | undefined> {
  const history = (await readHistory({ ...session, release })).slice(0, skipsLatest ? -1 : undefined)
  const latest = history.at(-1)
  const preview = history.findLast(({ data }) => data)?.data?.preview
  return (
    latest && preview && { release, preview, deployedAt: Date.parse(latest.confirmation?.at ?? latest.lastDeployed) }
  )
}

async function findPreviews(session: Session, repository: string): Promise<Found[]> {
  const { cluster, settings, release } = session
  const selector = { labelSelector: `${Label.previewOf}=${previewLabel(repository)}` }
  const recordsIn = (namespace: string): ReturnType<typeof cluster.metadata> =>
    cluster.metadata({ type: knownTypes.secret, namespace }, selector)
  const namespaces = settings.namespace
    ? []
    : ((await cluster.metadata({ type: knownTypes.namespace, namespace: '' }, selector).catch(ignoring(403))) ?? [])
  const records = await recordsIn(settings.namespace ?? '').catch((error: unknown) => {
    if (!isDenied(error) || settings.namespace) throw error
    warn(
      session,
      `This account may not list Secrets in all namespaces, so only ${release.namespace} and the previews' own namespaces are swept.`
    )
    return recordsIn(release.namespace)
  })

  const found = new Map<string, Found>()
  for (const metadata of namespaces) {
    const creator = creatorOf(metadata)
    if (!creator?.release) continue
    const { release: name, ...preview } = creator
    const deployedAt = Date.parse(metadata.creationTimestamp ?? '')
    found.set(`${metadata.name}/${name}`, { release: { name, namespace: metadata.name }, preview, deployedAt })
  }
  const releases = new Set([
    ...found.keys(),
    ...(records ?? []).map(({ namespace, labels }) => `${namespace}/${labels?.name}`)
  ])
  await Promise.all(
    [...releases].map(async (key) => {
      const [namespace = '', name = ''] = key.split('/')
      const stored = await readPreview(session, { name, namespace })
      if (stored) found.set(key, stored)
    })
  )
  return [...found.values()].filter(
    ({ preview }) =>
      isSameRepository(preview.repository, repository) && (settings.release ?? preview.base) === preview.base
  )
}

export async function sweep(session: Session, askState: AskState): Promise<Result> {
  const { settings, run, cluster } = session
  if (!run.repository) throw new UserError('sweep runs only in a GitHub workflow, which tells it the repository.')
  const reasonFor = async ({ preview, deployedAt, release }: Found): Promise<string | undefined> => {
    const state = await askState(preview.pullRequest)
    const reason = sweepReason(state, cluster.connection.now() - deployedAt, settings.previewTtl)
    if (!state && !reason)
      warn(session, `Kept ${release.name}: the state of pull request ${preview.pullRequest} could not be learned.`)
    return reason
  }
  const sweepOne = async (found: Found): Promise<NonNullable<Result['swept']>> => {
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

  const previews = await findPreviews(session, run.repository)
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
