import { byHand } from '../../support/by-hand.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { configMap, definition, envFrom, idle, image, service, widget } from '../../support/objects.ts'

const http = { name: 'http', port: 80, targetPort: 8080 }
const https = { name: 'https', port: 443, targetPort: 8443 }
const metrics = { name: 'metrics', port: 9090, targetPort: 9090, protocol: 'TCP' }

/** By the Service: its ports, and the edit. */
const services = {
  port: [[http, https], (ports) => (ports[0].port = 81)],
  protocol: [[http], (ports) => (ports[0].protocol = 'UDP')],
  unnamed: [[{ port: 80 }], (ports) => (ports[0].port = 81)],
  named: [[{ port: 80 }], (ports) => Object.assign(ports[0], { name: 'web', port: 81 })],
  taken: [[http], (ports) => ports.splice(0, 1, { ...ports[0], name: 'web' }, { name: 'http', port: 81 })],
  swapped: [[http, https], ([a, b]) => ([a.port, b.port] = [b.port, a.port])],
  dns: [[http, { ...http, name: 'udp', protocol: 'UDP' }], (ports) => (ports[1].port = 81)]
}

/** By the Deployment that gets it. */
const podEdits = {
  port: (container) => (container.ports[0].containerPort = 8081),
  unnamed: (container) => (container.ports[1].containerPort = 9001),
  mount: (container) => (container.volumeMounts[0].mountPath = '/edited'),
  variable: (container) => (container.env[1].name = 'EDITED'),
  repeated: (container) => container.env.push({ name: 'B', value: 'again' }),
  container: (container) => (container.name = 'edited'),
  volume: (container, pod) => (container.volumeMounts[0].name = pod.volumes[0].name = 'edited'),
  moved: (_container, pod) => pod.containers.push(pod.initContainers.pop()),
  both(container) {
    container.ports[0].containerPort = 8081
    container.env[0] = { name: 'A', value: 'by-hand' }
  }
}

const app = (run) => [
  configMap('a'),
  ...Object.entries(services).map(([name, [ports]]) => service(name, { type: 'NodePort', ports, selector: undefined })),
  ...Object.keys(podEdits).map((name) =>
    idle(name, {
      run,
      container: {
        env: [envFrom('configMap', 'a', 'a'), { name: 'B', value: 'b' }],
        ports: [{ name: 'http', containerPort: 8080 }, { containerPort: 9000 }],
        volumeMounts: [{ name: 'data', mountPath: '/data' }]
      },
      pod: { volumes: [{ name: 'data', emptyDir: {} }], initContainers: [{ name: 'init', image }] }
    })
  )
]

async function editPorts(box, name, edit) {
  const { ports } = (await box.get('service', name)).spec
  edit(ports)
  await byHand(box, 'kubectl-edit').patch('service', name, { spec: { ports } })
}

const specsIn = async (box) =>
  Object.fromEntries(
    (await box.list('service,deployment')).map(({ kind, metadata, spec }) => [
      `${kind}/${metadata.name}`,
      [metadata.uid, spec]
    ])
  )

test.concurrent('a deploy and a rollback put back items whose key was edited', async () => {
  const box = await sandbox()
  const editAll = () =>
    Promise.all([
      ...Object.entries(services).map(([name, [, edit]]) => editPorts(box, name, edit)),
      ...Object.entries(podEdits).map(([name, edit]) => byHand(box, 'kubectl-edit').editPod(name, edit))
    ])
  await box.deploy(app('one'))
  const first = await specsIn(box)

  await editAll()
  const edited = await specsIn(box)
  const plan = await box.plan(app('two'))
  expect(await specsIn(box)).toEqual(edited)
  expect(plan.log).toContain('overwrites spec.ports[port=81,protocol="TCP"], set by kubectl-edit')
  expect(plan.log).toContain('volumeMounts[mountPath="/edited"], set by kubectl-edit')
  const run = await box.deploy(app('two'))
  expect(await specsIn(box)).toEqual(JSON.parse(JSON.stringify(first).replaceAll('"one"', '"two"')))
  expect(run.changes).toEqual(plan.changes)

  await editAll()
  const rollback = await box.rollback({ revision: 1 })
  expect(await specsIn(box)).toEqual(first)
  for (const { warnings } of [run, rollback])
    expect(warnings).toContain('overwrote a manual edit of spec.ports[port=81,')
  await box.expect('unchanged', app('one'))
  // A later write keeps the node ports too.
  await box.deploy(app('one').map((one) => ({ ...one, metadata: { ...one.metadata, labels: { later: 'yes' } } })))
  expect(await specsIn(box)).toEqual(first)
})

