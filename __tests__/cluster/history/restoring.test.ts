import { mustBe } from '../../support/action.ts'
import { deny } from '../../support/admission.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { loopbackGitHub } from '../../support/github.ts'
import {
  broken,
  claim,
  configMap,
  definition,
  failing,
  idle,
  image,
  pending,
  secret,
  widget
} from '../../support/objects.ts'
import { eventually, sleep } from '../../support/processes.ts'
import { storageClassWithVolume } from '../../support/volumes.ts'

const undo = { 'rollback-on-failure': true }

const at = (a) => configMap('a', { a })

/** Holds back the answer to the creation of revision 3 for longer than the time between two heartbeats. */
async function slowAtRollback() {
  let held
  const proxy = await faultProxy((request) => {
    if (request.method === 'POST' && request.body.includes('"sh.helm.release.v1.shop.v3"'))
      request.onAnswer = () => (held ??= sleep(7000))
  })
  return { kubeconfig: proxy.kubeconfig(), wasHeld: () => held !== undefined }
}

test.concurrent.each(['main', 'post'])(
  "the %s step's rollback survives a heartbeat of the failed revision just after its own record is made",
  async (step) => {
    const [box, { kubeconfig, wasHeld }] = [await sandbox(), await slowAtRollback()]
    await box.deploy(at('1'))
    const running = box.start([at('2'), pending('gate', { 'depends-on': 'ConfigMap/a' })], { ...undo, kubeconfig })
    await box.appears('configmap', 'gate')
    if (step === 'main') {
      await box.settle('gate', 'bad')
      mustBe('rolled-back', await running.ended)
    } else {
      running.child.kill('SIGINT')
      await (await running.ended).post()
    }
    expect([wasHeld(), await box.value('a'), await box.names('configmap')]).toEqual([true, '1', ['a']])
    expect(await box.statuses()).toEqual(['superseded', 'failed', 'deployed'])
  }
)

async function withClaim() {
  const box = await sandbox()
  const storageClassName = await storageClassWithVolume(box)
  return {
    box,
    data: (storage) => claim('data', { storageClassName, resources: { requests: { storage } } }),
    isBound: async () => (await box.get('pvc', 'data')).status.phase === 'Bound',
    size: async () => (await box.get('pvc', 'data')).spec.resources.requests.storage
  }
}

test.concurrent.each(['rollback-on-failure', 'the rollback command'])(
  '%s keeps and names a claim that has grown, and restores the rest',
  async (route) => {
    const { box, data, isBound, size } = await withClaim()
    await box.deploy([data('1Gi'), at('1'), idle('web')])
    await eventually(isBound)
    const bad = [data('2Gi'), at('2'), broken('web')]
    const run =
      route === 'rollback-on-failure'
        ? await box.expect('rolled-back', bad, undo)
        : await box.fail(bad).then(() => box.rollback())
    expect(run.warnings).toMatch(/PersistentVolumeClaim\/data.*storage/)
    const { containers } = (await box.get('deployment', 'web')).spec.template.spec
    expect([containers[0].image, await box.value('a'), await size()]).toEqual([image, '1', '2Gi'])
    expect(await box.statuses()).toEqual(['superseded', 'failed', 'deployed'])

    // The restored revision is the one that the next failure goes back to.
    await box.expect('rolled-back', [data('2Gi'), at('3'), idle('web'), failing('bad')], undo)
    expect([await box.value('a'), await size()]).toEqual(['1', '2Gi'])
  }
)

test.concurrent('a rollback whose one difference cannot go back changes nothing, and names it', async () => {
  const [{ box, data, isBound }, proxy] = [await withClaim(), await faultProxy()]
  await box.deploy(data('1Gi'))
  await eventually(isBound)
  await box.deploy(data('2Gi'))
  const { warnings } = await box.rollback({ kubeconfig: proxy.kubeconfig() })
  expect(warnings).toMatch(/PersistentVolumeClaim\/data.*storage/)
  expect(proxy.writes().filter(({ url }) => !url.includes('/secrets'))).toEqual([])
})

