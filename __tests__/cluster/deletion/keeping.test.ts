import { mustBe } from '../../support/action.ts'
import { byHand } from '../../support/by-hand.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { claim, configMap, idle, keep, object, pending, secret } from '../../support/objects.ts'
import { instantJob } from '../../support/podless.ts'
import { eventually } from '../../support/processes.ts'

/** The preview of pull request 7, in a namespace that it creates: its own, or one that `namespace` names. */
async function preview({ isShared }) {
  const [github, release] = [await loopbackGitHub(`acme/${unique('shop')}`), unique('shop')]
  const box = await sandbox({ exists: false, ...(!isShared && { namespace: `${release}-pr-7` }) })
  const common = { ...github.inputs, release, timeout: '3m', ...(!isShared && { namespace: '' }) }
  const inputs = { ...common, preview: true, ...(isShared && { 'create-namespace': true }) }
  return {
    box,
    deploy(manifests) {
      github.pulls.set(7, 'open')
      return box.deploy(manifests, inputs, github.run({ pull: 7 }))
    },
    remove(route, more) {
      github.pulls.set(7, 'closed')
      return route === 'sweep'
        ? box.expect('uninstalled', null, { ...common, command: 'sweep' }, github.run({ name: 'schedule' }))
        : box.expect('uninstalled', null, { ...inputs, ...more }, github.run({ pull: 7, action: 'closed' }))
    }
  }
}

const phaseOf = async (box, name = box.namespace) => (await box.get('namespace', name))?.status.phase

const hook = (policy) => ({
  'helm.sh/hook': 'pre-install,pre-upgrade',
  ...(policy && { 'helm.sh/hook-delete-policy': policy })
})

test.concurrent(
  "a shared namespace stays while it holds someone else's object, and otherwise goes with the preview",
  async () => {
    const { box, deploy, remove } = await preview({ isShared: true })
    const hand = byHand(box)
    const staysFor = async (route, kind) => {
      expect((await remove(route)).log).toContain(`${kind}/theirs is still in it`)
      expect([await phaseOf(box), await box.names('configmap,secret,pvc,deployment')]).toEqual(['Active', ['theirs']])
      await hand.delete(kind, 'theirs')
    }
    // To declare an object does not make it the preview's.
    const declared = secret('theirs', undefined, { mode: 'external', 'depends-on': 'ConfigMap/a' })
    await Promise.all([
      deploy([configMap('a'), claim('data'), declared]),
      box.appears('configmap', 'a').then(() => hand.create(secret('theirs', { key: 'hunter22' })))
    ])
    await staysFor('sweep', 'Secret')
    // Now there is no history, and only the namespace says whose it is.
    await hand.create(idle('theirs'))
    await staysFor('teardown', 'Deployment')
    await hand.create(claim('theirs'))
    await staysFor('teardown', 'PersistentVolumeClaim')

    await deploy([configMap('a'), claim('data'), idle('web')])
    await remove('teardown')
    // While another test has an API down, what the namespace holds cannot be listed, and it rightly stays.
    if (await phaseOf(box)) await eventually(async () => (await remove('teardown')) && !(await phaseOf(box)))
    expect(await phaseOf(box)).toBeUndefined()
  }
)

test.concurrent(
  "the preview's own namespace stays while a claim is or may be marked keep, or another release is in it",
  async () => {
    const { box, deploy, remove } = await preview({ isShared: false })
    const blind = await faultProxy(({ url }) => (url.includes('/persistentvolumeclaims') ? 403 : undefined))
    const staysWithClaim = async (route, inputs) => {
      const { log } = await remove(route, inputs)
      expect([await phaseOf(box), await box.names('configmap,pvc')]).toEqual(['Active', ['data']])
      return log
    }
    await deploy([configMap('a'), claim('data', {}, { ...keep, wait: 'false' })])
    await deploy(configMap('a', { a: '2' }))
    for (const route of ['sweep', 'teardown'])
      expect(await staysWithClaim(route)).toContain('PersistentVolumeClaim/data')
    await staysWithClaim('teardown', { kubeconfig: blind.kubeconfig() })

    await byHand(box).delete('pvc', 'data')
    await box.deploy(configMap('b'), { release: 'guest' })
    expect((await remove('teardown')).log).toContain('release guest is still in it')
    expect(await phaseOf(box)).toBe('Active')
  }
)

