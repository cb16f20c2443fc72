// Runs every verdict scenario with kube-release, Helm and kubectl. docs/benchmarks.md has the method.
import pLimit from 'p-limit'
import { sandbox, toolEnv } from '../__tests__/support/cluster.ts'
import { start } from '../__tests__/support/processes.ts'
import { scenarios } from '../__tests__/support/scenarios.ts'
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

async function play(tool, scenario) {
  const box = await sandbox()
  let last
  for (const manifest of [scenario.before(), scenario.manifest()].filter(Boolean)) {
    // A CRD is shared by the whole cluster, so each tool gets one of its own.
    const own = manifest.replaceAll('verdicts.example.com', `${box.namespace}.example.com`)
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

const score = (results, test) => `${results.filter(test).length}/${results.length}`
const limit = pLimit(8)
const rows = await Promise.all(
  Object.entries(tools).map(async ([name, tool]) => {
    const results = await limit.map(scenarios, (scenario) => play(tool, scenario))
    const hopeless = results.filter(({ early }) => early)
    return [
      name,
      score(results, ({ isRight }) => isRight),
      score(
        results.filter(({ says }) => says),
        ({ namesCause }) => namesCause
      ),
      score(hopeless, ({ isEarly }) => isEarly),
      `${Math.round(Math.max(...hopeless.map(({ seconds }) => seconds)))} s`
    ]
  })
)
printTable(
  ['', 'right verdict', "failure's cause in the output", 'hopeless rollout stopped early', 'slowest hopeless rollout'],
  rows
)
