// Runs every verdict scenario with kube-release, Helm and kubectl. docs/benchmarks.md has the method.
import pLimit from 'p-limit'
import { sandbox, toolEnv } from '../__tests__/support/cluster.ts'
import { configMap } from '../__tests__/support/objects.ts'
import { sleep, start } from '../__tests__/support/processes.ts'
import { scenarios, withoutChecks } from '../__tests__/support/scenarios.ts'
import { printTable } from './table.mjs'

const timeout = 60

const kubectlScript = `set -e
kubectl -n "$1" apply -f chart/templates/all.yaml
for object in $(kubectl -n "$1" get -f chart/templates/all.yaml -o name); do
  case $object in
    deployment* | statefulset* | daemonset*) kubectl -n "$1" rollout status "$object" --timeout=${timeout}s ;;
    job*) kubectl -n "$1" wait "$object" --for=condition=Complete --timeout=${timeout}s ;;
  esac
done`

const run = (box, program, args) => start(program, args, { cwd: box.cwd, env: toolEnv }).ended

const tools = {
  'Helm `--wait --wait-for-jobs`': (box) =>
    run(box, 'helm', [
      '-n',
      box.namespace,
      'upgrade',
      '--install',
      'shop',
      './chart',
      '--wait',
      '--wait-for-jobs',
      `--timeout=${timeout}s`
    ]),
  'kubectl `apply`, `rollout status`, `wait`': (box) => run(box, 'sh', ['-c', kubectlScript, 'sh', box.namespace]),
  'kube-release': (box) => box.start(null, { manifests: 'chart/templates/all.yaml', timeout: `${timeout}s` }).ended
}

async function play(name, tool, scenario) {
  const box = await sandbox()
  let last
  for (const manifest of [scenario.before(), scenario.manifest()].filter(Boolean)) {
    // A CRD is shared by the whole cluster, so each tool gets one of its own.
    const own = (name === 'kube-release' ? manifest : withoutChecks(manifest)).replaceAll(
      'verdicts.example.com',
      `${box.namespace}.example.com`
    )
    box.write({ 'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n', 'chart/templates/all.yaml': own })
    last = await tool(box)
  }
  await box.kubectl('delete', 'namespace', box.namespace, '--wait=false')
  const hasFailed = last.code !== 0
  return {
    ...scenario,
    isRight: hasFailed === (scenario.verdict === 'failed'),
    namesCause: hasFailed && last.log.includes(scenario.says),
    isEarly: hasFailed && last.seconds < timeout * 0.75,
    seconds: last.seconds
  }
}

/** From before kubectl starts the deciding write until the action has ended, so an upper bound. */
async function secondsToVerdict(state) {
  const box = await sandbox()
  const gate = configMap('gate', {}, { 'ready-when': 'data.state=ready', 'failed-when': 'data.state=failed' })
  const running = box.start(gate)
  await running.says('waiting')
  await sleep(1000)
  const began = performance.now()
  await box.kubectl('patch', 'configmap', 'gate', '-p', JSON.stringify({ data: { state } }))
  await running.ended
  return (performance.now() - began) / 1000
}

const delays = await pLimit(1).map(Array(5).fill(['ready', 'failed']).flat(), secondsToVerdict)
console.log(`From the deciding event to the end of the step: at most ${Math.max(...delays).toFixed(2)} s in 10 runs\n`)

const score = (results, test) => `${results.filter(test).length}/${results.length}`

async function rowOf([name, tool]) {
  const results = await pLimit(8).map(scenarios, async (scenario) => {
    const result = await play(name, tool, scenario)
    console.error(
      `${name}: ${scenario.name} ${result.isRight ? 'right' : 'WRONG'} after ${result.seconds.toFixed(0)} s`
    )
    return result
  })
  const explainable = results.filter(({ says }) => says)
  const hopeless = results.filter(({ early }) => early)
  return [
    name,
    score(results, ({ isRight }) => isRight),
    score(explainable, ({ namesCause }) => namesCause),
    score(hopeless, ({ isEarly }) => isEarly),
    `${Math.round(Math.max(...hopeless.map(({ seconds }) => seconds)))} s`
  ]
}

const [only = ''] = process.argv.slice(2)
const chosen = Object.entries(tools).filter(([name]) => name.toLowerCase().startsWith(only.toLowerCase()))
if (chosen.length === 0)
  throw new Error(`No tool is called ${only}. Name helm, kubectl or kube-release, or none for all.`)
const rows = await pLimit(1).map(chosen, rowOf)
printTable(
  ['', 'right verdict', "failure's cause in the output", 'hopeless rollout stopped early', 'slowest hopeless rollout'],
  rows
)
