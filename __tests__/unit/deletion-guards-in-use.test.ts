// The guards that look at what else stays or runs.
import { spareContainers } from '../../src/deletion/rules/guards/contains-survivor.ts'
import { replacedWorkloads, spareWhatIsUsed } from '../../src/deletion/rules/guards/in-use.ts'
import { whyNamespaceStays, whyNotOursAlone } from '../../src/deletion/rules/guards/namespace-contents.ts'
import { spareRunningJobs } from '../../src/deletion/rules/guards/running-job.ts'
import {
  changeOf,
  deletionOf,
  entryOf,
  leaving,
  liveOf,
  podOf,
  podOfDeployment,
  policyOf,
  untagged,
  withMeta
} from '../support/decisions.ts'
import {
  claim,
  configMap,
  definition,
  deployment,
  envFrom,
  job,
  keep,
  object,
  secret,
  service,
  statefulSet,
  widget
} from '../support/objects.ts'
import { release } from '../support/resources.ts'

const config = configMap('config')
const container = { env: [envFrom('configMap', 'config', 'a')] }
const spec = { containers: [{ name: 'app', ...container }] }
const web = deployment('web', { container })
const paused = deployment('web', { container, spec: { paused: true } })
const database = widget('example.com', 'db')
const webPod = podOfDeployment('web', { spec })
const operatedPod = podOf(untagged(statefulSet('db-main')), { spec })
const isUsed = expect.stringMatching(/^Pod\/.* still uses it$/)

function spare(going, { kept = [], pods = [], replaced = [], workloads = [], isCleanup = false }) {
  const deletions = [...going.map((one) => deletionOf(one)), ...kept.map((one) => deletionOf(one, 'keep'))]
  return spareWhatIsUsed(deletions, {
    pods: new Map([['ns', pods === 'unseen' ? undefined : pods]]),
    replaced: replaced.map((one) => liveOf(one)),
    workloads: workloads.map((one) => liveOf(one)),
    isCleanup
  })
}

test.each([
  ['no pod uses it', { pods: [podOfDeployment('web')] }, undefined],
  ['a pod uses it', { pods: [webPod] }, isUsed],
  ["the pod's Deployment goes too", { pods: [webPod], going: [web] }, undefined],
  ['a Deployment with a shorter name goes', { pods: [podOfDeployment('web-api', { spec })], going: [web] }, isUsed],
  ['this run replaces the pod', { pods: [webPod], replaced: [web] }, undefined],
  ["the pod's operator loses its resource", { pods: [operatedPod], going: [database] }, undefined],
  ['another custom resource goes', { pods: [operatedPod], going: [widget('example.com', 'cache')] }, isUsed],
  [
    'that pod is of a kept workload',
    { pods: [operatedPod], going: [database], kept: [statefulSet('db-main')] },
    isUsed
  ],
  ['a kept workload names it', { kept: [web] }, 'Deployment/web now uses it'],
  ['a surviving template names it', { workloads: [web] }, undefined],
  ['a surviving template names it in a cleanup', { workloads: [web], isCleanup: true }, 'Deployment/web now uses it'],
  ['pods cannot be seen', { pods: 'unseen', workloads: [web] }, undefined],
  ['unseen pods are held back', { pods: 'unseen', workloads: [paused] }, 'the old pods of Deployment/web may use it'],
  ['a paused Deployment is seen to have no pods', { workloads: [paused] }, undefined]
])('in use: a ConfigMap where %s', (_name, { going = [], ...users }, reason) => {
  const [{ action, reason: given }] = spare([config, ...going], users)
  expect([action, given]).toEqual([reason ? 'protect' : 'delete', reason])
})

const rbac = (kind, name, fields) => object('rbac.authorization.k8s.io/v1', kind, name, fields)
const account = object('v1', 'ServiceAccount', 'app')
const binding = rbac('RoleBinding', 'app', {
  subjects: [{ kind: 'ServiceAccount', name: 'app' }],
  roleRef: { kind: 'Role', name: 'app' }
})

