// Deploys examples/team to the throwaway cluster, breaks it twice, promotes a canary, and rolls it back.
import { join } from 'node:path'
import { eventually, root, start } from '../__tests__/support/processes.ts'
import { teamExample, teamImages, teamSecrets } from '../__tests__/support/team-example.ts'
import { answersOf, startTraffic } from '../__tests__/support/traffic.ts'

const cli = join(process.env.KUBE_RELEASE_BUILD || root, 'dist/cli.js')
const { production } = await teamExample()

async function run(title, expectedCode, command, ...flags) {
  const args = [command, '--release', 'shop', '--namespace', production.namespace, ...flags]
  console.log(`\n# ${title}\n$ kube-release ${args.join(' ')}\n`)
  const env = {
    ...teamSecrets,
    KUBECONFIG: process.env.TEST_KUBECONFIG,
    ...(process.stdout.isTTY && { FORCE_COLOR: '1' })
  }
  const options = { cwd: production.cwd, env, echo: true }
  const { code, log } = await start(process.execPath, [cli, ...args], options).ended
  if (code !== expectedCode) throw new Error(`It ended with exit code ${code}, not ${expectedCode}.`)
  return log
}

function deploy(title, expectedCode, tags, ...flags) {
  const secrets = Object.keys(teamSecrets).flatMap((name) => ['--secrets', name])
  const images = teamImages(tags).flatMap((image) => ['--images', image])
  return run(title, expectedCode, 'deploy', '--manifests', production.inputs.manifests, ...secrets, ...images, ...flags)
}

async function webPods(tag) {
  return (await production.list('pod', '-l', 'app=web'))
    .filter(({ metadata, spec }) => !metadata.deletionTimestamp && spec.containers[0].image.endsWith(`:${tag}`))
    .map(({ metadata }) => metadata.name)
}

await deploy('The production overlay: a database, a migration, an API, a worker and a web front', 0, {
  web: '1',
  api: '1'
})
const traffic = await startTraffic(production.host, 5)
await production.page('/buy')

await deploy(
  'A build of web that lacks a file. It is explained, and rolled back',
  1,
  { web: '2-broken' },
  '--rollback-on-failure'
)

const check = ['--checks', 'Service/web:80/']
const [right, wrong] = ['envFrom:', 'env: [{ name: API_URL, value: http://localhost }]\n          envFrom:']
const began = performance.now()
production.edit('base/web.yaml', right, wrong)
const log = await deploy(
  'A wrong API_URL: web is ready, but answers 500. A check stops its first pod',
  1,
  { web: '3' },
  ...check
)
production.edit('base/web.yaml', wrong, right)
if (!log.includes('fetch failed')) throw new Error("It did not fail for the new pod's answer.")
await traffic.next(10)
const meanwhile = traffic.visits.filter(({ at }) => at > began)
const met = meanwhile.filter(({ status, body }) => status !== 200 || !body.includes('web 1,'))
console.log(`\n${met.length} of ${meanwhile.length} requests met it.`)
if (met.length > 0) throw new Error(`Users got: ${answersOf(met).join('; ')}`)

const canary = ['--strategy', 'canary', '--steps', '30%', '--steps', 'pause']
await deploy('The next build works. As a canary, it waits for approval', 0, { web: '4' }, ...check, ...canary)
await eventually(() => traffic.visits.some(({ body }) => body.includes('web 4,')))
const judged = await webPods('4')
console.log(`\nNew pods at the pause: ${judged.join(', ')}`)
await run('It is promoted, and keeps the pods that were judged', 0, 'promote')
const promoted = await webPods('4')
console.log(`\nPods after promotion: ${promoted.join(', ')}`)
if (judged.length === 0 || !judged.every((name) => promoted.includes(name))) throw new Error('They were not kept.')

await run('But nobody likes it, so it is rolled back by hand', 0, 'rollback')
await traffic.next(10)

console.log('\n# What users got meanwhile')
for (const [answer, visits] of Map.groupBy(await traffic.stop(), ({ status, body }) => `${status} ${body}`))
  console.log(`${visits.length} requests: ${answer}`)

console.log(`\n# What is running now\n${await production.kubectl('get', 'deployments,statefulsets,jobs')}`)
