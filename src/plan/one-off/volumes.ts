import { listAt, textAt } from '../../model/field-path.ts'
import { isLeaving } from '../../model/object.ts'
import type { Pod, PodSpec } from '../../model/pod-spec.ts'
import { UserError } from '../../model/problem.ts'
import { hasOwnTask, type JobRequest } from './request.ts'

export interface TaskVolumes {
  /** The volumes that the task cannot share, and has empty folders for. */
  emptied: string[]
  /** The only node that can mount the others. */
  node?: string
  remarks: string[]
  warnings: string[]
}

/** The pods that have it mounted. One that is stuck or ending counts only where there is no other. */
function holdersOf(claim: string, pods: Pod[]): Pod[] {
  const users = pods.filter(({ spec }) => spec?.volumes?.some((one) => one.persistentVolumeClaim?.claimName === claim))
  const running = users.filter((pod) => pod.status?.phase === 'Running' && !isLeaving(pod))
  return running.length > 0 ? running : users
}

export function taskVolumes(spec: PodSpec, { source, claims = [], pods = [] }: JobRequest): TaskVolumes {
  // The claims of a StatefulSet belong to its own pods.
  const own = listAt(source, 'spec', 'volumeClaimTemplates').flatMap((claim) => textAt(claim, 'metadata', 'name') ?? [])
  const remarks = own.map((claim) => `The Job has an empty folder in place of the StatefulSet's volume ${claim}.`)
  const [emptied, warnings] = [[...own], [] as string[]]
  const claimsByNode = new Map<string, string>()
  for (const { name, persistentVolumeClaim } of spec.volumes ?? []) {
    const claim = persistentVolumeClaim?.claimName
    if (claim === undefined || own.includes(name)) continue
    const holders = holdersOf(claim, pods)
    const [node, ...otherNodes] = new Set(holders.map((pod) => pod.spec?.nodeName))
    if (node === undefined || otherNodes.length > 0) continue
    // One that cannot be read is taken for the usual ReadWriteOnce.
    const modes = listAt(
      claims.find(({ metadata }) => metadata.name === claim),
      'spec',
      'accessModes'
    )
    if (modes.includes('ReadWriteOncePod')) {
      // A Job mounts a volume to work on it, so it waits as its own pods would.
      if (hasOwnTask(source)) continue
      emptied.push(name)
      warnings.push(
        `The task has an empty folder in place of PersistentVolumeClaim/${claim}, which is ReadWriteOncePod and in use by Pod/${holders[0]?.metadata.name}.`
      )
    } else if (modes.length === 0 || (modes.includes('ReadWriteOnce') && !modes.includes('ReadWriteMany')))
      claimsByNode.set(node, claim)
  }
  const places = [...claimsByNode].map(([node, claim]) => `PersistentVolumeClaim/${claim} is in use on node ${node}`)
  if (places.length > 1) throw new UserError(`No node can mount all of the task's volumes: ${places.join(', and ')}.`)
  remarks.push(...places.map((place) => `${place}, so the task runs there.`))
  return { emptied, node: [...claimsByNode.keys()][0], remarks, warnings }
}
