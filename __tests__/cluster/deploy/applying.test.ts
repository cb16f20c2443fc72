import { randomInt } from 'node:crypto'
import { markingWebhook } from '../../support/admission.ts'
import { byHand } from '../../support/by-hand.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { claim, configMap, definition, idle, secret, service, statefulSet, widget } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import { unplaced } from '../../support/stand-ins.ts'

test.concurrent(
  'objects made by kubectl apply, on either side, are adopted without a restart, and dropped keys go',
  async () => {
    const box = await sandbox()
    const sides = ['client', 'server']
    const web = (name) => unplaced(name, { container: { envFrom: [{ configMapRef: { name: `${name}-env` } }] } })
    const objects = (name, data) => [configMap(name, data), configMap(`${name}-env`), web(name)]
    const stateOf = async (name) => ({
      data: (await box.get('configmap', name)).data,
      template: (await box.get('deployment', name)).spec.template,
      pods: await box.podUids(name)
    })
    await box.apply(objects('client', { a: '1', old: '1' }))
    await box.apply(objects('server', { a: '1', old: '1' }), '--server-side')
    await eventually(async () => (await box.names('pod')).length === 2)
    const before = await Promise.all(sides.map(stateOf))
    const app = sides.flatMap((name) => objects(name))
    await box.deploy([...app, secret('s', { one: 'hunter22', two: 'hunter33' })], { adopt: true })
    expect(await Promise.all(sides.map(stateOf))).toEqual(before.map((one) => ({ ...one, data: { a: '1' } })))
    await box.deploy([...app, secret('s', { one: 'hunter22' })])
    expect(Object.keys((await box.get('secret', 's')).data)).toEqual(['one'])
  }
)

test.concurrent(
  "strategies change past the server's defaults and a node port moves to a renamed Service, and back",
  async () => {
    const box = await sandbox()
    const nodePort = randomInt(30_001, 30_080)
    const app = (name, strategy, updateStrategy) => [
      idle('web', { spec: strategy && { strategy } }),
      statefulSet('db', { spec: { replicas: 0, ...(updateStrategy && { updateStrategy }) } }),
      service(name, { type: 'NodePort', ports: [{ port: 80, nodePort }] })
    ]
    const state = async () => [
      (await box.get('deployment', 'web')).spec.strategy,
      (await box.get('statefulset', 'db')).spec.updateStrategy,
      (await box.list('service')).map(({ metadata, spec }) => [metadata.name, spec.ports[0].nodePort])
    ]
    await box.deploy(app('old'))
    await box.deploy(app('new', { type: 'Recreate' }, { type: 'OnDelete' }))
    expect(await state()).toEqual([{ type: 'Recreate' }, { type: 'OnDelete' }, [['new', nodePort]]])
    await box.rollback()
    expect(await state()).toMatchObject([{ type: 'RollingUpdate' }, { type: 'RollingUpdate' }, [['old', nodePort]]])
  }
)

test.concurrent(
  'an immutable change is refused up front, unless it has replace, is valid and may be deleted',
  async () => {
    const box = await sandbox()
    const replace = { replace: 'true', wait: 'false' }
    const db = (serviceName, notes) => statefulSet('db', { spec: { replicas: 0, serviceName }, notes })
    const frozen = (a, notes) => ({ ...configMap('frozen', { a }, notes), immutable: true })
    const data = (mode) => claim('data', { accessModes: [mode] }, replace)
    const mismatched = idle('web', { spec: { selector: { matchLabels: { app: 'other' } } }, notes: replace })
    await box.deploy([db('one'), frozen('1'), data('ReadWriteOnce'), idle('web'), configMap('a')])
    const { log } = await box.fail([
      db('two'),
      frozen('2'),
      data('ReadWriteMany'),
      mismatched,
      configMap('a', { a: '2' })
    ])
    expect(log).toContain('StatefulSet/db: spec.serviceName cannot be changed in place')
    expect(log).toContain('ConfigMap/frozen: data cannot be changed in place')
    expect(log).toContain('it is not deleted because it holds data')
    expect(log).toContain('does not match template')
    expect([await box.value('a'), await box.names('deployment')]).toEqual(['1', ['web']])

    const allowed = { 'allow-data-loss': 'PersistentVolumeClaim/data' }
    const replaced = [db('two', replace), frozen('2', replace), data('ReadWriteMany'), idle('web'), configMap('a')]
    expect((await box.deploy(replaced, allowed)).changes).toMatchObject({
      'StatefulSet/db': 'replaced',
      'ConfigMap/frozen': 'replaced',
      'PersistentVolumeClaim/data': 'replaced'
    })
    await box.rollback(allowed)
    expect((await box.get('statefulset', 'db')).spec.serviceName).toBe('one')
  }
)

test.concurrent(
  "a webhook's connection errors are retried until it answers, and what it changes is no drift",
  async () => {
    const box = await sandbox()
    const { name, registration, server } = await markingWebhook(box)
    const checked = configMap('checked', {}, { 'depends-on': `MutatingWebhookConfiguration/${name}` })
    checked.metadata.labels = { checked: name, admitted: 'no' }
    await box.deploy(registration)
    await eventually(() => box.refuses(checked, 'failed calling webhook'))
    const run = await box.deploy([...registration, ...server, checked], { timeout: '3m' })
    expect(run.log).toContain('ConfigMap/checked waits for a webhook')
    await byHand(box).patch('configmap', 'checked', { metadata: { labels: { team: 'shop' } } })
    expect((await box.get('configmap', 'checked')).metadata.labels.admitted).toBe('yes')
    await box.expect('in-sync', null, { command: 'drift' })
    await box.uninstall()
  }
)

test.concurrent('an unknown field of a custom resource is refused, also where no dry run could see it', async () => {
  const [box, group] = [await sandbox(), `${unique('g')}.example.com`]
  const schema = { type: 'object', properties: { spec: { type: 'object', properties: { size: { type: 'integer' } } } } }
  const app = [definition(group, { schema }), widget(group, 'a', { szie: 1 })]
  // The first time, its CRD does not exist yet.
  for (let run = 0; run < 2; run++) {
    expect((await box.fail(app)).log).toContain('spec.szie is not a field')
    expect([await box.statuses(), await box.names(`widgets.${group}`)]).toEqual([['failed'], []])
  }
})
