import { mustBe } from '../../support/action.ts'
import { byHand } from '../../support/by-hand.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { claim, configMap, envFrom, secret } from '../../support/objects.ts'
import { previews } from '../../support/preview-runs.ts'
import { sleep } from '../../support/processes.ts'

test.concurrent(
  'one step serves opened, synchronize, closed and reopened; teardown takes the data and the namespace',
  async () => {
    const { box, github, release, inputs, on, exists } = await previews()
    const hand = byHand(box)
    const hook = secret('hook', { key: 'hunter22' }, { 'helm.sh/hook': 'pre-install,pre-upgrade' })
    const app = (a) => [configMap('a', { a }), claim('data'), secret('login', { key: 'hunter22' }), hook]
    const more = { environment: 'preview' }
    expect((await on({ pull: 7, action: 'opened' }, 'deployed', app('${release.pr}'), more)).outputs).toMatchObject({
      release: `${release}-pr-7`,
      namespace: `${release}-pr-7`
    })
    await on({ pull: 7, number: 2 }, 'deployed', app('2'), more)
    expect([
      github.deployments[0].environment,
      github.deployments[0].transient_environment,
      github.states().map((states) => states.at(-1))
    ]).toEqual(['preview-pr-7', true, ['inactive', 'success']])

    // Neither a hook object nor a pod that uses a Secret keeps the namespace.
    await hand.createPod('debug', { container: { env: [envFrom('secret', 'login', 'key')] } })
    github.pulls.set(7, 'closed')
    const { changes } = await on({ pull: 7, action: 'closed', number: 3 }, 'uninstalled', null, {
      ...more,
      manifests: 'not-checked-out'
    })
    expect([changes[`Namespace/${box.namespace}`], Object.values(changes)]).toEqual([
      'deleted',
      expect.not.arrayContaining(['kept'])
    ])
    expect([
      await exists(7),
      github.comments[0].body.includes('**Removed**'),
      github.states().map((states) => states.at(-1))
    ]).toEqual([false, true, ['inactive', 'inactive']])
    github.pulls.set(7, 'open')
    await on({ pull: 7, action: 'reopened', number: 4 }, 'deployed', app('1'))

    // A late teardown spares a reopened preview.
    await on({ pull: 7, action: 'closed', number: 3 }, 'skipped', null)
    expect([await exists(7), github.comments[0].body.includes('**Deployed**')]).toEqual([true, true])

    // One that is reopened at once waits for its terminating namespace.
    const holdWith = (finalizers) => hand.patch('namespace', box.namespace, { metadata: { finalizers } })
    await holdWith(['example.com/hold'])
    github.pulls.set(7, 'closed')
    await on({ pull: 7, action: 'closed', number: 5 }, 'uninstalled', null, { wait: false })
    github.pulls.set(7, 'open')
    const event = github.run({ pull: 7, action: 'reopened', number: 6 })
    const reopened = box.start(configMap('a'), { ...inputs, timeout: '3m' }, event)
    await reopened.says('Waiting until the old namespace')
    await holdWith(null)
    mustBe('deployed', await reopened.ended)
    expect([github.comments.length, github.violations]).toEqual([1, []])
  }
)

test.concurrent('a deploy that finds its pull request closed, even under the lock, leaves nothing', async () => {
  const { github, on, exists } = await previews()
  github.pulls.set(7, 'closed')
  await on({ pull: 7 }, 'skipped', configMap('a'))
  expect(await exists(7)).toBe(false)

  github.pulls.set(7, 'open')
  const proxy = await faultProxy(({ isWrite }) => void (isWrite && github.pulls.set(7, 'closed')))
  await on({ pull: 7 }, 'uninstalled', configMap('a'), { kubeconfig: proxy.kubeconfig() })
  expect([await exists(7), proxy.writes().some(({ url }) => url.includes('configmaps'))]).toEqual([false, false])
})

test.concurrent(
  "sweep removes this repository's closed and expired previews, and keeps one whose state it cannot learn",
  async () => {
    const [{ github, on, sweep, exists }, foreign] = [await previews(), await previews()]
    await Promise.all([
      foreign.on({ pull: 1 }, 'deployed', configMap('a')),
      ...[1, 2, 3].map((pull) => on({ pull }, 'deployed', configMap('a'), { environment: 'preview' }))
    ])
    github.pulls.set(1, 'closed')
    github.pulls.delete(3)
    expect((await sweep('planned', { 'dry-run': true })).log).toContain('Would remove 1 of 3 previews')
    await sweep('unchanged', { release: 'another' })
    expect((await sweep('uninstalled', { 'preview-ttl': '1h' })).log).toContain(
      'the state of pull request 3 could not be read'
    )
    expect([await exists(1), await exists(2), await exists(3)]).toEqual([false, true, true])
    expect(github.comments.find(({ issue }) => issue === 1).body).toContain('**Removed**')
    expect(github.deployments.find(({ environment }) => environment === 'preview-pr-1').statuses.at(-1).state).toBe(
      'inactive'
    )
    await sleep(2000)
    await sweep('uninstalled', { 'preview-ttl': '1s' })
    expect([await exists(2), await foreign.exists(1), github.violations]).toEqual([false, true, []])
  }
)

test.concurrent('in a shared namespace, a preview never touches the base release or the namespace', async () => {
  const { box, github, release, on } = await previews({ isShared: true })
  const shared = { namespace: box.namespace }
  await box.deploy([configMap('a'), configMap('b')], { release })
  const intruding = [configMap('a'), configMap('b', { x: '1' }, { mode: 'patch' })]
  const { log } = await on({ pull: 7 }, 'failed', intruding, { ...shared, adopt: true })
  expect(log).toMatch(new RegExp(`ConfigMap/a.*belongs to release ${release} `))
  expect(log).toMatch(/ConfigMap\/b.*A preview never changes another release/)
  await on({ pull: 7 }, 'deployed', configMap('a-${release.pr}'), shared)
  github.pulls.set(7, 'closed')
  await on({ pull: 7, action: 'closed' }, 'uninstalled', null, shared)
  expect(await box.names('configmap')).toEqual(['a', 'b'])

  await box.deploy(configMap('namesake'), { release: `${release}-pr-7` })
  expect((await on({ pull: 7, action: 'closed' }, 'failed', null, shared)).log).toContain('is not a preview')
})

test.concurrent('a preview is refused without a pull request, and for a fork unless opted in', async () => {
  const { on, exists } = await previews()
  expect((await on({}, 'failed', configMap('a'))).log).toContain('preview needs a pull request')
  const fork = { pull: 7, head: 'stranger/shop' }
  expect((await on(fork, 'failed', configMap('a'), { kubeconfig: '' })).log).toContain(
    "GitHub gives a fork's runs no secrets"
  )
  expect((await on({ ...fork, name: 'pull_request_target' }, 'failed', configMap('a'))).log).toContain(
    'allow-fork-preview'
  )
  expect(await exists(7)).toBe(false)
  await on({ ...fork, name: 'pull_request_target' }, 'deployed', configMap('a'), { 'allow-fork-preview': true })
})
