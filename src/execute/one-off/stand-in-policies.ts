import { ignoring } from '../../kube/api-error.ts'
import type { Cluster } from '../../kube/cluster.ts'
import { knownTypes } from '../../kube/known-types.ts'
import { namespaceOf, type Fields, type KubeObject } from '../../model/object.ts'

/** The Job owns them, so the cluster removes them with it. */
export async function createPolicies(
  cluster: Cluster,
  job: KubeObject,
  specs: Fields[],
  dryRun = false
): Promise<void> {
  const { name, uid = 'unknown', labels } = job.metadata
  const [type, namespace] = [knownTypes.networkPolicy, namespaceOf(job)]
  const ownerReferences = [{ apiVersion: job.apiVersion, kind: job.kind, name, uid }]
  await Promise.all(
    specs.map((spec, index) => {
      const metadata = { name: `${name}-${index + 1}`, namespace, labels, ownerReferences }
      const policy = { apiVersion: type.apiVersion, kind: type.kind, metadata, spec }
      // The answer to an earlier attempt may have been lost.
      return cluster.create({ type, namespace }, policy, dryRun).catch(ignoring(409))
    })
  )
}

/** A Role, a quota or an admission rule may refuse them. */
export async function mayCreatePolicies(cluster: Cluster, job: KubeObject, specs: Fields[]): Promise<boolean> {
  const isAccepted = await createPolicies(cluster, job, specs, true).then(() => true, ignoring(400, 403, 422))
  return isAccepted ?? false
}
