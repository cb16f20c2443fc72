import { mustBe } from '../../support/action.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { faultProxy, killAfter } from '../../support/fault-proxy.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap, idle, pending } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'

const undo = { 'rollback-on-failure': true }

const upgrade = [configMap('a', { a: '2' }), pending('gate', { 'depends-on': 'ConfigMap/a' })]

async function interrupted(running, signal) {
  running.child.kill(signal)
  return running.ended
}

test.concurrent.each([
  ["preview's teardown", 'SIGINT'],
  ["preview's teardown", 'SIGKILL'],
  ['uninstall', 'SIGINT']
])('the post step does not roll back the %s after %s', async (route, signal) => {
  const [github, release] = [await loopbackGitHub(`acme/${unique('shop')}`), unique('shop')]
  const box = await sandbox()
  const isPreview = route !== 'uninstall'
  const inputs = { ...github.inputs, release, ...(isPreview && { ...undo, preview: true }), timeout: '30s' }
  const held = configMap('held')
  held.metadata.finalizers = ['example.com/hold']
  await box.deploy([held, idle('web')], inputs, github.run({ pull: 7 }))
  github.pulls.set(7, 'closed')
  const removal = { ...inputs, manifests: 'k8s.yaml', ...(!isPreview && { command: 'uninstall', manifests: '' }) }
  const closed = github.run({ pull: 7, action: 'closed', number: 2 })
  const running = box.start(null, removal, closed)
  await eventually(async () => (await box.get('configmap', 'held')).metadata.deletionTimestamp)
  const run = await interrupted(running, signal)
  await box.kubectl('patch', 'configmap', 'held', '--type=merge', '-p', '{"metadata":{"finalizers":null}}')
  expect((await run.post({ ...undo, command: 'deploy', manifests: 'k8s.yaml' })).code).toBe(0)
  expect(await box.names('configmap,deployment')).toEqual([])
  expect((await box.statuses()).filter((status) => status.startsWith('pending'))).toEqual([])
  await box.expect('uninstalled', null, removal, closed)
  expect(await box.records()).toEqual([])
})

const restored = ['1', ['a'], ['superseded', 'failed', 'deployed']]
const cleaned = ['2', ['a'], ['deployed', 'failed']]

/** A release for several runs in turn, as an undo leaves it ready for the next. */
async function deployed() {
  const box = await sandbox()
  await box.deploy(configMap('a'))
  let earlier = 0
  /** With the statuses from the revision that was the last one at the call before. */
  async function outcome() {
    const statuses = (await box.statuses()).slice(earlier)
    earlier += statuses.length - 1
    return [await box.value('a'), await box.names('configmap'), statuses]
  }
  return { box, outcome }
}

// In a nested composite action, the runner evaluates the post step's inputs in the wrong context.
test.concurrent('the post step does what the run asked for, whatever its own inputs say', async () => {
  const { box, outcome } = await deployed()
  const empty = { release: '', namespace: '', kubeconfig: '', manifests: '', 'rollback-on-failure': '' }
  for (const [own, inputs, wrong, expected] of [
    ['lack the undo and name another release', undo, { 'rollback-on-failure': false, release: 'other' }, restored],
    ['are empty', undo, empty, restored],
    ['ask for another undo', { 'cleanup-on-fail': true }, undo, cleaned],
    ['ask for an undo that the run did not', {}, undo, ['2', ['a', 'gate'], ['failed', 'failed']]]
  ]) {
    const running = box.start(upgrade, inputs)
    await box.appears('configmap', 'gate')
    const { code, log } = await (await interrupted(running, 'SIGKILL')).post(wrong)
    expect([own, ...(await outcome()), code, log]).toEqual([own, ...expected, 0, expect.stringContaining('shop')])
  }
  expect((await box.statuses()).slice(-3)).toEqual(['deployed', 'failed', 'failed'])
})

// In a job with a container, the cancel does not reach the main step.
test.concurrent('a main step that still runs stops before the post step does the rollback or the cleanup', async () => {
  const [{ box, outcome }, proxy] = [await deployed(), await faultProxy()]
  const late = configMap('late', {}, { 'depends-on': 'ConfigMap/gate' })
  for (const [input, expected] of [
    ['rollback-on-failure', restored],
    ['cleanup-on-fail', cleaned]
  ]) {
    proxy.decide = () => undefined
    const running = box.start([...upgrade, late], { [input]: true, kubeconfig: proxy.kubeconfig() })
    await box.appears('configmap', 'gate')
    // At the undo's first write, what the main step waits for becomes ready.
    let mainEnded
    proxy.decide = async ({ isWrite, url, method }) => {
      const isUndo = isWrite && (url.includes('/configmaps/a') || (method === 'DELETE' && url.includes('/configmaps/')))
      if (isUndo) await (mainEnded ??= box.settle('gate', 'good').then(() => running.ended))
    }
    await running.post()
    mustBe('failed', await running.ended)
    expect(proxy.writes().filter(({ url }) => url.includes('/configmaps/late'))).toEqual([])
    expect(await outcome()).toEqual(expected)
  }
  proxy.close()
})

test.concurrent('the post step finishes an automatic rollback that was killed halfway', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  await box.deploy(configMap('a'))
  const running = box.start(upgrade, { ...undo, kubeconfig: proxy.kubeconfig() })
  await box.appears('configmap', 'gate')
  killAfter(proxy, running, ({ body }) => body.includes('"sh.helm.release.v1.shop.v3"'))
  await box.settle('gate', 'bad')
  expect((await running.ended).code).toBeNull()
  proxy.decide = () => undefined
  await running.post()
  // The connection that carried the lost answer would keep the process alive.
  proxy.close()
  expect([await box.value('a'), await box.names('configmap')]).toEqual(['1', ['a']])
  expect((await box.statuses()).filter((status) => status !== 'failed')).toEqual(['superseded', 'deployed'])
})

test.concurrent(
  'the tests of an unchanged run that is cancelled or killed do not pass, and nothing is undone',
  async () => {
    const box = await sandbox()
    const app = [configMap('a'), pending('probe', { 'helm.sh/hook': 'test' })]
    await box.deploy(app)
    for (const signal of ['SIGINT', 'SIGKILL']) {
      const running = box.start(app, { ...undo, test: true })
      await running.says('waiting   ConfigMap/probe')
      const { log } = await (await interrupted(running, signal)).post()
      expect(log).toContain('It was running the tests of revision 1, which stays deployed.')
      expect(log).not.toContain('Deployed')
      expect(await box.statuses()).toEqual(['deployed'])
    }
    await box.expect('unchanged', app)
  }
)
