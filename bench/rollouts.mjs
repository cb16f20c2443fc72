// Times each kind of rollout beside kubectl, and weighs an upgrade of many checked Deployments.
// docs/benchmarks.md has the method. Add `time` or `memory` to run one half.
import { deleteSandboxes, sandbox } from '../__tests__/support/cluster.ts'
import { deployment } from '../__tests__/support/objects.ts'
import { eventually } from '../__tests__/support/processes.ts'
import { canary, checked, frontFor } from '../__tests__/support/rollouts.ts'
import { serviceFor } from '../__tests__/support/versioned-app.ts'
import { printTable } from './table.mjs'

const rounds = Number(process.env.KUBE_RELEASE_BENCH_ROUNDS || 3)
const apps = Number(process.env.KUBE_RELEASE_BENCH_APPS || 100)

function app(name, version, { replicas, startSeconds }) {
  const run = `trap exit TERM; sleep ${startSeconds}; echo ${version} >/tmp/index.html; httpd -f -p 8080 -h /tmp & wait`
  const container = {
    ports: [{ name: 'http', containerPort: 8080 }],
    readinessProbe: { periodSeconds: 1, timeoutSeconds: 5, httpGet: { port: 8080 } }
  }
  return [deployment(name, { run, container, spec: { replicas } }), serviceFor(name)]
}

async function kubectl(box, manifests) {
  await box.apply(manifests)
  await box.kubectl('rollout', 'status', 'deployment/web', '--timeout=3m')
}

const action = (inputs) => (box, manifests) => box.deploy(manifests, inputs)
const inSteps = action({ ...checked, ...canary('10%', '50%') })

const ways = [
  { name: 'kubectl `apply`, `rollout status`', deploy: kubectl },
  { name: '`rolling`', deploy: action({}) },
  { name: '`rolling`, with a check', deploy: action(checked) },
  { name: '`canary` behind an Ingress, with a check', deploy: inSteps },
  { name: '`canary` behind an HTTPRoute, with a check', deploy: inSteps, front: 'HTTPRoute' }
]

function median(values) {
  const [sorted, middle] = [values.toSorted((a, b) => a - b), (values.length - 1) / 2]
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2
}

/** Gives a function that upgrades the release, and says how many seconds that took. */
async function install({ deploy, front = 'Ingress' }) {
  const box = await sandbox()
  const replicas = 4
  const upgrade = async (version) => {
    const began = performance.now()
    await deploy(box, [...app('web', version, { replicas, startSeconds: 5 }), frontFor(box, front)])
    const seconds = (performance.now() - began) / 1000
    // Pods that are leaving would slow down whoever is timed next.
    await eventually(async () => (await box.list('pod')).length === replicas)
    return seconds
  }
  await upgrade('v0')
  return upgrade
}

async function time() {
  const upgrades = await Promise.all(ways.map(install))
  const times = ways.map(() => [])
  // In turns, so that a slow minute of the machine is not one row's alone.
  for (let round = 1; round <= rounds; round++)
    for (const [index, upgrade] of upgrades.entries()) times[index].push(await upgrade(`v${round}`))
  printTable(
    ['Four pods that need 5 s to start', 'median', 'against kubectl', 'each round'],
    times.map((seconds, index) => [
      ways[index].name,
      `${median(seconds).toFixed(1)} s`,
      `${(median(seconds) / median(times[0])).toFixed(2)}×`,
      seconds.map((one) => one.toFixed(1)).join(', ')
    ])
  )
}

const reportPeak = 'data:text/javascript,process.on("exit",()=>console.log(`peak ${process.resourceUsage().maxRSS}`))'

/** The node needs room for two pods of each app: the running one, and the first new one. */
async function memory() {
  const box = await sandbox()
  const names = Array.from({ length: apps }, (_item, index) => `app-${index}`)
  const manifests = (version) => names.flatMap((name) => app(name, version, { replicas: 1, startSeconds: 0 }))
  const inputs = { checks: names.map((name) => `Service/${name}:80/`), timeout: '15m' }
  await box.deploy(manifests('v1'), inputs)
  const { log, seconds } = await box.deploy(manifests('v2'), inputs, { nodeArgs: ['--import', reportPeak] })
  const peak = Math.round(/peak (\d+)/.exec(log)[1] / 1024)
  printTable(
    ['upgrade', 'time', 'peak memory'],
    [[`${apps} Deployments, each with a Service and a check`, `${seconds.toFixed(1)} s`, `${peak} MiB`]]
  )
}

const halves = { time, memory }
const chosen = process.argv[2]
if (chosen && !Object.hasOwn(halves, chosen)) throw new Error(`There is no half "${chosen}". Give time or memory.`)
for (const half of chosen ? [halves[chosen]] : Object.values(halves)) await half().finally(deleteSandboxes)
