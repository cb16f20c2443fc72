// Stores what the build under test writes, for the compatibility tests: a release, and the same with a killed run.
// Usage, on the test cluster: node write-format-fixture.ts format-N. The folder must hold manifests.yaml.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { deleteSandboxes, sandbox, toYaml } from './cluster.ts'
import { claim, pending } from './objects.ts'
import { eventually, root } from './processes.ts'

const format = process.argv[2]
const path = (name) => join(root, '__tests__/fixtures', format, name)
const manifests = readFileSync(path('manifests.yaml'), 'utf8')
const box = await sandbox({ namespace: format })

async function store(file) {
  const objects = (await box.list('configmap,secret,deployment,pvc')).filter(({ metadata }) => metadata.labels)
  const items = objects.map(({ metadata: { name, labels, annotations }, ...object }) => ({
    ...object,
    metadata: { name, labels, annotations },
    status: undefined
  }))
  writeFileSync(path(file), `${JSON.stringify({ apiVersion: 'v1', kind: 'List', items }, null, 2)}\n`)
}

// What has been stored once is never written again.
if (existsSync(path('cluster.json'))) {
  await box.apply(readFileSync(path('cluster.json'), 'utf8'), '--server-side', '--field-manager=helm')
} else {
  await box.deploy(`${manifests.replace('blue', 'red')}---\n${toYaml(claim('data'))}`)
  await box.deploy(manifests, {}, { env: { GITHUB_SHA: 'abc1234' } })
  await eventually(async () => !(await box.get('job', 'migrate')))
  await store('cluster.json')
}

if (!existsSync(path('killed.json'))) {
  const gate = pending('gate', { 'depends-on': 'Deployment/web' })
  const running = box.start(`${manifests.replace('blue', 'green')}---\n${toYaml(gate)}`)
  await box.appears('configmap', 'gate')
  running.child.kill('SIGKILL')
  await running.ended
  await box.expireLock()
  await store('killed.json')
}
await deleteSandboxes()
