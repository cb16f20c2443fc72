import { configAddress } from '../kube/address.ts'
import type { Address, Cluster } from '../kube/cluster.ts'
import { uniqueBy } from '../model/collections.ts'
import type { Fields, KubeObject } from '../model/object.ts'
import { allConfigUsesOf } from '../model/pod-spec.ts'
import { warn, type ReleaseAccess } from '../session/session.ts'
import type { Watches } from './watches.ts'

const secretsOf = (pod: KubeObject): Address[] =>
  allConfigUsesOf(pod).flatMap(({ source }) => (source.kind === 'Secret' ? configAddress(source) : []))

/**
 * Reads the Secrets that these pods use as they are now, which hides their values: an operator may have made or changed
 * one since the plan. False if one cannot be read, and then nothing that the pods printed may be shown.
 */
export async function hideSecretsOf(cluster: Cluster, pods: KubeObject[]): Promise<boolean> {
  const addresses = uniqueBy(pods.flatMap(secretsOf), ({ namespace, name }) => `${namespace}/${name}`)
  const reads = await Promise.allSettled(addresses.map((address) => cluster.get(address)))
  return reads.every(({ status }) => status === 'fulfilled')
}

/** A mounted Secret can appear or change while a container runs. The watch sees that before the kubelet does. */
export function keepHidingSecretsOf(watches: Watches, pod: KubeObject): void {
  for (const address of secretsOf({
    ...pod,
    spec: { ...(pod.spec as Fields), initContainers: [], containers: [{ name: '' }] }
  }))
    watches.watch(address, undefined)
}

export function warnOfUnreadSecrets(access: ReleaseAccess, subject: string): void {
  warn(
    access,
    `The logs of ${subject} are not shown, because a Secret that it uses cannot be read, so its values cannot be redacted.`
  )
}
