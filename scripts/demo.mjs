// Deploys examples/shop to the throwaway cluster, then a broken version of it.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sandbox, toYaml } from '../__tests__/support/cluster.ts'
import { crash, deployment } from '../__tests__/support/objects.ts'
import { prepareShop, shopInputs } from '../__tests__/support/shop-example.ts'
import { root, start } from '../__tests__/support/processes.ts'

const box = await sandbox({ namespace: `demo-${process.pid}` })
await prepareShop(box)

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

console.log(`\n# What is running now\n${await box.kubectl('get', 'deployments,statefulsets,jobs')}`)
