import { deny } from '../../support/admission.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap, envFrom, failing, image, job, object, secret, widget } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import { serve } from '../../support/servers.ts'

const hook = (events, policy) => ({ 'helm.sh/hook': events, ...(policy && { 'helm.sh/hook-delete-policy': policy }) })

const version = (a) => configMap('version', { a })

test.concurrent('a rollback deletes nothing that its revision declares in another way', async () => {
  const box = await sandbox()
  await box.apply(secret('theirs', { key: 'hunter22' }))
  const manifests = (a, [once, hooked, theirs] = []) => [
    version(a),
    secret('once', { key: 'hunter22' }, once),
    secret('hooked', { key: 'hunter22' }, hooked),
    secret('theirs', { key: 'hunter22' }, theirs)
  ]
  await box.deploy(manifests('1', [{ mode: 'create-only' }, hook('pre-install'), { mode: 'external' }]))
  await box.deploy(manifests('2'), { adopt: true })
  await box.rollback()
  expect([await box.value('version'), await box.names('secret')]).toEqual(['1', ['hooked', 'once', 'theirs']])
})

test.concurrent('a rollback restores an object that the failed deploy had made a hook', async () => {
  const box = await sandbox()
  await box.deploy([version('1'), configMap('settings', { a: 'good' })])
  const bad = [version('2'), configMap('settings', { a: 'bad' }, hook('pre-upgrade')), failing('gate')]
  await box.expect('rolled-back', bad, { 'rollback-on-failure': true })
  expect(await box.value('settings')).toBe('good')
})

test.concurrent('a rollback to a revision with the same objects says so, and the next one goes further', async () => {
  const box = await sandbox()
  await box.deploy(version('1'))
  await box.deploy(version('2'))
  await box.kubectl('delete', 'configmap', 'version')
  await box.deploy(version('2'))
  expect((await box.rollback()).warnings).toContain('Restoring revision 2 changes no object')
  await box.rollback()
  expect(await box.value('version')).toBe('1')
  await box.expect('unchanged', null, { command: 'rollback', revision: 1 })
})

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

test.concurrent('a rollback keeps an adopted object that an earlier failed deploy had meant to create', async () => {
  const box = await sandbox()
  await box.deploy(version('1'))
  const late = configMap('late', { a: '1' }, { 'depends-on': 'ConfigMap/gate' })
  await box.fail([version('1'), failing('gate'), late])
  await box.apply(configMap('late'))
  const inputs = { adopt: true, 'rollback-on-failure': true }
  await box.expect('rolled-back', [version('1'), failing('gate'), configMap('late')], inputs)
  expect(await box.names('configmap')).toEqual(['late', 'version'])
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

test.concurrent('an uninstall leaves nothing of an object that is a delete hook too', async () => {
  const box = await sandbox()
  await box.deploy([version('1'), configMap('both'), configMap('both', { a: '2' }, hook('pre-delete'))])
  await box.uninstall()
  expect([await box.names('configmap'), await box.statuses()]).toEqual([[], []])
})

test.concurrent('an uninstall that leaves only its own hook leaves no history', async () => {
  const box = await sandbox()
  await box.deploy([version('1'), configMap('goodbye', { a: '2' }, hook('post-delete'))])
  await box.uninstall()
  expect([await box.names('configmap'), await box.statuses()]).toEqual([['goodbye'], []])
})

test.concurrent('a hook with a generated name does not make every deploy a new revision', async () => {
  const box = await sandbox()
  const manifests = [version('1'), job('migrate-', 'true', { notes: hook('pre-install,pre-upgrade') })]
  await box.deploy(manifests)
  await box.expect('unchanged', manifests)
})

test.concurrent("a pod that uses a preview's Secret does not keep the preview's own namespace", async () => {
  const [github, release] = [await loopbackGitHub(`acme/${unique('shop')}`), unique('shop')]
  const box = await sandbox({ exists: false, namespace: `${release}-pr-7` })
  const inputs = { ...github.inputs, release, namespace: '', preview: true, wait: false }
  await box.deploy(secret('login', { key: 'hunter22' }), inputs, github.run({ pull: 7 }))
  const containers = [{ name: 'app', image, env: [envFrom('secret', 'login', 'key')] }]
  await box.appears('serviceaccount', 'default')
  await box.apply(object('v1', 'Pod', 'debug', { spec: { containers, nodeSelector: { no: 'node' } } }))
  github.pulls.set(7, 'closed')
  const { changes } = await box.expect('uninstalled', null, inputs, github.run({ pull: 7, action: 'closed' }))
  expect([changes[`Namespace/${box.namespace}`], Object.values(changes)]).toEqual([
    'deleted',
    expect.not.arrayContaining(['kept'])
  ])
})

test.concurrent("a shared namespace stays while it holds someone else's object that the preview declares", async () => {
  const [github, box] = [await loopbackGitHub(`acme/${unique('shop')}`), await sandbox({ exists: false })]
  const inputs = { ...github.inputs, preview: true, 'create-namespace': true }
  await box.deploy(version('1'), inputs, github.run({ pull: 7 }))
  await box.apply(secret('theirs', { key: 'hunter22' }))
  await box.deploy([version('1'), secret('theirs', undefined, { mode: 'external' })], inputs, github.run({ pull: 7 }))
  github.pulls.set(7, 'closed')
  const { log } = await box.expect('uninstalled', null, inputs, github.run({ pull: 7, action: 'closed' }))
  expect([await box.names('secret'), log]).toEqual([
    ['theirs'],
    expect.stringContaining('Secret/theirs is still in it')
  ])
})

test.concurrent("a rollback that is not given the secrets still hides those in its checks' headers", async () => {
  let passes = Infinity
  const { address } = await serve(({ headers }, answer) =>
    answer.writeHead(passes-- > 0 ? 200 : 500).end(`${headers['x-api-key']} for ${headers.accept}`)
  )
  const http = { url: address, headers: { 'X-Api-Key': '${secrets.KEY}', Accept: 'text/plain' } }
  const check = object('kube-release/v1', 'Check', 'answers', { spec: { http, for: '1s', failures: 1 } })
  const box = await sandbox()
  await box.deploy([version('1'), check], { secrets: 'KEY=hush-api-key' })
  await box.deploy(version('2'))
  passes = 1
  const { everything } = await box.fail(null, { command: 'rollback' })
  expect(everything).toContain('*** for text/plain')
  expect(everything).not.toContain('hush')
})

test.concurrent('an empty patch file gets a warning, and a mistyped Check is told its kind', async () => {
  const box = await sandbox()
  box.write({ 'empty.yaml': '' })
  expect((await box.plan(version('1'), { patches: 'empty.yaml' })).warnings).toMatch(/empty.yaml.*holds no patch/)
  const { log } = await box.fail([version('1'), object('kube-release/v1', 'check', 'answers', { spec: {} })])
  expect(log).toContain('kind: Check or ScriptBundle')
})
