import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { toYaml } from './cluster.ts'
import { claimSpec, image, object } from './objects.ts'
import { root } from './processes.ts'

export const shopInputs = { manifests: 'k8s', images: `busybox=${image}` }

/** Puts examples/shop into a sandbox, with stand-ins for what the test cluster lacks: a volume provisioner and DNS. */
export async function prepareShop(box) {
  await box.apply(
    object('v1', 'PersistentVolume', box.namespace, {
      spec: {
        capacity: { storage: '1Gi' },
        accessModes: claimSpec.accessModes,
        hostPath: { path: `/var/lib/volumes/${box.namespace}`, type: 'DirectoryOrCreate' },
        claimRef: { namespace: box.namespace, name: 'data-db-0' }
      }
    })
  )
  const address = 'subsets[0].addresses[0].ip'
  const endpoints = (name, kind) =>
    object(
      'v1',
      'Endpoints',
      name,
      {},
      { mode: 'external', 'depends-on': `${kind}/${name}`, 'ready-when': 'subsets[0].addresses[0].nodeName=node' }
    )
  const folder = join(root, 'examples/shop')
  for (const file of readdirSync(folder)) {
    const text = readFileSync(join(folder, file), 'utf8')
    box.write({
      [`k8s/${file}`]: text.replace(/\b(web|db):8080/, (_match, name) => `\${ref:Endpoints/${name}:${address}}:8080`)
    })
  }
  box.write({ 'k8s/instead-of-dns.yaml': toYaml([endpoints('db', 'StatefulSet'), endpoints('web', 'Deployment')]) })
}
