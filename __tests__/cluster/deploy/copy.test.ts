import { byHand } from '../../support/by-hand.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { configMap, deployment, envFrom, idle, object, secret } from '../../support/objects.ts'
import { instantJob } from '../../support/podless.ts'
import { previews } from '../../support/preview-runs.ts'
import { documentedRules } from '../../support/roles.ts'

const login = JSON.stringify({ auths: { 'registry.test': { auth: btoa('robot:hunter2') } } })

async function withSources() {
  const source = await sandbox()
  const pull = { ...secret('regcred', { '.dockerconfigjson': login }), type: 'kubernetes.io/dockerconfigjson' }
  const issued = { 'cert-manager.io/certificate-name': 'a' }
  await byHand(source).create(
    pull,
    secret('login', { key: 'first-key-1' }, issued),
    configMap('flags', { a: 'private-flag-1' })
  )
  return { source, copy: (...names) => names.map((name) => name.replace('/', `/${source.namespace}/`)) }
}

const privateApp = () =>
  deployment('web', {
    container: { image: `registry.test/private/app:${unique('v')}` },
    pod: { imagePullSecrets: [{ name: 'regcred' }] }
  })

test.concurrent('copies come before any hook, follow their source, stay hidden, and go with the release', async () => {
  const [box, { source, copy }] = [await sandbox(), await withSources()]
  const inputs = { copy: copy('Secret/login', 'configmap/flags') }
  const app = (a) => [
    configMap('a', { a }),
    idle('web', { container: { env: [envFrom('secret', 'login', 'key')] } }),
    instantJob('migrate', 'true', { notes: { 'helm.sh/hook': 'pre-install' } })
  ]
  const proxy = await faultProxy()
  const runs = [
    await box.plan(app('1'), inputs),
    await box.deploy(app('1'), { ...inputs, kubeconfig: proxy.kubeconfig() })
  ]
  const written = proxy
    .writes()
    .flatMap(({ url }) => (url.includes('dryRun') ? [] : (/\/(login|flags|migrate)\?/.exec(url)?.[1] ?? [])))
  expect([written.slice(0, 2).sort(), written[2]]).toEqual([['flags', 'login'], 'migrate'])
  expect(JSON.stringify((await box.get('secret', 'login')).metadata.annotations)).not.toContain('cert-manager')
  await box.expect('unchanged', app('1'), inputs)

  await byHand(source).patch('secret', 'login', { stringData: { key: 'second-key-2' } })
  await byHand(source).patch('configmap', 'flags', { data: { a: 'private-flag-2' } })
  runs.push(await box.plan(app('2'), inputs), await box.deploy(app('2'), inputs))
  expect([await box.secretValue('login', 'key'), await box.value('flags')]).toEqual(['second-key-2', 'private-flag-2'])
  expect(runs.at(-1).log).toContain('restarts because Secret/login changed')

  // The first key may have been revoked.
  runs.push(await box.rollback())
  expect([await box.value('a'), await box.secretValue('login', 'key')]).toEqual(['1', 'second-key-2'])
  await byHand(box).patch('configmap', 'flags', { data: { a: 'edited' } })
  runs.push(await box.expect('drifted', null, { command: 'drift' }))
  expect(runs.map(({ everything }) => everything).join()).not.toMatch(/-key-\d|private-flag/)

  await box.uninstall()
  expect([await box.names('secret,configmap'), await source.names('secret,configmap')]).toEqual([
    [],
    ['login', 'regcred', 'flags']
  ])
})

test.concurrent(
  "the manual's Role is enough, and a missing or forbidden source stops a deploy before any write",
  async () => {
    const [box, { source, copy }] = [await sandbox(), await withSources()]
    const kubeconfig = await box.account(documentedRules('deployer'))
    const [account] = await box.names('serviceaccount')
    const rbac = 'rbac.authorization.k8s.io'
    await byHand(source).create(
      object(`${rbac}/v1`, 'Role', 'copy', {
        rules: [{ apiGroups: [''], resources: ['secrets', 'configmaps'], resourceNames: ['regcred'], verbs: ['get'] }]
      }),
      object(`${rbac}/v1`, 'RoleBinding', 'copy', {
        roleRef: { apiGroup: rbac, kind: 'Role', name: 'copy' },
        subjects: [{ kind: 'ServiceAccount', name: account, namespace: box.namespace }]
      })
    )
    const { log } = await box.fail(configMap('a'), { kubeconfig, copy: copy('Secret/login', 'ConfigMap/regcred') })
    expect(log).toMatch(/login may not be read by this account. Give it get on secrets/)
    expect(log).toMatch(/regcred does not exist/)
    expect([await box.names('configmap'), await box.records()]).toEqual([[], []])
    await box.deploy(privateApp(), { kubeconfig, copy: copy('Secret/regcred') })
  }
)

test.concurrent("a preview's missing pull secret fails at once and names copy; a fork gets no copy", async () => {
  const [{ box, on }, { copy }] = [await previews(), await withSources()]
  const fork = { pull: 7, head: 'stranger/shop', name: 'pull_request_target' }
  const inputs = { copy: copy('Secret/regcred'), 'allow-fork-preview': true, timeout: '3m' }
  const app = privateApp()
  const { log, warnings } = await on(fork, 'failed', app, inputs)
  expect(log).toMatch(/will not become ready[^]*Bring it along with copy: Secret\/NAMESPACE\/regcred/)
  expect([warnings.includes("a fork's pull request gets no copy"), await box.names('secret')]).toEqual([true, []])
  const plain = { ...inputs, preview: false, release: 'other', namespace: box.namespace }
  expect((await on(fork, 'failed', configMap('a'), plain)).log).toContain("this run is for a fork's code")

  await on({ pull: 7, number: 2 }, 'deployed', app, inputs)
})

test.concurrent('the previews of one namespace share a copy, which stays until the last has gone', async () => {
  const [{ box, github, on }, { source, copy }] = [await previews({ isShared: true }), await withSources()]
  const inputs = { namespace: box.namespace, copy: copy('Secret/login') }
  const app = configMap('${release.name}')
  for (const pull of [7, 8]) await on({ pull }, 'deployed', app, inputs)
  await on({ pull: 7 }, 'unchanged', app, inputs)
  github.pulls.set(7, 'closed')
  await on({ pull: 7, action: 'closed' }, 'uninstalled', null, inputs)
  await byHand(source).patch('secret', 'login', { stringData: { key: 'second-key-2' } })
  await on({ pull: 8 }, 'deployed', app, inputs)
  expect(await box.secretValue('login', 'key')).toBe('second-key-2')

  github.pulls.set(8, 'closed')
  await on({ pull: 8, action: 'closed' }, 'uninstalled', null, inputs)
  expect([await box.names('secret'), await box.records()]).toEqual([[], []])
})

test.concurrent('a preview that lacks a Secret which its pods read fails early, and names copy', async () => {
  const { on } = await previews()
  const app = [
    deployment('web', { container: { env: [envFrom('secret', 'db', 'password')] } }),
    deployment('api', {
      container: { volumeMounts: [{ name: 'keys', mountPath: '/keys' }] },
      pod: { volumes: [{ name: 'keys', secret: { secretName: 'keys' } }] }
    })
  ]
  const { log } = await on({ pull: 7 }, 'failed', app, { timeout: '4m' })
  expect(log).toContain('will not become ready')
  for (const name of ['db', 'keys']) expect(log).toContain(`Bring it along with copy: Secret/NAMESPACE/${name}`)
})
