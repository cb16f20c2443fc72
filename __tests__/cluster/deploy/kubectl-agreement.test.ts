import { sandbox, unique } from '../../support/cluster.ts'
import { definition, idle, job, widget } from '../../support/objects.ts'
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
    expect(warnings).toContain('Job/show: container app lists the variable A twice. The last one counts.')
    await ours.expect('unchanged', show)

    const twoNames = ['http', 'metrics'].map((name) => ({ name, containerPort: 80 }))
    expect((await ours.fail([show, idle('web', { container: { ports: twoNames } })])).log).toContain(
      'Deployment/web: container app lists the port 80/TCP twice, under two names'
    )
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
    await box.kubectl('delete', 'crd', `widgets.${group}`, '--wait=false')
  }
)
