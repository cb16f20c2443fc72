import { byHand } from '../../support/by-hand.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import {
  autoscaler,
  claim,
  configMap,
  envFrom,
  idle,
  object,
  secret,
  service,
  statefulSet
} from '../../support/objects.ts'
import { instantJob } from '../../support/podless.ts'
import { documentedRules } from '../../support/roles.ts'
import { canary } from '../../support/rollouts.ts'
import { versionedApp } from '../../support/versioned-app.ts'

const without = (resource) =>
  documentedRules('reader').map((rule) => ({ ...rule, resources: rule.resources.filter((one) => one !== resource) }))

/** Each row of the log with its diff, less what only says that it is unchecked. */
const rowsOf = ({ log }) =>
  log
    .replace(/(?<=name=)"(\w+)"/g, '$1')
    .match(/^(delete|replace|restart|may restart|run|create|update|keep) +\S+\/.*(\n {4}.*)*/gm)
    ?.map((row) =>
      row.replace(/(; | \()unchecked: this account can only read\)/, (_all, start) => (start === '; ' ? ')' : ''))
    )

/** Plans with both accounts, and insists that they say the same. */
async function planBoth(box, reader, manifests, inputs = {}) {
  const [read, written] = [
    await box.plan(manifests, { ...inputs, kubeconfig: reader }),
    await box.plan(manifests, inputs)
  ]
  expect(rowsOf(read)).toEqual(rowsOf(written))
  expect([read.changes, read.outputs['plan-digest'], read.warnings]).toEqual([
    written.changes,
    written.outputs['plan-digest'],
    written.warnings
  ])
  return read
}

const tuned = (container = {}, pod = {}) => ({
  container: {
    resources: { requests: { cpu: 0.5, memory: '1024Mi' } },
    env: [
      { name: 'EMPTY', value: '' },
      { name: 'MODE', value: 'fast' },
      { name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } }
    ],
    ports: [{ containerPort: 8080 }],
    ...container
  },
  pod: { hostNetwork: false, nodeSelector: { disk: 'ssd', zone: 'a' }, tolerations: [{ key: 'a', value: 'b' }], ...pod }
})

const frozen = (a) => ({ ...configMap('frozen', { a }, { replace: 'true' }), immutable: true })

const db = (storage, options = {}) =>
  statefulSet('db', {
    notes: { replace: 'true' },
    ...options,
    spec: {
      replicas: 0,
      volumeClaimTemplates: [
        { metadata: { name: 'data' }, spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } } }
      ]
    }
  })

const binding = (role) =>
  object(
    'rbac.authorization.k8s.io/v1',
    'RoleBinding',
    'app',
    { roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: role } },
    { replace: 'true' }
  )

test.concurrent("the manual's reader plans what the deployer would, and its digest opens the gate", async () => {
  const box = await sandbox()
  const reader = await box.account(documentedRules('reader'))
  const reading = { container: { env: [envFrom('secret', 'keys', 'key')] } }
  const same = [idle('scaled', tuned()), autoscaler('scaled', 1), idle('edited', tuned()), idle('reader', reading)]
  await box.deploy(
    [
      ...same,
      ...['image', 'labelled', 'loosened'].map((name) => idle(name, tuned())),
      configMap('settings', { a: '1', dropped: '1' }),
      configMap('gone'),
      secret('keys', { key: 'first-key' }),
      service('image', { ports: [{ port: 80, targetPort: 8080 }] }),
      frozen('1'),
      db('1Gi'),
      binding('view'),
      instantJob('migrate')
    ],
    { wait: false }
  )
  await byHand(box).patch('deployment', 'scaled', { metadata: { annotations: { seen: 'yes' } } })
  await box.kubectl('set', 'env', 'deployment/edited', 'MODE=debug', 'ADDED=1')

  const labelled = idle('labelled', tuned())
  const next = [
    ...same,
    idle('image', tuned({ image: 'registry.test/app:2' })),
    { ...labelled, metadata: { ...labelled.metadata, labels: { team: 'cart' } } },
    idle('loosened', tuned({}, { nodeSelector: { disk: 'ssd' } })),
    configMap('settings', { a: '2' }),
    configMap('new'),
    secret('keys', { key: 'second-key' }),
    service('image', { ports: [{ port: 81, targetPort: 8080 }] }),
    frozen('2'),
    db('2Gi'),
    binding('edit'),
    instantJob('migrate', 'echo v2')
  ]
  const plan = await planBoth(box, reader, next)
  expect(plan.changes).toMatchObject({
    'Deployment/scaled': 'unchanged',
    'ConfigMap/gone': 'deleted',
    'StatefulSet/db': 'replaced'
  })
  const written = plan.resources.filter(({ change }) => !['unchanged', 'deleted'].includes(change))
  expect([written.length, ...new Set(written.map(({ state }) => state))]).toEqual([13, 'unchecked'])
  expect(plan.summary).toContain('The server has not checked 13 changes, because this account can only read.')
  expect(plan.everything).not.toMatch(/(first|second)-key/)
})

