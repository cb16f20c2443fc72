import { cpSync, globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { sandbox, unique } from './cluster.ts'
import { visit } from './gateway.ts'
import { root } from './processes.ts'
import { volumeFor } from './volumes.ts'

export const teamSecrets = { DB_PASSWORD: 'correct-horse-1', PAYMENTS_KEY: 'pk_live_monday' }

export const secretsInput = (changed = {}) =>
  Object.entries({ ...teamSecrets, ...changed }).map(([name, value]) => `${name}=${value}`)

/** The `images` input, from the tags by service. */
export const teamImages = (tags) =>
  Object.entries(tags).map(([service, tag]) => `registry.example.com/shop/${service}:${tag}`)

/**
 * A checkout of examples/team for each environment. What is the whole cluster's (namespaces, hosts and the
 * ClusterRole) gets a name of its own, so that tests can run side by side.
 */
export async function teamExample() {
  const id = unique('shop')
  const environment = async (name) => {
    const box = await sandbox({ namespace: `${id}-${name}` })
    const edit = (file, from, to) => {
      const path = join(box.cwd, 'k8s', file)
      writeFileSync(path, readFileSync(path, 'utf8').replaceAll(from, to))
    }
    cpSync(join(root, 'examples/team'), join(box.cwd, 'k8s'), { recursive: true })
    for (const file of globSync('**/*.yaml', { cwd: join(box.cwd, 'k8s') }))
      edit(file, /shop(?=-staging|-production|-leader-election|\.example\.com)/g, id)
    await volumeFor(box, 'data-db-0')
    const host = `${name === 'staging' ? 'staging.' : ''}${id}.example.com`
    const inputs = { manifests: `k8s/overlays/${name}`, secrets: secretsInput(), timeout: '3m' }
    return { ...box, host, inputs, edit, page: async (path) => (await visit(host, path)).body }
  }
  const [staging, production] = await Promise.all(['staging', 'production'].map(environment))
  return { staging, production, id, clusterRole: `${id}-leader-election` }
}
