import { byHand } from '../../support/by-hand.ts'
import { sandbox, toYaml, unique } from '../../support/cluster.ts'
import { configMap, definition, idle, job, object, widget } from '../../support/objects.ts'
import { instantJob } from '../../support/podless.ts'
import { eventually } from '../../support/processes.ts'

test.concurrent(
  'a variable that is listed twice warns, and the container sees what it would after kubectl',
  async () => {
    const [ours, theirs] = [await sandbox(), await sandbox()]
    const env = [
      { name: 'A', value: 'first' },
      { name: 'B', value: '$(A) $$(A)' },
      { name: 'A', value: 'last' },
      { name: 'KIND', valueFrom: { fieldRef: { fieldPath: "metadata.labels['app']" } } },
      { name: 'KIND', value: '$(KIND)-2' }
    ]
    const ports = [{ containerPort: 80 }, { containerPort: 80, name: 'http' }, { containerPort: 80, protocol: 'UDP' }]
    const hostAliases = ['one', 'two'].map((name) => ({ ip: '127.0.0.9', hostnames: [name] }))
    const pod = { hostAliases, imagePullSecrets: [{ name: 'pull' }, { name: 'pull' }] }
    const show = job('show', 'echo "$A|$B|$KIND|`grep -owE "one|two" /etc/hosts | xargs`"', {
      container: { env, ports },
      pod
    })
    const [{ warnings }] = await Promise.all([ours.deploy(show), theirs.apply(show)])
    await theirs.kubectl('wait', '--for=condition=complete', 'job/show', '--timeout=90s')
    const logs = [await ours.kubectl('logs', 'job/show'), await theirs.kubectl('logs', 'job/show')]
    expect(logs).toEqual(Array(2).fill('last|first $(A)|show-2|one two\n'))
    expect(warnings).toContain('Job/show: container app lists the variable A twice. The last one is used.')
    await ours.expect('unchanged', show)
  }
)

test.concurrent(
  "a custom resource's key with no value is dropped, unless its schema takes null for a value",
  async () => {
    const [box, other] = [await sandbox(), await sandbox()]
    const group = `${unique('g')}.example.com`
    const fields = (properties) => ({ type: 'object', properties })
    const spec = fields({
      volumes: { type: 'array', items: { type: 'string' } },
      parts: { type: 'array', items: fields({ name: { type: 'string' }, limits: fields({}) }) },
      labels: { type: 'object', additionalProperties: { type: 'string' } },
      owner: { type: 'string', nullable: true },
      values: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true }
    })
    const kept = { owner: null, values: { resources: null } }
    const given = widget(group, 'w', {
      ...kept,
      volumes: null,
      parts: [{ name: 'a', limits: null }],
      labels: { a: null }
    })
    const expected = { ...kept, parts: [{ name: 'a' }], labels: {} }
    await box.deploy([definition(group, { schema: fields({ spec }) }), given])
    expect((await box.get(`widgets.${group}`, 'w')).spec).toEqual(expected)

    // This account may not read the CRD.
    const kubeconfig = await other.account([{ apiGroups: ['', group], resources: ['*'], verbs: ['*'] }])
    await eventually(async () => (await box.kubectl('get', '--raw', '/openapi/v3')).includes(group))
    await other.deploy(given, { kubeconfig })
    expect((await other.get(`widgets.${group}`, 'w')).spec).toEqual(expected)
    await other.expect('unchanged', given, { kubeconfig })
    await byHand(box).delete('crd', `widgets.${group}`)
  }
)

test.concurrent(
  'what typed clients drop and awkward characters read back exactly; they and what the server fills in settle',
  async () => {
    const box = await sandbox()
    const group = `${unique('g')}.example.com`
    const schema = {
      type: 'object',
      properties: {
        spec: {
          type: 'object',
          properties: { size: { type: 'integer', default: 3, enum: [1, 3] }, big: { type: 'integer' } }
        }
      }
    }
    const policy = object('networking.k8s.io/v1', 'NetworkPolicy', 'p', {
      spec: {
        podSelector: {},
        policyTypes: ['Ingress'],
        ingress: [{ from: [{ podSelector: { matchLabels: { a: 'b' } } }] }]
      }
    })
    const range = object('v1', 'LimitRange', 'r', {
      spec: { limits: [{ type: 'Container', default: { cpu: '1' }, defaultRequest: { cpu: '1' } }] }
    })
    const data = { odd: 'a\u0085b\u007f\u2028 \uffff 🎉' }
    const big = toYaml(widget(group, 'w', { big: 1 })).replace('big: 1', 'big: 9007199254740993')
    const source = await sandbox()
    await source.apply(idle('web'))
    const exported = await source.get('deployment', 'web')
    delete exported.metadata.namespace
    const aggregated = object('rbac.authorization.k8s.io/v1', 'ClusterRole', unique('role'), {
      rules: [],
      aggregationRule: {
        clusterRoleSelectors: [{ matchLabels: { 'rbac.authorization.k8s.io/aggregate-to-view': 'true' } }]
      }
    })
    const generated = instantJob('migrate-', 'true', { notes: { 'helm.sh/hook': 'pre-install,pre-upgrade' } })
    const app = `${big}---\n${toYaml([policy, range, definition(group, { schema }), configMap('c', data), exported, aggregated, generated])}`
    await box.deploy(app)
    expect((await box.get('networkpolicy', 'p')).spec).toEqual(policy.spec)
    expect((await box.get('limitrange', 'r')).spec).toEqual(range.spec)
    expect((await box.get('crd', `widgets.${group}`)).spec.versions[0].schema.openAPIV3Schema).toEqual(schema)
    expect((await box.get('configmap', 'c')).data).toEqual(data)
    expect(await box.kubectl('get', `widgets.${group}`, 'w', '-o', 'jsonpath={.spec}')).toBe(
      '{"big":9007199254740993,"size":3}'
    )
    await eventually(async () => (await box.get('clusterrole', aggregated.metadata.name)).rules?.length)
    await box.expect('unchanged', app)
  }
)
