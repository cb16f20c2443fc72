// Times whole processes, with cold caches, over a 50 ms round trip. docs/benchmarks.md has the method.
// The peers are slow, so they run at 2,000 objects only with --all. --small stops after 200 objects.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { admin, deleteSandboxes, kubeconfig, sandbox, toYaml } from '../__tests__/support/cluster.ts'
import { faultProxy } from '../__tests__/support/fault-proxy.ts'
import { loopbackGitHub } from '../__tests__/support/github.ts'
import { configMap, idle, object, secret, service } from '../__tests__/support/objects.ts'
import { root, scratchFolder, sleep, start } from '../__tests__/support/processes.ts'
import { printTable } from './table.mjs'

function app(name, value) {
  const rbac = 'rbac.authorization.k8s.io'
  const envFrom = [
    ...['a', 'b', 'c'].map((part) => ({ configMapRef: { name: `${name}-${part}` } })),
    { secretRef: { name } }
  ]
  return [
    configMap(`${name}-a`, { value }),
    configMap(`${name}-b`),
    configMap(`${name}-c`),
    secret(name, { password: `password-of-${name}` }),
    object('v1', 'ServiceAccount', name),
    object(`${rbac}/v1`, 'Role', name, { rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }] }),
    object(`${rbac}/v1`, 'RoleBinding', name, {
      roleRef: { apiGroup: rbac, kind: 'Role', name },
      subjects: [{ kind: 'ServiceAccount', name }]
    }),
    service(name),
    object('networking.k8s.io/v1', 'NetworkPolicy', name, { spec: { podSelector: { matchLabels: { app: name } } } }),
    idle(name, { container: { envFrom }, pod: { serviceAccountName: name } })
  ]
}

const peer = (box, config, program, ...args) => {
  box.write({ kubeconfig: config })
  return start(program, ['-n', box.namespace, ...args], {
    cwd: box.cwd,
    env: { KUBECONFIG: join(box.cwd, 'kubeconfig'), HOME: scratchFolder() }
  })
}

const github = await loopbackGitHub()
let head
let pushes = 0

/** As in a workflow, each run is for a push of a new commit. */
const nextPush = () => github.run({ number: ++pushes, commit: (head = github.history.commit(head)) })

const file = 'chart/templates/all.yaml'
const tools = {
  'Helm `--wait`': (box, config, removes) =>
    peer(
      box,
      config,
      'helm',
      ...(removes ? ['uninstall', 'shop'] : ['upgrade', '--install', 'shop', './chart']),
      '--wait',
      '--timeout=30m'
    ),
  'kubectl `apply --server-side`, `delete`': (box, config, removes) =>
    peer(box, config, 'kubectl', ...(removes ? ['delete'] : ['apply', '--server-side']), '-f', file),
  'kube-release': (box, config, removes) =>
    box.start(
      null,
      {
        ...github.inputs,
        kubeconfig: config,
        timeout: '30m',
        ...(removes ? { command: 'uninstall' } : { manifests: file })
      },
      nextPush()
    )
}

const operations = ['install', 'no change', 'one ConfigMap changed', 'uninstall']

async function measure({ child, ended }) {
  let peak = 0
  const sampler = setInterval(() => {
    try {
      peak = Math.max(
        peak,
        Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1] ?? 0) / 1024
      )
    } catch {
      // It has just ended.
    }
  }, 20)
  const { code, log, seconds } = await ended.finally(() => clearInterval(sampler))
  if (code !== 0) throw new Error(log)
  return { seconds, peak }
}

async function life(tool, apps, config, afterEach = () => ({})) {
  const box = await sandbox()
  const results = []
  for (const operation of operations) {
    const objects = Array.from({ length: apps }, (_item, index) =>
      app(`app-${index}`, index === 0 && results.length >= 2 ? 'new' : 'old')
    )
    box.write({ 'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n', [file]: toYaml(objects.flat()) })
    // Lets the controllers finish with the step before, or with the last namespace.
    await sleep(operation === 'install' ? 6000 : 1000 + apps * 10)
    results.push({ ...(await measure(tools[tool](box, config, operation === 'uninstall'))), ...afterEach() })
  }
  await deleteSandboxes()
  return results
}

const probe = createServer().listen(0, '127.0.0.1')
await once(probe, 'listening')
const { port } = probe.address()
probe.close()
const lag = start(process.execPath, [
  join(root, 'scripts/cluster/lag.mjs'),
  String(port),
  new URL(admin.cluster.server).port,
  '50'
])
const distant = kubeconfig({ cluster: { server: `https://127.0.0.1:${port}` } })
const counter = await faultProxy()
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]

try {
  const ours = []
  for (const apps of process.argv.includes('--small') ? [20] : [20, 200]) {
    const names = apps === 20 || process.argv.includes('--all') ? Object.keys(tools) : ['kube-release']
    const [rows, times] = [[], []]
    for (const name of names) {
      const runs = []
      while (runs.length < (name === 'kube-release' && apps === 20 ? 5 : 1)) runs.push(await life(name, apps, distant))
      const counted = await life(name, apps, counter.kubeconfig(), () => ({
        requests: counter.requests.splice(0).length
      }))
      times.push(operations.map((_name, index) => median(runs.map((run) => run[index].seconds))))
      const cells = counted.map(({ requests }, index) => `${times.at(-1)[index].toFixed(1)} s, ${requests} requests`)
      rows.push([name, ...cells, `${Math.round(Math.max(...runs.flat().map(({ peak }) => peak)))} MiB`])
    }
    ours.push(times.pop())
    const versus = (others) => ours.at(-1).map((seconds, index) => `${others(seconds, index).toFixed(1)}×`)
    if (times.length > 0)
      rows.push([
        'speed against the faster peer',
        ...versus((seconds, index) => Math.min(...times.map((row) => row[index])) / seconds),
        ''
      ])
    if (apps === 200)
      rows.push(['time against 200 objects', ...versus((seconds, index) => seconds / ours[0][index]), ''])
    printTable([`${apps * 10} objects`, ...operations, 'peak memory'], rows)
  }
} finally {
  lag.child.kill()
  counter.close()
}
