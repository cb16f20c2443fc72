import type { Environment } from '../model/text-file.ts'
import { proxyFor } from '../system/proxy.ts'
import type { ClusterEntry } from './kubeconfig.ts'

/** How requests get to an API server. */
export interface Route {
  server: URL
  proxy?: string
  allowsHttp2: boolean
}

export function routeTo(cluster: ClusterEntry, env: Environment): Route {
  const server = new URL(cluster.server)
  const proxy = cluster['proxy-url'] ?? proxyFor(server, env)
  // Only Node's HTTP/1.1 sends the login that an address may hold.
  return { server, proxy, allowsHttp2: server.protocol === 'https:' && !proxy && !server.username }
}
