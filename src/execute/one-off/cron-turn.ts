import { hasStatus, ignoring } from '../../kube/api-error.ts'
import { pathOf, type Address, type Cluster } from '../../kube/cluster.ts'
import { knownTypes } from '../../kube/known-types.ts'
import { listAt, textAt } from '../../model/field-path.ts'
import { displayName, idOf } from '../../model/identity.ts'
import { isLeaving, namespaceOf, type KubeObject } from '../../model/object.ts'
import { UserError } from '../../model/problem.ts'
import { listSome } from '../../model/wording.ts'
import { exclusivePolicyOf, jobsAhead, turnLabel } from '../../plan/one-off/turns.ts'
import { warn, type ReleaseAccess } from '../../session/session.ts'
import { Interruption, pause } from '../../system/signals.ts'
import { Watches } from '../watches.ts'

// The CronJob controller heeds only the Jobs in `status.active`, whoever owns them, and drops one that is gone. So an
// entry there holds the schedule and cannot outlast its Job, as a suspension would after a lost runner. See syncCronJob:
// https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/controller/cronjob/cronjob_controllerv2.go

/** Creation times have whole seconds, so by then every task that counts as earlier exists. */
const lineUpMs = 1100

function cronJobAddressOf(task: KubeObject): Address | undefined {
  const name = task.metadata.labels?.[turnLabel]
  return name ? { type: knownTypes.cronJob, namespace: namespaceOf(task), name } : undefined
}

async function setListed(cluster: Cluster, task: KubeObject, isListed: boolean): Promise<void> {
  const address = cronJobAddressOf(task)
  const { name, namespace, uid } = task.metadata
  for (;;) {
    const cronJob = address && (await cluster.get(address))
    const listed = listAt(cronJob, 'status', 'active')
    const others = listed.filter((one) => textAt(one, 'name') !== name)
    if (!address || !cronJob || isListed === others.length < listed.length) return
    const active = isListed
      ? [...others, { apiVersion: task.apiVersion, kind: task.kind, name, namespace, uid }]
      : others
    try {
      return void (await cluster.connection.send({
        ...cluster.requestOptions,
        method: 'PATCH',
        path: `${pathOf(address)}/status`,
        contentType: 'application/merge-patch+json',
        body: { metadata: { resourceVersion: cronJob.metadata.resourceVersion }, status: { active } }
      }))
    } catch (error) {
      if (!hasStatus(error, 409)) throw error
    }
  }
}

async function waitForJobsAhead(access: ReleaseAccess, task: KubeObject, cronJob: KubeObject): Promise<void> {
  const { cluster, release } = access
  const nameOf = (object: KubeObject): string => displayName(idOf(object), release)
  const collection = { type: knownTypes.job, namespace: namespaceOf(task) }
  const rule = `${nameOf(cronJob)} has concurrencyPolicy ${exclusivePolicyOf(cronJob)}`
  let ahead = ''
  await pause(lineUpMs, cluster.signal)
  using watches = new Watches(access, undefined)
  const hasTurn = (): true | undefined => {
    if (watches.isDenied(collection)) {
      warn(access, `${rule}, but without list on jobs the task cannot wait for one that runs.`)
      return true
    }
    const jobs = watches.objectsIn(collection)
    if (!jobs) return undefined
    if (!jobs.some((job) => job.metadata.uid === task.metadata.uid && !isLeaving(job)))
      throw new UserError(`${nameOf(task)} was deleted while it waited for its turn, so the task did not start.`)
    const names = listSome(jobsAhead(task, cronJob, jobs).map(nameOf))
    if (names !== '' && names !== ahead)
      access.tell({ type: 'waiting', subject: nameOf(task), text: `waiting for ${names} to end, because ${rule}` })
    ahead = names
    return ahead === '' || undefined
  }
  await watches.until(hasTurn, cluster.signal).catch((error: unknown) => {
    if (!(error instanceof Interruption) || ahead === '') throw error
    throw new UserError(`${error.message} The task did not start, because ${ahead} had not ended, and ${rule}.`)
  })
}

/** Returns once the task, which has no pod yet, is the CronJob's only Job. */
export async function takeTurn(access: ReleaseAccess, task: KubeObject, cronJob: KubeObject): Promise<void> {
  const policy = exclusivePolicyOf(cronJob)
  // With Forbid it gets in line at once, or a Job that overruns its schedule would never leave a gap. With Replace it
  // would be deleted there.
  if (policy === 'Replace') await waitForJobsAhead(access, task, cronJob)
  const isListed = await setListed(access.cluster, task, true).then(() => true, ignoring(403))
  if (!isListed)
    warn(
      access,
      `${displayName(idOf(cronJob), access.release)} has concurrencyPolicy ${policy}, but without patch on cronjobs/status it cannot be kept from starting a Job beside the task.`
    )
  await waitForJobsAhead(access, task, cronJob)
}

/** For a task that is gone. The controller would notice only at the next scheduled time, and so skip a missed one. */
export async function endTurn(cluster: Cluster, task: KubeObject): Promise<void> {
  await setListed(cluster, task, false).catch(ignoring(403, 404))
}
