// Deploys examples/team to the throwaway cluster, breaks it twice, and rolls it back.
import { join } from 'node:path'
import { root, start } from '../__tests__/support/processes.ts'
import { teamExample, teamImages, teamSecrets } from '../__tests__/support/team-example.ts'
import { startTraffic } from '../__tests__/support/traffic.ts'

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
  const { code } = await start(process.execPath, [join(root, 'dist/cli.js'), ...args], options).ended
  if (code !== expectedCode) throw new Error(`It ended with exit code ${code}, not ${expectedCode}.`)
}

function deploy(title, expectedCode, tags, ...flags) {
  const secrets = Object.keys(teamSecrets).flatMap((name) => ['--secrets', name])
  const images = teamImages(tags).flatMap((image) => ['--images', image])
  return run(title, expectedCode, 'deploy', '--manifests', production.inputs.manifests, ...secrets, ...images, ...flags)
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
await deploy('The next build works', 0, { web: '3' })
await run('But nobody likes it, so it is rolled back by hand', 0, 'rollback')
await traffic.next(10)

console.log('\n# What users got meanwhile')
for (const [answer, visits] of Map.groupBy(await traffic.stop(), ({ status, body }) => `${status} ${body}`))
  console.log(`${visits.length} requests: ${answer}`)

console.log(`\n# What is running now\n${await production.kubectl('get', 'deployments,statefulsets,jobs')}`)