test.each([
  ['a Secret', [secret('login', {})], { imagePullSecrets: [{ name: 'login' }] }, ['protect']],
  ['a Secret with the name of its ConfigMap', [secret('config', {})], spec, ['delete']],
  ['a claim', [claim('data')], { volumes: [{ persistentVolumeClaim: { claimName: 'data' } }] }, ['protect']],
  [
    'an account, its binding, its Role and another Role',
    [account, binding, rbac('Role', 'app'), rbac('Role', 'other')],
    { serviceAccountName: 'app' },
    ['protect', 'protect', 'protect', 'delete']
  ],
  ['an account and a binding that it does not use', [account, binding], {}, ['delete', 'delete']],
  ['its ConfigMap and its Namespace', [config, object('v1', 'Namespace', 'ns')], spec, ['protect', 'delete']]
])('in use: a pod stays, and the prune has %s', (_name, going, fields, actions) => {
  const pods = [podOfDeployment('web', { spec: { containers: [{ name: 'app' }], ...fields } })]
  expect(spare(going, { pods }).map(({ action }) => action)).toEqual(actions)
})

test('in use: unseen pods hold back only what a pod can use', () => {
  const decided = spare([config, service('old')], { pods: 'unseen', workloads: [paused] })
  expect(decided.map(({ action }) => action)).toEqual(['protect', 'delete'])
})

const partitioned = statefulSet('web', { spec: { replicas: 3, updateStrategy: { rollingUpdate: { partition: 1 } } } })

test.each([
  ['is updated', web, { action: 'apply' }, true],
  ['may yet be updated', web, { isProvisional: true }, true],
  ['is unchanged', web, {}, false],
  ['is new', web, { action: 'create', live: undefined }, false],
  ['is paused', paused, { action: 'apply' }, false],
  ['has a partition that holds some', partitioned, { action: 'apply' }, false]
])('in use: the pods of a workload that %s', (_name, manifest, more, areReplaced) => {
  expect(replacedWorkloads([changeOf(manifest, { live: liveOf(manifest), ...more })])).toHaveLength(Number(areReplaced))
})

const migrate = liveOf(job('migrate'))
const inState = (state) => ({ status: { containerStatuses: [{ name: 'app', state }] } })
const working = podOf(migrate, inState({ running: {} }))
const ended = (type) => ({ ...migrate, status: { conditions: [{ type, status: 'True' }] } })

test.each([
  ['has a pod at work', migrate, [working], 'protect'],
  ['has no pod', { ...migrate, status: { active: 1 } }, [], 'delete'],
  [
    'has a pod that cannot start',
    migrate,
    [podOf(migrate, inState({ waiting: { reason: 'ErrImagePull' } }))],
    'delete'
  ],
  ["has an earlier namesake's pod beside it", withMeta(migrate, { uid: 'later' }), [working], 'delete'],
  ['is complete', ended('Complete'), [working], 'delete'],
  ['has failed', ended('Failed'), [working], 'delete'],
  ['is suspended', { ...migrate, spec: { suspend: true } }, [working], 'delete'],
  ['is already going', leaving(migrate), [working], 'delete'],
  ['says that unseen pods are active', { ...migrate, status: { active: 1 } }, undefined, 'protect'],
  ['says nothing of unseen pods', migrate, undefined, 'delete'],
  [
    'is a StatefulSet',
    liveOf(statefulSet('db')),
    [podOf(liveOf(statefulSet('db')), inState({ running: {} }))],
    'delete'
  ]
])('running Jobs: one that %s', (_name, live, pods, action) => {
  const deletion = { ...deletionOf(job('migrate')), live }
  expect(spareRunningJobs([deletion], new Map([['ns', pods]]))[0].action).toBe(action)
})

const [extra, home] = ['extra', 'ns'].map((name) => object('v1', 'Namespace', name))
const inside = withMeta(config, { namespace: 'extra' })
const crd = definition('example.com')

