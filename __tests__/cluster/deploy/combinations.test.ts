import { deny } from '../../support/admission.ts'
import { byHand } from '../../support/by-hand.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { configMap, failing, object, secret, widget } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import { serve } from '../../support/servers.ts'

const hook = (events, policy) => ({ 'helm.sh/hook': events, ...(policy && { 'helm.sh/hook-delete-policy': policy }) })

const version = (a) => configMap('version', { a })

test.concurrent(
  'a rollback, automatic or asked for, spares what was adopted, is a hook or is declared in another way',
  async () => {
    const box = await sandbox()
    const hand = byHand(box)
    await hand.create(secret('theirs', { key: 'hunter22' }))
    const manifests = (a, [once, hooked, theirs] = []) => [
      version(a),
      secret('once', { key: 'hunter22' }, once),
      secret('hooked', { key: 'hunter22' }, hooked),
      secret('theirs', { key: 'hunter22' }, theirs)
    ]
    const settings = configMap('settings', { a: 'good' })
    await box.deploy([
      ...manifests('1', [{ mode: 'create-only' }, hook('pre-install'), { mode: 'external' }]),
      settings
    ])
    await box.deploy([...manifests('2'), settings], { adopt: true })

    // Someone else makes what a failed deploy had meant to create, and the next one adopts it.
    const late = configMap('late', { a: '1' }, { 'depends-on': 'ConfigMap/gate' })
    await box.fail([...manifests('2'), settings, failing('gate'), late])
    await hand.create(configMap('late'))
    const hooks = [
      configMap('settings', { a: 'bad' }, hook('pre-upgrade')),
      configMap('seed', {}, hook('pre-install,pre-upgrade', 'before-hook-creation')),
      secret('login', { key: 'hunter22' }, hook('pre-install,pre-upgrade'))
    ]
    const bad = [...manifests('fix'), ...hooks, failing('gate'), configMap('late')]
    await box.expect('rolled-back', bad, { adopt: true, 'rollback-on-failure': true })
    const secrets = ['hooked', 'login', 'once', 'theirs']
    expect(await box.value('settings')).toBe('good')
    expect(await box.names('configmap,secret')).toEqual(['late', 'seed', 'settings', 'version', ...secrets])

    // Whoever asks now may not know of the automatic one.
    expect((await box.fail(null, { command: 'rollback' })).log).toContain('set revision: 1')
    await box.rollback({ revision: 1 })
    expect([await box.value('version'), await box.names('secret')]).toEqual(['1', secrets])
  }
)

test.concurrent('a rollback that can restore nothing still removes what the failed deploy added', async () => {
  const box = await sandbox()
  await box.deploy(version('1'))
  const unless = "object.data.a != '1'"
  await deny(box, { resource: 'configmaps', operation: 'UPDATE', message: 'one is over', unless })
  await box.fail([version('2'), failing('added')])
  await eventually(() => box.refuses(version('1'), 'one is over'))
  const { warnings } = await box.rollback()
  expect([await box.names('configmap'), warnings]).toEqual([['version'], expect.stringContaining('Not restored')])
})

test.concurrent('hooks that do not fire may be of a kind that the cluster lacks', async () => {
  const [box, group] = [await sandbox(), `${unique('g')}.example.com`]
  const hooks = [
    widget(group, 'goodbye', { size: 1 }, hook('pre-delete')),
    widget(group, 'probe', { size: 1 }, hook('test'))
  ]
  await box.deploy([version('1'), ...hooks])
  expect((await box.fail([version('1'), ...hooks], { test: true })).log).toContain('Widget/probe')
  expect((await box.fail(null, { command: 'uninstall' })).log).toContain('hooks: false')
  await box.uninstall({ hooks: false })
  expect(await box.list('secret')).toEqual([])
})

test.concurrent("a rollback that is not given the secrets still hides those in its checks' headers", async () => {
  let passes = Infinity
  const { address } = await serve(({ headers }, answer) =>
    answer.writeHead(passes-- > 0 ? 200 : 500).end(`${headers['x-api-key']} for ${headers.accept}`)
  )
  const http = { url: address, headers: { 'X-Api-Key': '${secrets.KEY}', Accept: 'text/plain' } }
  const check = object('kube-release/v1', 'Check', 'answers', {
    spec: { http, for: '100ms', interval: '100ms', failures: 1 }
  })
  const box = await sandbox()
  await box.deploy([version('1'), check], { secrets: 'KEY=hush-api-key' })
  await box.deploy(version('2'))
  // Three passes end the 30 s of grace, so that the next answer fails it.
  passes = 3
  const { everything } = await box.fail(null, { command: 'rollback' })
  expect(everything).toContain('*** for text/plain')
  expect(everything).not.toContain('hush')
})
