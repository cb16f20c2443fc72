import { latestData } from '../history/revisions.ts'
import type { Settings } from '../inputs/inputs.ts'
import { ignoring, isDenied } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { ReleaseId } from '../model/identity.ts'
import { Label, previewLabel } from '../model/ownership.ts'
import type { Preview } from '../model/revision.ts'
import { warn } from '../session/session.ts'
import { readHistory, type HistoryAccess } from '../store/read-history.ts'
import { creatorOf, isSameRepository } from './rules/namespace.ts'

export interface FoundPreview {
  release: ReleaseId
  preview: Preview
  deployedAt: number
}

/** `skipsLatest` leaves out a revision that this run has just opened. */
export async function readPreview(
  access: HistoryAccess,
  release: ReleaseId,
  skipsLatest = false
): Promise<FoundPreview | undefined> {
  const history = (await readHistory({ ...access, release })).slice(0, skipsLatest ? -1 : undefined)
  const latest = history.at(-1)
  const preview = latestData(history)?.preview
  return (
    latest && preview && { release, preview, deployedAt: Date.parse(latest.confirmation?.at ?? latest.lastDeployed) }
  )
}

export async function findPreviews(
  access: HistoryAccess,
  repository: string,
  settings: Pick<Settings, 'release' | 'namespace'>
): Promise<FoundPreview[]> {
  const { cluster, release } = access
  const selector = { labelSelector: `${Label.previewOf}=${previewLabel(repository)}` }
  const recordsIn = (namespace: string): ReturnType<typeof cluster.metadata> =>
    cluster.metadata({ type: knownTypes.secret, namespace }, selector)
  const namespaces = settings.namespace
    ? []
    : ((await cluster.metadata({ type: knownTypes.namespace, namespace: '' }, selector).catch(ignoring(403))) ?? [])
  const records = await recordsIn(settings.namespace ?? '').catch((error: unknown) => {
    if (!isDenied(error) || settings.namespace) throw error
    warn(
      access,
      `This account may not list Secrets in all namespaces, so only ${release.namespace} and the previews' own namespaces are swept.`
    )
    return recordsIn(release.namespace)
  })

  const found = new Map<string, FoundPreview>()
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
      const stored = await readPreview(access, { name, namespace })
      if (stored) found.set(key, stored)
    })
  )
  return [...found.values()].filter(
    ({ preview }) =>
      isSameRepository(preview.repository, repository) && (settings.release ?? preview.base) === preview.base
  )
}