test.concurrent('a reader plans every command, and writes nothing', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  const reader = await box.account(documentedRules('reader'))
  const app = (tag) => [configMap('a', { a: tag }), idle('web', { container: { image: `registry.test/app:${tag}` } })]
  await planBoth(box, reader, app('1'))
  await box.deploy(app('1'))
  const { outputs } = await planBoth(box, reader, app('2'))
  await box.deploy(app('2'), { 'expect-plan': outputs['plan-digest'] })
  for (const command of ['rollback', 'uninstall']) await planBoth(box, reader, null, { command })
  await planBoth(box, reader, null, {
    release: 'images',
    workloads: 'Deployment/web',
    images: 'registry.test/app:3',
    'pin-images': false
  })

  const kubeconfig = proxy.kubeconfig({ user: { token: /token: (?:>-\s+)?(\S+)/.exec(reader)[1] } })
  const restart = await box.plan(null, { command: 'restart', kubeconfig })
  const run = await box.plan(null, { command: 'run', from: 'Deployment/web', args: 'true', kubeconfig })
  expect([restart, run].map(({ resources }) => resources.map(({ state }) => state))).toEqual([
    ['unchecked'],
    ['unchecked']
  ])
  expect(proxy.writes()).toEqual([])
  expect((await box.fail(app('3'), { kubeconfig })).log).toContain('cannot patch resource')
})

test.concurrent(
  'a reader is refused what the deployer would be, and is red where it cannot see a deletion',
  async () => {
    const box = await sandbox()
    const [web, old] = [idle('web'), service('old')]
    await box.deploy([web, old, claim('data'), configMap('a')])
    const plan = async (status, rules, manifests) =>
      box.expect(status, manifests, { 'dry-run': true, kubeconfig: await box.account(rules) })
    const moved = idle('web', { spec: { selector: { matchLabels: { app: 'other' } } } })
    expect((await plan('failed', without(''), [moved, old])).log).toContain('spec.selector cannot be changed in place')

    const blind = await plan('failed', without('services'), [web, claim('data'), configMap('a')])
    expect([blind.outputs['plan-digest'], blind.outputs.cause]).toEqual([
      '',
      expect.stringMatching(/^Service\/old may be deleted/)
    ])
    expect((await plan('failed', without('services'), [web, old])).log).toMatch(
      /Service\/old: .*cannot get resource "services"/
    )
    expect((await plan('failed', without('pods'), [web, old, claim('data')])).log).toMatch(
      /cannot tell what would be deleted.*list pods/
    )
    const partly = await plan('planned', without('horizontalpodautoscalers'), [web, old, claim('data'), configMap('a')])
    expect(partly.warnings).toMatch(/This plan may be wrong .*list horizontalpodautoscalers/)
  }
)

test.concurrent('an account that deploys still fails its plan for a verb that it lacks', async () => {
  const box = await sandbox()
  const kubeconfig = await box.account([
    ...documentedRules('reader'),
    { apiGroups: [''], resources: ['secrets'], verbs: ['*'] }
  ])
  expect((await box.fail(configMap('a'), { 'dry-run': true, kubeconfig })).log).toContain(
    'cannot patch resource "configmaps"'
  )
})

test.concurrent('without secrets, a reader still tells a certain restart from one that may happen', async () => {
  const box = await sandbox()
  const reading = (name, key, mode) =>
    idle(name, { container: { env: [envFrom('secret', 'login', key), { name: 'MODE', value: mode }] } })
  const app = (mode) => [
    secret('login', { password: '${secrets.PASSWORD}', user: 'the-shop' }),
    reading('sure', 'password', mode),
    reading('unsure', 'password', 'same'),
    reading('not', 'user', 'same')
  ]
  await box.deploy(app('old'), { secrets: 'PASSWORD=first-password' })
  const plan = await planBoth(box, await box.account(documentedRules('reader')), app('new'), { labels: 'team=cart' })
  expect(plan.log).toMatch(
    /^restart +Deployment\/sure[^]*^may restart +Deployment\/unsure[^]*^update +Deployment\/not/m
  )
})

test.concurrent('a reader plans the end of a paused rollout alike, and sees replicas fall back to one', async () => {
  const box = await sandbox()
  const reader = await box.account(documentedRules('reader'))
  await box.deploy([versionedApp('web', 'v1'), idle('worker')])
  await box.expect('paused', [versionedApp('web', 'v2'), idle('worker')], canary('pause'))
  for (const command of ['promote', 'abort']) await planBoth(box, reader, null, { command })
  const worker = idle('worker', { spec: { replicas: undefined }, pod: { tolerations: [] } })
  const { summary } = await planBoth(
    box,
    reader,
    JSON.stringify(worker) + '\n---\n' + JSON.stringify(versionedApp('web', 'v1'))
  )
  expect(summary.split('<details')[0]).toContain('scales from 0 to 1')
})
