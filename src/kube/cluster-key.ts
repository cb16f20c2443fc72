import { hashOf } from '../model/json.ts'
import type { ClusterKey } from '../model/progress.ts'
import type { Connection } from './connection.ts'

const isLoopback = (host: string): boolean => /^(localhost|127\.[\d.]+|\[::1\])$/.test(host)

/** A gateway has one certificate authority for all its clusters, and picks one by name, path or credential. */
export function clusterKeyOf({ authority, access: { cluster, user } }: Connection): ClusterKey {
  const { hostname, port, pathname } = new URL(cluster.server)
  // A tunnel's own address changes from run to run.
  const address = isLoopback(hostname) ? '' : `${hostname}:${port}`
  const teleportCluster = /--kube-cluster[= ](\S+)/.exec(user.exec?.args?.join(' ') ?? '')?.[1]
  const route = hashOf([address, cluster['tls-server-name'], pathname.replace(/\/+$/, ''), teleportCluster])
  return { authority, route }
}
