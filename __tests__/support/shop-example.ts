import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { claimSpec, image, object } from './objects.ts'
import { root } from './processes.ts'

export const shopInputs = { manifests: 'k8s', images: `busybox=${image}` }

/** Puts examples/shop into a sandbox, with a volume for its database, as the test cluster has no provisioner. */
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
  cpSync(join(root, 'examples/shop'), join(box.cwd, 'k8s'), { recursive: true })
}
