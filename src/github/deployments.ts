import { randomUUID } from 'node:crypto'
import { textAt } from '../model/field-path.ts'
import { shorten } from '../model/wording.ts'
import type { GitHubApi } from './api.ts'
import { matchOf, stampOf, type ReleaseKey } from './release-key.ts'

export interface DeploymentTarget {
  environment: string
  key: ReleaseKey
  isPreview: boolean
  runUrl?: string
}

export interface DeploymentStatus {
  state: 'in_progress' | 'success' | 'failure' | 'inactive'
  description: string
  url?: string
}

export function createDeployment(
  api: GitHubApi,
  { environment, key, isPreview }: DeploymentTarget,
  commit: string
): Promise<number> {
  const payload = { ...stampOf(key), request: randomUUID() }
  let isRepeat = false
  return api.call(async (rest, common) => {
    // The first attempt may have arrived although its answer did not.
    const earlier = isRepeat ? (await rest.repos.listDeployments({ ...common, environment })).data : []
    const own = earlier.find((one) => textAt(one.payload, 'request') === payload.request)
    if (own) return own.id
    isRepeat = true
    // By default GitHub would merge the default branch in, and wait for this very run's checks.
    const options = { auto_merge: false, required_contexts: [], transient_environment: isPreview }
    const { data } = await rest.repos.createDeployment({ ...common, ...options, ref: commit, environment, payload })
    if (!('id' in data)) throw Object.assign(new Error(data.message), { status: 409 })
    return data.id
  })
}

export async function setDeploymentStatus(
  api: GitHubApi,
  target: DeploymentTarget,
  id: number,
  { state, description, url }: DeploymentStatus
): Promise<void> {
  // A redacted URL would be a broken link.
  const isLink = url !== undefined && /^https?:\/\//.test(url) && !url.includes('***')
  const links = { log_url: target.runUrl, environment_url: isLink ? url : undefined }
  // GitHub's own deactivation would also hit other releases in the environment.
  const status = { deployment_id: id, state, description: shorten(description, 140), auto_inactive: false }
  await api.call((rest, common) => rest.repos.createDeploymentStatus({ ...common, ...links, ...status }))
}

/** Other releases' Deployments come in between, but a new release must not read all that an environment has. */
const mostPages = 5

const mostFailures = 10

/** Newest first. */
async function* ownDeployments(api: GitHubApi, { environment, key }: DeploymentTarget): AsyncGenerator<number> {
  for (let page = 1; page <= mostPages; page++) {
    const { data } = await api.call((rest, common) =>
      rest.repos.listDeployments({ ...common, environment, per_page: 100, page })
    )
    for (const { id, payload } of data.toSorted((a, b) => b.id - a.id)) {
      const [release, namespace, cluster] = ['release', 'namespace', 'cluster'].map((part) => textAt(payload, part))
      if (matchOf(key, { release, namespace, cluster })) yield id
    }
    if (data.length < 100) return
  }
}

async function stateOf(api: GitHubApi, id: number): Promise<string | undefined> {
  const { data } = await api.call((rest, common) =>
    rest.repos.listDeploymentStatuses({ ...common, deployment_id: id, per_page: 1 })
  )
  return data[0]?.state
}

/** The one that a paused or killed rollout left in progress. Runs that were refused since have left failed ones. */
export async function findUnfinished(
  api: GitHubApi,
  target: DeploymentTarget,
  before = Infinity
): Promise<number | undefined> {
  let asked = 0
  for await (const id of ownDeployments(api, target)) {
    if (id >= before) continue
    const state = await stateOf(api, id)
    if (state === 'in_progress') return id
    if (state !== 'failure' || ++asked === mostFailures) break
  }
  return undefined
}

/**
 * Marks the release's Deployments inactive, newest first, until one already is. IDs from `from` on are skipped.
 * One that failed never served, so nothing supersedes it.
 */
export async function deactivate(
  api: GitHubApi,
  target: DeploymentTarget,
  description: 'Removed' | 'Asleep' | 'Superseded',
  from = Infinity
): Promise<void> {
  for await (const id of ownDeployments(api, target)) {
    if (id >= from) continue
    const state = await stateOf(api, id)
    if (state === 'inactive') return
    if (description === 'Superseded' && (state === 'failure' || state === 'error')) continue
    await setDeploymentStatus(api, target, id, { state: 'inactive', description })
  }
}
