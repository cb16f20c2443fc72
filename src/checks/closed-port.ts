import type { UnprovenPort } from '../model/check.ts'
import { prefix } from '../model/ownership.ts'
import { UserError } from '../model/problem.ts'
import { pause } from '../system/signals.ts'
import { Endpoints, type CheckTargets, type Endpoint } from './endpoints.ts'
import { isRefused } from './reply.ts'
import { Requests, type CheckAccess } from './requests.ts'

/** A pod may open a second port a little after it is ready. */
const attempts = 10

const answerMs = 3000

/** Fails only on a refused connection. The port may speak anything, so any other end is as good as an answer. */
export async function refuseClosedPort(access: CheckAccess, port: UnprovenPort, targets: CheckTargets): Promise<void> {
  const { signal } = access.cluster
  const [endpoints, requests] = [new Endpoints(port), new Requests(access, {}, answerMs)]
  const refusingPod = async (): Promise<Endpoint | undefined> => {
    const [pod] = await endpoints.find(access.cluster, targets).catch(() => [])
    return pod && (await requests.toEndpoint(pod, '/', signal).then(() => false, isRefused)) ? pod : undefined
  }
  for (let attempt = 1; ; attempt++) {
    const pod = await refusingPod()
    signal.throwIfAborted()
    if (!pod) return
    if (attempt === attempts)
      throw new UserError(
        `Service/${port.name} sends port ${port.port} to port ${pod.port}, where pod ${pod.name} refuses connections. ` +
          `Fix its targetPort or, if you intend it, annotate Service/${port.name} with ${prefix}wait: "false".`
      )
    await pause(1000, signal)
  }
}
