import { ignoring } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import { keyOf, namespaceId } from '../model/identity.ts'
import { isLeaving, withMetadata, type KubeObject } from '../model/object.ts'
import { namespaceMarks } from '../preview/rules/namespace.ts'
import { note } from '../session/session.ts'
import type { ExecutionContext } from './context.ts'
import { waitUntilGone } from './writer.ts'

/** Creates the release's namespace: as the manifests declare it, or with a preview's marks. */
export async function createNamespace({ session, watches, runs }: ExecutionContext): Promise<void> {
  const { cluster, release, preview, settings } = session
  const address = { type: knownTypes.namespace, namespace: '', name: release.namespace }
  const old = await cluster.get(address)
  if (old && isLeaving(old)) {
    note(session, `Waiting until the old namespace ${release.namespace} is gone.`)
    await waitUntilGone(session, watches, address, old)
  }
  const declared = runs.get(keyOf(namespaceId(release.namespace)))?.change
  const plain: KubeObject = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: release.namespace } }
  const marks =
    preview && namespaceMarks({ ...preview, release: release.name, isShared: settings.namespace ? true : undefined })
  const body =
    declared && !declared.isProvisional ? declared.body : withMetadata(plain, declared?.body.metadata ?? marks ?? {})
  await cluster.create(address, body).catch(ignoring(409))
  if (!declared) note(session, `Created the namespace ${release.namespace}.`)
}
