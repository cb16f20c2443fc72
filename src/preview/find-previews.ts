import pLimit from 'p-limit'
import { latestData } from '../history/revisions.ts'
import type { Settings } from '../inputs/inputs.ts'
import { ignoring, isDenied } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import { uniqueBy } from '../model/collections.ts'
import type { ReleaseId } from '../model/identity.ts'
import { Label, previewLabel } from '../model/ownership.ts'
import { messageOf, type Problem } from '../model/problem.ts'
import type { Preview, StoredRevision } from '../model/revision.ts'
import { warn } from '../session/session.ts'
import { readHistory, type HistoryAccess } from '../store/read-history.ts'
import { Interruption } from '../system/signals.ts'
import { isPreviewOf } from './rules/names.ts'
import { creatorOf, isSameRepository } from './rules/namespace.ts'

export interface FoundPreview {
  release: ReleaseId
  preview: Preview
  deployedAt: number
}

/** A deploy that changed nothing counts too. */
export const lastDeployOf = ({ confirmation, lastDeployed }: StoredRevision): number =>
  Date.parse(confirmation?.at ?? lastDeployed)

/** `skipsLatest` leaves out a revision that this run has just opened. */
export async function readPreview(
  access: HistoryAccess,
  release: ReleaseId,
  skipsLatest = false
): Promise<FoundPreview | undefined> {
  const history = (await readHistory({ ...access, release })).slice(0, skipsLatest ? -1 : undefined)
  const latest = history.at(-1)
  const preview = latestData(history)?.preview
  return latest && preview && { release, preview, deployedAt: lastDeployOf(latest) }
}

export async function findPreviews(
  access: HistoryAccess,
  repository: string,
  settings: Pick<Settings, 'release' | 'namespace'>
): Promise<{ previews: FoundPreview[]; unreadable: Problem[] }> {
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

  const named = (records ?? []).map(({ namespace = '', labels }) => ({ name: labels?.name ?? '', namespace }))
  // A namespace stands for the preview that made it only while it holds no record: any preview in it takes it along.
  const inhabited = new Set(named.map(({ namespace }) => namespace))
  const bare = namespaces.flatMap((metadata): FoundPreview[] => {
    const creator = creatorOf(metadata)
    if (!creator || inhabited.has(metadata.name)) return []
    const { release: name, ...preview } = creator
    return [
      { release: { name, namespace: metadata.name }, preview, deployedAt: Date.parse(metadata.creationTimestamp ?? '') }
    ]
  })
  const releases = uniqueBy(
    [...named, ...bare.map((one) => one.release)],
    ({ namespace, name }) => `${namespace}/${name}`
  )
  const unreadable: Problem[] = []
  const read = async (one: ReleaseId): Promise<FoundPreview | undefined> => {
    try {
      return (await readPreview(access, one)) ?? bare.find((found) => found.release === one)
    } catch (error) {
      if (error instanceof Interruption) throw error
      unreadable.push({
        message: `Preview ${one.name} in ${one.namespace} was not swept, because it cannot be read. ${messageOf(error)}`
      })
      return undefined
    }
  }
  const wanted = releases.filter(({ name }) => !settings.release || isPreviewOf(settings.release, name))
  const found = await pLimit(20).map(wanted, read)
  return {
    previews: found.flatMap((one) => (one && isSameRepository(one.preview.repository, repository) ? one : [])),
    unreadable
  }
}