test.concurrent(
  'a rollback goes round what is now immutable, refused by a policy, no longer served or owned by another release',
  async () => {
    const box = await sandbox()
    const group = `${unique('g')}.example.com`
    const crd = definition(group, { versions: ['v2', 'v1'] })
    await box.apply(crd)
    await box.kubectl('wait', '--for=condition=Established', `crd/widgets.${group}`)
    const policed = (a) => configMap('policed', { a, policed: 'yes' })
    await box.deploy([at('1'), configMap('frozen'), policed('1'), configMap('moved'), widget(group, 'w')])
    await box.deploy([
      at('2'),
      { ...configMap('frozen', { a: '2' }), immutable: true },
      policed('2'),
      { ...widget(group, 'w', { size: 2 }), apiVersion: `${group}/v2` }
    ])
    await box.deploy(configMap('moved', { a: 'theirs' }), { release: 'other' })
    crd.spec.versions[1].served = false
    await box.apply(crd)
    const unless = "!('policed' in object.data) || object.data.a != '1'"
    await deny(box, { resource: 'configmaps', operation: 'UPDATE', message: 'too old', unless })
    await eventually(() => box.refuses(policed('1'), 'too old'))

    const { warnings } = await box.rollback()
    for (const name of ['ConfigMap/frozen', 'ConfigMap/policed', 'ConfigMap/moved', 'Widget/w'])
      expect(warnings).toContain(name)
    expect(await Promise.all(['a', 'frozen', 'policed', 'moved'].map(box.value))).toEqual(['1', '2', '2', 'theirs'])
    expect((await box.get(`widgets.v2.${group}`, 'w')).spec.size).toBe(2)

    // What could not go back is still the release's own.
    await box.uninstall()
    expect([await box.names('configmap'), await box.names(`widgets.v2.${group}`)]).toEqual([['moved'], []])
    await box.kubectl('delete', 'crd', `widgets.${group}`, '--wait=false')
  }
)

test.concurrent('each rollback goes one good revision further back, but a re-run of one does not', async () => {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  const rollback = async (status, run) => {
    await box.expect(status, null, { command: 'rollback' }, run && github.run(run))
    return box.value('a')
  }
  for (const a of ['1', '2', '3', '4']) await box.deploy(at(a))
  expect(await rollback('rolled-back', { number: 10 })).toBe('3')
  expect(await rollback('unchanged', { number: 10, attempt: 2 })).toBe('3')
  expect(await rollback('rolled-back', { number: 11 })).toBe('2')
  expect(await rollback('rolled-back')).toBe('1')
  expect((await box.fail(null, { command: 'rollback' })).log).toContain('no earlier good revision')
})

test.concurrent("a rollback that changes a Secret's values says so, without showing them", async () => {
  const box = await sandbox()
  const app = (password) => [secret('login', { password }), secret('same', { key: 'never-changes' })]
  await box.deploy(app('first-password'))
  await box.deploy(app('second-password'))
  const run = await box.rollback()
  const aboutValues = run.log.match(/^.*\bvalues?\b.*$/gim)?.join('\n')
  expect(aboutValues).toContain('Secret/login')
  expect(aboutValues).not.toContain('Secret/same')
  expect(run.everything).not.toMatch(/first-password|second-password/)
  expect(await box.secretValue('login', 'password')).toBe('first-password')
})

test.concurrent(
  "what a killed run's write creates only after the next deploy is deleted by the one after",
  async () => {
    const box = await sandbox()
    const delayed = Promise.withResolvers()
    const proxy = await faultProxy((request) => {
      if (!request.isWrite || !request.url.includes('/configmaps/late')) return undefined
      delayed.resolve(request)
      return 'stall'
    })
    await box.deploy(at('1'))
    const running = box.start([at('1'), configMap('late')], { kubeconfig: proxy.kubeconfig() })
    const request = await delayed.promise
    running.child.kill('SIGKILL')
    await running.ended
    await box.expireLock()
    await box.deploy(at('2'))
    expect(await proxy.deliver(request)).toBe(201)
    await box.deploy(at('2'))
    expect(await box.names('configmap')).toEqual(['a'])
  }
)

test.concurrent.each([
  ['rollback-on-failure', 'rolled-back', 'deploy'],
  ['rollback-on-failure', 'rolled-back', 'uninstall'],
  ['cleanup-on-fail', 'failed', 'deploy']
])('what a write creates only after the %s (%s) is deleted by the next %s', async (input, status, command) => {
  const box = await sandbox()
  let delayed
  const proxy = await faultProxy((request) => {
    if (!request.isWrite || !request.url.includes('/configmaps/late')) return undefined
    if (delayed) return 403
    delayed = request
    return 'reset'
  })
  await box.deploy(at('1'))
  await box.expect(status, [at('1'), configMap('late')], { [input]: true, kubeconfig: proxy.kubeconfig() })
  expect(await proxy.deliver(delayed)).toBe(201)
  const run = await (command === 'deploy' ? box.deploy(at('2')) : box.uninstall())
  expect([run.changes['ConfigMap/late'], await box.get('configmap', 'late')]).toEqual(['deleted', undefined])
})
