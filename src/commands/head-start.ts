import type { Socket } from 'node:net'
import { setImmediate } from 'node:timers/promises'
import { loadAccess, type Access, type KubeconfigChoice } from '../kube/kubeconfig.ts'
import { routeTo } from '../kube/route.ts'
import type { Environment } from '../model/text-file.ts'
import { dial } from '../system/tcp.ts'

export interface HeadStart {
  /** Used instead of the kubeconfig. */
  access?: Access
  /** A TCP connection to that cluster, on which nothing has been sent. */
  socket?: Socket
}

/** Dials the cluster, so that the first round trip passes while the rest of the code loads. Keep its imports few. */
export async function getHeadStart(kubeconfig: KubeconfigChoice, env: Environment): Promise<HeadStart> {
  try {
    const access = loadAccess(kubeconfig, env)
    const { server, allowsHttp2 } = routeTo(access.cluster, env)
    const socket = allowsHttp2 ? dial(server) : undefined
    // Loading blocks the thread, so the first packet has to leave before it starts.
    await setImmediate()
    return { access, socket }
  } catch {
    // The command meets the same fault, and reports it.
    return {}
  }
}