test.concurrent("others' items stay unless they collide, also after kubectl apply", async () => {
  const box = await sandbox()
  const names = ['edit', 'client', 'server']
  const web = (name, ports) => service(name, { ports, selector: undefined })
  const pod = (mounts) => ({ volumes: mounts.map((name) => ({ name, emptyDir: {} })) })
  const mountOf = (name, mountPath = `/${name}`) => ({ name, mountPath })
  const all = (mounts, ports) => [
    ...names.map((name) => web(name, ports)),
    idle('web', { container: { volumeMounts: mounts.map((name) => mountOf(name)) }, pod: pod(mounts) })
  ]
  await box.deploy(all(['data', 'old'], [http, https]))

  const edited = [{ ...http, port: 81 }, https, metrics]
  await editPorts(box, 'edit', (ports) => ports.splice(0, 2, ...edited))
  await box.apply(web('client', [http, https]))
  await box.apply(web('client', edited))
  await box.apply(web('server', [http, https, metrics]), '--server-side')
  await byHand(box).editPod('web', (container, { volumes }) => {
    container.volumeMounts[1].mountPath = '/edited'
    container.volumeMounts.push(mountOf('data', '/also'), mountOf('debug'))
    volumes.push(...pod(['debug']).volumes)
  })

  await box.deploy(all(['data'], [http]))
  for (const name of names) {
    const { ports } = (await box.get('service', name)).spec
    expect(ports.sort((a, b) => a.port - b.port)).toMatchObject([http, metrics])
  }
  expect((await box.get('deployment', 'web')).spec.template.spec).toMatchObject({
    ...pod(['data', 'debug']),
    containers: [{ volumeMounts: [mountOf('data'), mountOf('data', '/also'), mountOf('debug')] }]
  })
})

test.concurrent("a custom resource's own rule says which items collide", async () => {
  const box = await sandbox()
  const group = `${unique('g')}.example.com`
  const listeners = {
    type: 'array',
    maxItems: 8,
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': ['name'],
    'x-kubernetes-validations': [{ rule: 'self.all(a, self.exists_one(b, a.port == b.port))' }],
    items: { type: 'object', required: ['name'], properties: { name: { type: 'string' }, port: { type: 'integer' } } }
  }
  const schema = { type: 'object', properties: { spec: { type: 'object', properties: { listeners } } } }
  const crd = definition(group, { schema })
  await byHand(box).define({ ...crd, metadata: { ...crd.metadata, ...(await box.ownedByNamespace()) } })
  const [ours, theirs] = [
    { name: 'http', port: 80 },
    { name: 'admin', port: 90 }
  ]
  const gateway = widget(group, 'gateway', { listeners: [ours] })
  await box.deploy(gateway)
  const edit = { spec: { listeners: [theirs, { ...ours, name: 'web' }] } }
  await box.kubectl('patch', `widgets.${group}`, 'gateway', '--type=merge', '-p', JSON.stringify(edit))
  await box.deploy(gateway)
  expect(new Set((await box.get(`widgets.${group}`, 'gateway')).spec.listeners)).toEqual(new Set([ours, theirs]))
})
