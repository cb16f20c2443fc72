import { ApiError } from '../../kube/api-error.ts'
import type { Cluster } from '../../kube/cluster.ts'
import { dropNulls, hasNullField, schemaInCrd, schemaInOpenApi } from '../../manifest/nulls.ts'
import { remembered } from '../../model/collections.ts'
import { isCustomResource, isKind, Kind } from '../../model/kinds.ts'
import type { Manifest } from '../../model/resource.ts'

/** Changes the manifests in place. The server is asked only for a kind that has such a null and no CRD in the release. */
export async function dropCustomNulls(cluster: Cluster, manifests: Manifest[]): Promise<void> {
  const objects = manifests.map(({ object }) => object)
  const crds = objects.filter((object) => isKind(object, Kind.crd))
  const documents = new Map<string, Promise<unknown>>()
  // Unlike the CRD itself, every account may read this.
  const published = (apiVersion: string): Promise<unknown> =>
    cluster
      .read(`/openapi/v3/apis/${apiVersion.split('/').map(encodeURIComponent).join('/')}`)
      .catch((error: unknown) => {
        if (!(error instanceof ApiError)) throw error
      })
  for (const object of objects.filter((one) => isCustomResource(one) && hasNullField(one))) {
    const { apiVersion } = object
    const schema =
      crds.map((crd) => schemaInCrd(crd, object)).find(Boolean) ??
      schemaInOpenApi(await remembered(documents, apiVersion, () => published(apiVersion)), object)
    dropNulls(object, schema)
  }
}
