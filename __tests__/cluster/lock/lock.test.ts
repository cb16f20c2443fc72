import { mustBe } from '../../support/action.ts'
import { encodeRecord, sandbox, toYaml } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap, failing, idle, object, service } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'

/** Never ready here, and never hopeless. */
const endless = service('edge', { type: 'LoadBalancer' })

test.concurrent("two deploys queue, the second names the first's run, and one revision ends deployed", async () => {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  const first = box.start([configMap('a'), endless], {}, github.run({ number: 1 }))
  await first.says('waiting   Service/edge')
  const second = box.start(configMap('a', { a: '2' }), {}, github.run({ number: 2 }))
  await second.says('Waiting for run 1 of deploy (https://github.example/acme/shop/actions/runs/9001)')
  await box.kubectl(
    'patch',
    'service',
    'edge',
    '--subresource=status',
    '-p',
    '{"status":{"loadBalancer":{"ingress":[{"ip":"192.0.2.7"}]}}}'
  )
  expect(mustBe('deployed', await first.ended).outputs.url).toBe('http://192.0.2.7')
  mustBe('deployed', await second.ended)
  expect(await box.statuses()).toEqual(['superseded', 'deployed'])
})

test.concurrent('four deploys that start together all succeed, one after another', async () => {
  const box = await sandbox()
  const names = ['1', '2', '3', '4']
  for (const a of names)
    box.write({
      [`${a}.json`]: JSON.stringify({
        apiVersion: 'v1',
        kind: 'List',
        items: [configMap('shared', { a }), configMap(`own-${a}`)]
      })
    })
  await Promise.all(names.map((a) => box.deploy(null, { manifests: `${a}.json` })))
  expect(await box.statuses()).toEqual(['superseded', 'superseded', 'superseded', 'deployed'])
  expect(await box.names('configmap')).toEqual([`own-${(await box.get('configmap', 'shared')).data.a}`, 'shared'])
})

test.concurrent(
  'after a cancel or a kill the post step undoes, and the comment does not stay at "deploying"',
  async () => {
    const [box, github] = [await sandbox(), await loopbackGitHub()]
    await box.deploy([configMap('a'), idle('web')])
    const cases = [
      ['SIGINT', 'rollback-on-failure', ['superseded', 'failed', 'deployed'], '1'],
      ['SIGKILL', 'rollback-on-failure', ['superseded', 'failed', 'deployed'], '1'],
      ['SIGINT', 'cleanup-on-fail', ['deployed', 'failed'], '2']
    ]
    for (const [index, [signal, undo, statuses, value]] of cases.entries()) {
      const earlier = (await box.statuses()).length - 1
      const newStatuses = async () => (await box.statuses()).slice(earlier)
      const running = box.start(
        [configMap('a', { a: '2' }), idle('web'), endless],
        { ...github.inputs, [undo]: true, environment: 'prod' },
        github.run({ pull: 7, number: index + 1 })
      )
      await running.says('waiting   Service/edge')
      await eventually(() => github.comments[0]?.body.includes('Deploying') && github.states()[index]?.length)
      running.child.kill(signal)
      const run = await running.ended
      if (signal === 'SIGINT')
        expect([run.status, run.code, await newStatuses()]).toEqual(['failed', 1, ['deployed', 'failed']])
      expect((await run.post()).code).toBe(0)
      expect([await newStatuses(), await box.names('service'), await box.value('a')]).toEqual([statuses, [], value])
      expect(github.comments.map(({ body }) => body)).toEqual([expect.stringContaining('**Cancelled')])
      expect(github.states().map((states) => states.at(-1))).toEqual(Array(index + 1).fill('failure'))
    }
  }
)

test.concurrent('the post step does nothing after a finished run, or once another run has deployed', async () => {
  const box = await sandbox()
  expect((await (await box.deploy(configMap('a'), { 'cleanup-on-fail': true })).post()).log).toBe('')
  const running = box.start([configMap('a'), configMap('b'), endless], { 'cleanup-on-fail': true })
  await running.says('waiting   Service/edge')
  running.child.kill('SIGINT')
  const cancelled = await running.ended
  await box.deploy([configMap('a'), configMap('b')])
  expect((await cancelled.post()).log).toContain('nothing was undone')
  expect(await box.names('configmap')).toEqual(['a', 'b'])
})

test.concurrent("Helm's fresh pending record is waited for, and ours blocks helm upgrade", async () => {
  const box = await sandbox()
  box.write({ 'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n' })
  const running = box.start([configMap('a'), endless])
  await running.says('waiting   Service/edge')
  await expect(box.helm(['upgrade', 'shop', './chart'])).rejects.toThrow('another operation')
  running.child.kill('SIGINT')
  await running.ended

  const record = {
    name: 'shop',
    namespace: box.namespace,
    version: 2,
    info: { status: 'pending-upgrade' },
    manifest: ''
  }
  const labels = { owner: 'helm', name: 'shop', version: '2', status: 'pending-upgrade' }
  await box.apply(
    object('v1', 'Secret', 'sh.helm.release.v1.shop.v2', {
      type: 'helm.sh/release.v1',
      metadata: { labels },
      data: { release: encodeRecord(record) }
    })
  )
  expect((await box.fail(configMap('a'), { timeout: '3s' })).log).toMatch(
    /counts as abandoned in 1[45]m[^]*Helm still holds revision 2/
  )
})

test.concurrent('a run stops when its record is deleted, and does not bring it back', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  const running = box.start([idle('web'), endless], { kubeconfig: proxy.kubeconfig(), 'cleanup-on-fail': true })
  await running.says('waiting   Service/edge')
  await box.kubectl('delete', 'secret', 'sh.helm.release.v1.shop.v1')
  expect(mustBe('failed', await running.ended).log).toContain('the record of revision 1 was deleted')
  expect([await box.records(), proxy.writes().filter(({ method }) => method === 'DELETE')]).toEqual([[], []])
})

test.concurrent.each([
  [{ command: 'uninstall' }, 'uninstalled', 'There is no release shop'],
  [{ manifests: 'next.yaml', 'create-namespace': true }, 'deployed', 'Created the namespace'],
  [{ manifests: 'next.yaml' }, 'failed', 'does not exist. Create it']
])('%j plans again when the namespace has gone before the lock is taken', async (inputs, status, text) => {
  const box = await sandbox()
  await box.deploy(configMap('a'))
  box.write({ 'next.yaml': toYaml(configMap('a', { a: '2' })) })
  let deleted
  const proxy = await faultProxy(async ({ isWrite }) => {
    if (isWrite) await (deleted ??= box.kubectl('delete', 'namespace', box.namespace))
  })
  expect((await box.expect(status, null, { ...inputs, kubeconfig: proxy.kubeconfig() })).log).toContain(text)
})

test.concurrent('a rollback that cannot begin because the namespace was deleted says so', async () => {
  const box = await sandbox()
  await box.deploy(configMap('a'))
  let deleted
  const proxy = await faultProxy(async ({ method, body }) => {
    if (method === 'POST' && body.includes('sh.helm.release.v1.shop.v3'))
      await (deleted ??= box.kubectl('delete', 'namespace', box.namespace, '--wait=false'))
  })
  const inputs = { 'rollback-on-failure': true, kubeconfig: proxy.kubeconfig() }
  const { log } = await box.fail([configMap('a', { a: '2' }), failing('bad')], inputs)
  // On a busy machine, a heartbeat may find the records gone first.
  expect(log).toMatch(/revision 3 could not be created, as happens when the namespace|record of revision 2 was deleted/)
})
