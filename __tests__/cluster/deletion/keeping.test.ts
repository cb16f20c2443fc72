import { mustBe } from '../../support/action.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { claim, configMap, failing, idle, job, keep, object, pending, secret } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'

/** The preview of pull request 7, in a namespace that it creates: its own, or one that `namespace` names. */
async function preview({ isShared }) {
  const [github, release] = [await loopbackGitHub(`acme/${unique('shop')}`), unique('shop')]
  const box = await sandbox({ exists: false, ...(!isShared && { namespace: `${release}-pr-7` }) })
  const common = { ...github.inputs, release, timeout: '3m', ...(!isShared && { namespace: '' }) }
  const inputs = { ...common, preview: true, ...(isShared && { 'create-namespace': true }) }
  return {
    box,
    deploy: (manifests) => box.deploy(manifests, inputs, github.run({ pull: 7 })),
    remove(route, more) {
      github.pulls.set(7, 'closed')
      return route === 'sweep'
        ? box.expect('uninstalled', null, { ...common, command: 'sweep' }, github.run({ name: 'schedule' }))
        : box.expect('uninstalled', null, { ...inputs, ...more }, github.run({ pull: 7, action: 'closed' }))
    }
  }
}

const phaseOf = async (box) => (await box.get('namespace', box.namespace))?.status.phase

test.concurrent.each([
  ['teardown', 'Secret', secret('theirs', { key: 'hunter22' })],
  ['teardown', 'Deployment', idle('theirs')],
  ['sweep', 'PersistentVolumeClaim', claim('theirs')]
])("a preview's %s leaves a shared namespace that holds someone else's %s", async (route, kind, theirs) => {
  const { box, deploy, remove } = await preview({ isShared: true })
  await deploy([configMap('a'), claim('data')])
  await box.apply(theirs)
  const { log } = await remove(route)
  expect([await phaseOf(box), await box.names('configmap,secret,pvc,deployment')]).toEqual(['Active', ['theirs']])
  expect(log).toContain(`${kind}/theirs`)
  // Now there is no history, and only the namespace says whose it is.
  await remove('teardown')
  expect(await phaseOf(box)).toBe('Active')
})

test.concurrent("a shared namespace that holds only the preview's things goes with it", async () => {
  const { box, deploy, remove } = await preview({ isShared: true })
  await deploy([configMap('a'), claim('data'), idle('web')])
  await remove('teardown')
  // While another test has an API down, what the namespace holds cannot be listed, and it rightly stays.
  if (await phaseOf(box)) await eventually(async () => (await remove('teardown')) && !(await phaseOf(box)))
  expect(await phaseOf(box)).toBeUndefined()
})

test.concurrent.each(['teardown', 'sweep'])(
  "a %s leaves the preview's own namespace while it holds a claim marked keep that has left the manifests",
  async (route) => {
    const { box, deploy, remove } = await preview({ isShared: false })
    await deploy([configMap('a'), claim('data', {}, { ...keep, wait: 'false' })])
    await deploy(configMap('a', { a: '2' }))
    const { log } = await remove(route)
    expect([await phaseOf(box), await box.names('configmap,pvc')]).toEqual(['Active', ['data']])
    expect(log).toContain('PersistentVolumeClaim/data')
  }
)

test.concurrent.each([
  ['prune', 'PersistentVolumeClaim', claim('theirs', {}, keep)],
  ['uninstall', 'Secret', secret('theirs', { key: 'hunter22' }, keep)],
  ['rollback', 'ConfigMap', configMap('theirs', {}, keep)],
  ['cleanup', 'Secret', secret('theirs', { key: 'hunter22' }, keep)]
])('even with allow-data-loss, the %s leaves a Namespace that holds a %s marked keep', async (route, kind, theirs) => {
  const [box, other] = [await sandbox(), await sandbox({ exists: false })]
  const inputs = { 'allow-data-loss': true }
  await box.deploy(configMap('a'))
  const app = [configMap('a'), object('v1', 'Namespace', other.namespace), pending('gate')]
  const running = box.start(app, { ...inputs, 'cleanup-on-fail': true })
  await box.appears('configmap', 'gate')
  await other.apply(theirs)
  await box.settle('gate', route === 'cleanup' ? 'bad' : 'good')
  const first = mustBe(route === 'cleanup' ? 'failed' : 'deployed', await running.ended)
  const run = await {
    prune: () => box.deploy(configMap('a'), inputs),
    uninstall: () => box.uninstall(inputs),
    rollback: () => box.rollback(inputs),
    cleanup: () => first
  }[route]()
  expect([await phaseOf(other), await other.names(kind)]).toEqual(['Active', ['theirs']])
  expect(run.log).toContain(other.namespace)
})