test.each([
  ['an empty Namespace', extra, {}, 'delete'],
  ['a Namespace with a declared object', extra, { declared: [inside] }, 'protect'],
  ['a Namespace beside a declared object', extra, { declared: [config] }, 'delete'],
  ['a Namespace with a kept object', extra, { others: [deletionOf(inside, 'keep')] }, 'protect'],
  ['a Namespace with a protected object', extra, { others: [deletionOf(inside, 'protect')] }, 'protect'],
  ['a Namespace whose object goes too', extra, { others: [deletionOf(inside)] }, 'delete'],
  ['a Namespace whose object is gone', extra, { others: [deletionOf(inside, 'forget')] }, 'delete'],
  ["the history's Namespace", home, {}, 'protect'],
  ["the history's Namespace in an uninstall", home, { isUninstall: true }, 'delete'],
  ['a CRD with a declared resource', crd, { declared: [database] }, 'protect'],
  ['a CRD with a kept resource', crd, { others: [deletionOf(database, 'keep')] }, 'protect'],
  ["a CRD beside another group's kind of that name", crd, { declared: [widget('other.com', 'db')] }, 'delete'],
  ['a ConfigMap with the name of a namespace', configMap('extra'), { declared: [inside] }, 'delete']
])('survivors: %s', (_name, manifest, { declared = [], others = [], isUninstall = false }, action) => {
  const ids = declared.map((one) => entryOf(one))
  const policy = policyOf({ isUninstall, allowDataLoss: true })
  expect(spareContainers([deletionOf(manifest), ...others], ids, policy)[0].action).toBe(action)
})

const recordOf = (name) => withMeta(secret(`${name}.v1`, {}), { labels: { owner: 'helm', name } })

test.each([
  ['nothing', 'ns', { objects: [] }, undefined],
  ['plain data', 'ns', { objects: [claim('data')] }, undefined],
  ['our own history', 'ns', { objects: [recordOf('shop')] }, undefined],
  ["a namesake's history", 'extra', { objects: [recordOf('shop')] }, /^release shop is/],
  ['another release', 'ns', { objects: [recordOf('shop'), recordOf('blog'), recordOf('blog')] }, /^release blog is/],
  ['a claim that is marked keep', 'ns', { objects: [claim('data', {}, keep)] }, /PersistentVolumeClaim\/data/],
  ['what may not be listed', 'ns', { objects: [], unlisted: 'its secrets' }, /its secrets cannot be listed/]
])('a namespace that holds %s', (_name, namespace, contents, reason) => {
  expect(whyNamespaceStays(namespace, contents, release)).toEqual(reason && expect.stringMatching(reason))
})

test.each([
  ['the default account', object('v1', 'ServiceAccount', 'default'), [], true],
  ["the cluster's certificate", configMap('kube-root-ca.crt'), [], true],
  ['our history', recordOf('shop'), [], true],
  ['an object with our tags', liveOf(config), [], true],
  ['a claim that we delete', claim('data'), [deletionOf(claim('data'))], true],
  ['the Endpoints of a Service that we delete', object('v1', 'Endpoints', 'web'), [deletionOf(service('web'))], true],
  ['a dependent', webPod, [], true],
  ['an object that is going', leaving(config), [], true],
  ["someone's object", config, [], false],
  ["someone's account", account, [], false],
  ['another history', recordOf('blog'), [], false],
  ["another release's object", liveOf(config, { name: 'blog', namespace: 'ns' }), [], false],
  ['an object that we only patch', config, [deletionOf(config, 'unpatch')], false],
  ['an object that we only name', config, [deletionOf(config, 'forget')], false]
])("a preview's shared namespace that holds %s", (_name, found, deletions, isOursAlone) => {
  expect(whyNotOursAlone({ objects: [found] }, deletions, release)).toBe(
    isOursAlone ? undefined : `${found.kind}/${found.metadata.name} is still in it`
  )
})

test("a preview's shared namespace stays where a kind cannot be listed", () => {
  expect(whyNotOursAlone({ objects: [], unlisted: 'its widgets' }, [], release)).toBe('its widgets cannot be listed')
})
