import { mustBe } from '../../support/action.ts'
import { byHand } from '../../support/by-hand.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { hold, release } from '../../support/held-jobs.ts'
import { claim, deployment, idle, image, job, object, serve } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import { documentedRules } from '../../support/roles.ts'
import { volumeFor } from '../../support/volumes.ts'

const app = { matchLabels: { app: 'web' } }

const held = ['sh', '-c', `echo began; ${hold}`]

const taskPod = async (box) => (await box.list('pod', '-l', 'kube-release/run-of=shop'))[0]

const without = (rules, resource) => rules.filter(({ resources }) => !resources.includes(resource))

test.concurrent(
  "a task runs beside an app whose probes, anti-affinity, budget and policy are the server's",
  async () => {
    const box = await sandbox()
    const throughToApp = { httpGet: { path: '/busybox', port: 8080 }, periodSeconds: 1, timeoutSeconds: 30 }
    const apart = [{ labelSelector: app, topologyKey: 'kubernetes.io/hostname' }]
    const web = deployment('web', {
      pod: {
        affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: apart } },
        volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }]
      }
    })
    web.spec.template.spec.containers.push({
      name: 'proxy',
      image,
      command: ['sh', '-c', serve.replace('8080', '9090')],
      startupProbe: { ...throughToApp, failureThreshold: 90 },
      livenessProbe: throughToApp
    })
    const access = { podSelector: { matchLabels: { app: 'db' } }, ingress: [{ from: [{ podSelector: app }] }] }
    await volumeFor(box, 'data')
    await box.deploy([
      web,
      claim('data'),
      object('policy/v1', 'PodDisruptionBudget', 'web', { spec: { selector: app, maxUnavailable: 1 } }),
      object('networking.k8s.io/v1', 'NetworkPolicy', 'db', { spec: access })
    ])
    const inputs = { command: 'run', from: 'Deployment/web' }

    const running = box.start(null, { ...inputs, args: held })
    await running.says('| began')
    const { metadata, spec } = await taskPod(box)
    const copy = (await box.list('networkpolicy')).find((one) => one.metadata.name !== 'db')
    expect([metadata.labels.app, copy.spec.podSelector]).toEqual([undefined, access.podSelector])
    expect(metadata.labels).toMatchObject(copy.spec.ingress[0].from[0].podSelector.matchLabels)
    expect(JSON.stringify(spec.affinity.nodeAffinity)).toContain(spec.nodeName)
    await eventually(async () => (await box.get('pdb', 'web')).status.disruptionsAllowed === 1)
    await release(box, metadata.name)
    expect(mustBe('completed', await running.ended).warnings).toBe('')
    await eventually(async () => (await box.names('networkpolicy')).length === 1)

    // This Role can neither copy the policy nor list the budget, so the label has to stay.
    const kubeconfig = await box.account(without(documentedRules('deployer'), 'poddisruptionbudgets'))
    const { log, warnings } = await box.expect('completed', null, { ...inputs, args: 'true', kubeconfig })
    expect(log).toContain('so it is put beside the app')
    expect(warnings).toContain('PodDisruptionBudget/web allows no eviction')
    expect(await box.names('job')).toEqual([])
  }
)

/** Yearly. Its own Jobs have no pods, and run until they are deleted. */
const cronJob = (name, concurrencyPolicy) =>
  object('batch/v1', 'CronJob', name, {
    spec: {
      schedule: '0 0 1 1 *',
      concurrencyPolicy,
      jobTemplate: { spec: job(name, 'true', { spec: { parallelism: 0 } }).spec }
    }
  })

function makeOverdue(box, name) {
  const status = { lastScheduleTime: new Date(Date.now() - 400 * 86_400_000).toISOString() }
  return box.kubectl('patch', 'cronjob', name, '--subresource=status', '-p', JSON.stringify({ status }))
}