test.concurrent(
  "a teardown leaves the preview's namespace when it cannot see whether a claim is marked keep",
  async () => {
    const { box, deploy, remove } = await preview({ isShared: false })
    const proxy = await faultProxy(({ url }) => (url.includes('/persistentvolumeclaims') ? 403 : undefined))
    await deploy(configMap('a'))
    await box.apply(claim('theirs', {}, keep))
    await remove('teardown', { kubeconfig: proxy.kubeconfig() })
    expect([await phaseOf(box), await box.names('pvc')]).toEqual(['Active', ['theirs']])
  }
)

const generatedOnce = `{{- if not (lookup "v1" "Secret" .Release.Namespace "login") }}
apiVersion: v1
kind: Secret
metadata:
  name: login
  annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}
stringData: {password: {{ randAlphaNum 24 | quote }}}
{{- end }}
`

test.concurrent(
  "a chart's password that a hook generates once outlives deploys, a rollback and an uninstall",
  async () => {
    const box = await sandbox()
    box.write({
      'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'chart/templates/login.yaml': generatedOnce,
      'chart/templates/a.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: "{{ .Values.a }}"}\n'
    })
    const deploy = (a) => () => box.deploy(null, { chart: './chart', set: `a=${a}` })
    await deploy(1)()
    const { data, metadata } = await box.get('secret', 'login')
    for (const step of [deploy(2), deploy(3), () => box.rollback({ revision: 1 }), () => box.uninstall(), deploy(4)]) {
      await step()
      expect(await box.get('secret', 'login')).toMatchObject({ data, metadata: { uid: metadata.uid } })
    }
  }
)

const hook = (policy) => ({
  'helm.sh/hook': 'pre-install,pre-upgrade',
  ...(policy && { 'helm.sh/hook-delete-policy': policy })
})

test.concurrent.each([
  ['cleanup-on-fail', 'failed'],
  ['rollback-on-failure', 'rolled-back']
])('%s leaves the hook objects that the failed deploy made', async (input, status) => {
  const box = await sandbox()
  await box.deploy(configMap('a'))
  const hooks = [secret('login', { key: 'hunter22' }, hook()), configMap('seed', {}, hook('before-hook-creation'))]
  await box.expect(status, [configMap('a'), ...hooks, failing('bad')], { [input]: true })
  expect(await box.names('configmap,secret')).toEqual(['a', 'seed', 'login'])
})

test.concurrent('hook objects go by their delete policy alone, and hook Jobs go with the release', async () => {
  const box = await sandbox()
  const app = [
    configMap('a'),
    configMap('stays', {}, hook()),
    configMap('passing', {}, hook('hook-succeeded')),
    job('migrate', 'true', { notes: hook() })
  ]
  await box.deploy(app)
  expect(await box.names('configmap,job')).toEqual(['a', 'stays', 'migrate'])
  await box.uninstall()
  expect(await box.names('configmap,job')).toEqual(['stays'])
  await box.deploy(app.slice(0, 2))
})

test.concurrent("a hook object does not hold up the teardown of the preview's own namespace", async () => {
  const { box, deploy, remove } = await preview({ isShared: false })
  await deploy([configMap('a'), secret('login', { key: 'hunter22' }, hook())])
  await remove('teardown')
  expect(await phaseOf(box)).toBeUndefined()
})
