import { randomUUID } from 'node:crypto'
import { textAt } from '../model/field-path.ts'
import { shorten } from '../model/wording.ts'
import type { GitHubApi } from './api.ts'

export interface Stage {
  environment: string
  release: string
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
  { environment, release, isPreview }: Stage,
  commit: string
): Promise<number> {
  const payload = { release, request: randomUUID() }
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
  stage: Stage,
  id: number,
  { state, description, url }: DeploymentStatus
): Promise<void> {
  const links = { log_url: stage.runUrl, environment_url: /^https?:\/\//.test(url ?? '') ? url : undefined }
  await api.call((rest, common) =>
    // GitHub's own deactivation would also hit other releases in the environment.
    rest.repos.createDeploymentStatus({
      ...common,
      ...links,
      deployment_id: id,
      state,
      description: shorten(description, 140),
      auto_inactive: false
    })
  )
}

/** Marks the release's deployments inactive, newest first, up to the first that already is. */
export async function deactivate(api: GitHubApi, stage: Stage, before = Infinity): Promise<void> {
  const { data } = await api.call((rest, common) =>
    rest.repos.listDeployments({ ...common, environment: stage.environment, per_page: 100 })
  )
  const own = data
    .filter(({ id, payload }) => id < before && textAt(payload, 'release') === stage.release)
    .sort((a, b) => b.id - a.id)
  for (const { id } of own) {
    const statuses = await api.call((rest, common) =>
      rest.repos.listDeploymentStatuses({ ...common, deployment_id: id, per_page: 1 })
    )
    if (statuses.data[0]?.state === 'inactive') return
    await setDeploymentStatus(api, stage, id, {
      state: 'inactive',
      description: before === Infinity ? 'Removed' : 'Superseded'
    })
  }
}