test.concurrent('a task and the Jobs of a CronJob with Forbid take turns', async () => {
  const box = await sandbox()
  const hand = byHand(box)
  await box.deploy(cronJob('backup', 'Forbid'))
  const scheduled = async () => (await box.names('job')).filter((name) => /^backup-\d+$/.test(name))
  const inputs = { command: 'run', from: 'CronJob/backup' }
  await box.kubectl('create', 'job', 'by-hand', '--from=cronjob/backup')

  const running = box.start(null, { ...inputs, args: held })
  await running.says('waiting for Job/by-hand to end')
  expect(await box.names('pod')).toEqual([])
  await hand.delete('job', 'by-hand')
  await running.says('| began')

  const kubeconfig = await box.account(without(documentedRules('deployer'), 'cronjobs/status'))
  const second = box.start(null, { ...inputs, args: 'true', kubeconfig })
  await second.says('waiting for Job/backup-run-')
  second.child.kill('SIGINT')
  expect(mustBe('failed', await second.ended).log).toMatch(
    /without patch on cronjobs\/status[^]*The task did not start/
  )

  await makeOverdue(box, 'backup')
  await eventually(async () => (await box.list('event')).some(({ reason }) => reason === 'JobAlreadyActive'))
  expect(await scheduled()).toEqual([])
  await release(box, (await taskPod(box)).metadata.name)
  mustBe('completed', await running.ended)
  await eventually(async () => (await scheduled()).length === 1)
})

test.concurrent("a task that is cancelled in line does not stay among its CronJob's Jobs", async () => {
  const box = await sandbox()
  await box.deploy(cronJob('backup', 'Forbid'))
  await box.kubectl('create', 'job', 'by-hand', '--from=cronjob/backup')
  const active = async () => (await box.get('cronjob', 'backup')).status.active ?? []
  const waiting = box.start(null, { command: 'run', from: 'CronJob/backup', args: 'true' })
  await waiting.says('waiting for Job/by-hand to end')
  expect(await active()).toHaveLength(1)

  waiting.child.kill('SIGINT')
  const { post } = await waiting.ended
  await eventually(async () => (await box.names('job')).length === 1)
  await post()
  expect(await active()).toEqual([])
})

test.concurrent('with Replace, the next scheduled Job ends a task, and the report says why', async () => {
  const box = await sandbox()
  await box.deploy(cronJob('sync', 'Replace'))
  const running = box.start(null, { command: 'run', from: 'CronJob/sync', args: held })
  await running.says('| began')
  await makeOverdue(box, 'sync')
  expect(mustBe('failed', await running.ended).log).toContain('has concurrencyPolicy Replace, so it deletes a task')
})

/** Does these to the requests for a log, one each, and the last to all that follow. */
const faultyLogs = (...faults) =>
  faultProxy((request) => {
    if (!request.url.includes('/log?')) return undefined
    request.cutAt = 2000
    return faults.length > 1 ? faults.shift() : faults[0]
  })

const numbersIn = ({ log }) => log.match(/(?<=\| )\d+$/gm).map(Number)

const upTo = (last) => Array.from({ length: last }, (_none, index) => index + 1)

// A busy containerd drops what it has not yet read when a container ends.
const counting = 'seq 100; sleep 2; seq 101 200; sleep 3'

test.concurrent('a broken log goes on with no line lost or repeated, and says so where it cannot', async () => {
  const box = await sandbox()
  const broken = await faultyLogs('reset', 'break-stream', 500, 'end-stream', undefined)
  const deployed = await box.deploy([idle('web'), job('count', counting)], { kubeconfig: broken.kubeconfig() })
  expect([numbersIn(deployed), deployed.warnings]).toEqual([upTo(200), ''])

  const lost = await faultyLogs('break-stream', 404)
  const inputs = { command: 'run', from: 'Job/count', kubeconfig: lost.kubeconfig() }
  const { warnings } = await box.expect('completed', null, inputs)
  expect(warnings).toMatch(/Lines may be missing from the log of Job\/count-run-\w+: its pod is gone/)
})
