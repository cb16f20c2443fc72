// Deploys examples/shop to the throwaway cluster, then broken versions of it.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { check } from '../__tests__/support/checked-app.ts'
import { sandbox, toYaml } from '../__tests__/support/cluster.ts'
import { ingress } from '../__tests__/support/gateway.ts'
import { crash, deployment } from '../__tests__/support/objects.ts'
import { prepareShop, shopInputs } from '../__tests__/support/shop-example.ts'
import { root, start } from '../__tests__/support/processes.ts'
import { startTraffic } from '../__tests__/support/traffic.ts'

const box = await sandbox({ namespace: `demo-${process.pid}` })
const host = `${box.namespace}.test`
await prepareShop(box)
box.write({ 'k8s/ingress.yaml': toYaml(ingress('web', host, { port: 8080 })) })

async function deploy(title, expectedCode, ...flags) {
  const args = [
    'deploy',
    '--release',
    'shop',
    '--namespace',
    box.namespace,
    '--manifests',
    'k8s',
    '--images',
    shopInputs.images,
    ...flags
  ]
  console.log(`\n# ${title}\n$ kube-release ${args.join(' ')}\n`)
  const env = { KUBECONFIG: process.env.TEST_KUBECONFIG, ...(process.stdout.isTTY && { FORCE_COLOR: '1' }) }
  const { code } = await start(process.execPath, [join(root, 'dist/cli.js'), ...args], {
    cwd: box.cwd,
    env,
    echo: true
  }).ended
  if (code !== expectedCode) throw new Error(`It ended with exit code ${code}, not ${expectedCode}.`)
}

await deploy('A database, a migration, a web server and a smoke test', 0)

box.write({ 'k8s/worker.yaml': toYaml(deployment('worker', { run: crash })) })
await deploy('The next version adds a worker that crashes. It is explained, and cleaned up', 1, '--cleanup-on-fail')

const web = readFileSync(join(box.cwd, 'k8s/web.yaml'), 'utf8')
box.write({ 'k8s/worker.yaml': '', 'k8s/web.yaml': web.replace(/command: .*/, `command: [sh, -c, '${crash}']`) })
await deploy('The one after that breaks the web server. It is rolled back', 1, '--rollback-on-failure')

const traffic = await startTraffic(host)
box.write({ 'k8s/web.yaml': web.replace('Welcome to ${release.name}', 'Cannot load the catalogue') })
box.write({ 'k8s/check.yaml': toYaml(check('greets', { http: { service: 'web', port: 8080, contains: 'Welcome' } })) })
await deploy(
  'The last one is ready, but shows an error page. As a canary, it is stopped by a check',
  1,
  '--strategy',
  'canary'
)
console.log('\n# What users got meanwhile')
for (const [answer, visits] of Map.groupBy(await traffic.stop(), ({ status, body }) => `${status} ${body}`))
  console.log(`${visits.length} requests: ${answer}`)

console.log(`\n# What is running now\n${await box.kubectl('get', 'deployments,statefulsets,jobs')}`)