test.concurrent(
  'even with allow-data-loss, no route deletes what a pod uses, or a Namespace that holds what must stay',
  async () => {
    const box = await sandbox()
    const [marked, rented] = [await sandbox({ exists: false }), await sandbox({ exists: false })]
    const [empty, ours] = [unique('empty'), unique('ours')]
    const allowed = { 'allow-data-loss': true }
    const namespace = (name) => object('v1', 'Namespace', name)
    const inOurs = configMap('kept', {}, keep)
    inOurs.metadata.namespace = ours
    const app = (a) => [configMap('a', { a }), namespace(rented.namespace), namespace(ours), inOurs]
    const marking = async (theirs, running) => {
      await byHand(marked).create(theirs)
      const run = await running()
      expect([await phaseOf(marked), await marked.names('configmap,secret,pvc')]).toEqual(['Active', ['theirs']])
      expect(run.log).toContain(`Namespace/${marked.namespace}`)
      // A rollback leaves every Namespace, whatever it holds.
      if (run.command !== 'rollback') expect(run.log).toContain(`would delete ${theirs.kind}/theirs, which stays`)
      await byHand(marked).delete(theirs.kind, 'theirs')
      return run
    }
    const keptSecret = secret('theirs', { key: 'hunter22' }, keep)
    await box.deploy(app('1'))

    const hooks = [secret('login', { key: 'hunter22' }, hook()), configMap('seed', {}, hook('before-hook-creation'))]
    const gate = pending('gate', { 'depends-on': `Namespace/${marked.namespace}` })
    const failed = box.start([...app('1'), ...hooks, namespace(marked.namespace), configMap('used'), gate], {
      ...allowed,
      'cleanup-on-fail': true
    })
    await box.appears('configmap', 'gate')
    await byHand(box).createPod('theirs', { pod: { volumes: [{ name: 'config', configMap: { name: 'used' } }] } })
    for (const [theirs, route] of [
      [keptSecret, () => box.settle('gate', 'bad').then(async () => mustBe('failed', await failed.ended))],
      [configMap('theirs', {}, keep), () => box.rollback(allowed)],
      [claim('theirs', {}, keep), () => box.deploy([...app('2'), namespace(empty)], allowed)]
    ]) {
      const { changes, log } = await marking(theirs, route)
      expect([changes['ConfigMap/used'], log]).toEqual(['kept', expect.stringContaining('ConfigMap/used')])
      // The hook objects that the failed deploy made stay too.
      expect(await box.names('configmap,secret')).toEqual(['a', 'seed', 'used', 'login'])
    }

    // Without allow-data-loss, a Namespace stays even when it is empty.
    await byHand(box).delete('pod', 'theirs')
    const { changes } = await box.deploy(app('2'))
    expect(changes).toMatchObject({ 'ConfigMap/used': 'deleted', [`Namespace/${empty}`]: 'kept' })
    expect([await box.names('configmap'), await phaseOf(box, empty)]).toEqual([['a', 'seed'], 'Active'])

    await rented.deploy(configMap('a'), { release: 'tenant' })
    const { log } = await marking(keptSecret, () => box.uninstall({ ...allowed, wait: false }))
    expect(log).toContain('release tenant is still in it')
    expect(log).toContain('would delete ConfigMap/kept, which stays')
    expect([await rented.names('configmap'), await phaseOf(rented), await phaseOf(box, ours)]).toEqual([
      ['a'],
      'Active',
      'Active'
    ])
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

test.concurrent(
  'hook objects go by their delete policy alone and keep no history, and hook Jobs go with the release',
  async () => {
    const box = await sandbox()
    const app = [
      configMap('a'),
      configMap('stays', {}, hook()),
      configMap('passing', {}, hook('hook-succeeded')),
      instantJob('migrate', 'true', { notes: hook() }),
      configMap('both'),
      configMap('both', { a: '2' }, { 'helm.sh/hook': 'pre-delete' }),
      configMap('goodbye', { a: '2' }, { 'helm.sh/hook': 'post-delete' })
    ]
    await box.deploy(app)
    expect(await box.names('configmap,job')).toEqual(['a', 'both', 'stays', 'migrate'])
    await box.uninstall()
    expect([await box.names('configmap,job'), await box.statuses()]).toEqual([['goodbye', 'stays'], []])
    await box.deploy(app.slice(0, 2))
  }
)
