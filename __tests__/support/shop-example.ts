import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { image } from './objects.ts'
import { root } from './processes.ts'
import { volumeFor } from './volumes.ts'

export const shopInputs = { manifests: 'k8s', images: `busybox=${image}` }

/** Puts examples/shop into a sandbox, with a volume for its database, as the test cluster has no provisioner. */
export async function prepareShop(box) {
  await volumeFor(box, 'data-db-0')
  cpSync(join(root, 'examples/shop'), join(box.cwd, 'k8s'), { recursive: true })
}
