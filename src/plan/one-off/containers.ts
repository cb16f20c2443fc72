import { entryPointName, mountPath } from '../../bundles/rules/entry-point.ts'
import { omit } from '../../model/object.ts'
import type { Container, PodSpec, PodTemplate } from '../../model/pod-spec.ts'
import { hasOwnTask, type JobRequest } from './request.ts'

// The server does not run in a task's pod, so whatever waits for it or asks after it would hang or kill.

const isBundled = ({ command }: Container): boolean => command?.[1] === `${mountPath}/${entryPointName}`

export function mainContainer({ metadata, spec: { containers } }: PodTemplate): Container {
  const chosen = metadata?.annotations?.['kubectl.kubernetes.io/default-container']
  return containers.find(({ name }) => name === chosen) ?? containers.find(isBundled) ?? (containers[0] as Container)
}

/** Kubernetes would fill in `$(NAME)`, and reads `$$` as one `$`. */
const literal = (arg: string): string => arg.replaceAll('$', () => '$$')

function asTask(container: Container, args: string[]): Container {
  const bare = omit(container, (field) => field.endsWith('Probe') || field === 'lifecycle' || field === 'ports')
  if (isBundled(container)) return { ...bare, args: args.map(literal) }
  return { ...omit(bare, (field) => field === 'args'), command: args.map(literal) }
}

/**
 * What the server had to wait for cannot depend on it, and is how a database proxy gets ready in time: the startup probe
 * of a native sidecar, and the postStart hook of any container before the server's. Those stay.
 */
function asCompanion(container: Container, startsFirst: boolean): Container {
  const postStart = startsFirst ? container.lifecycle?.postStart : undefined
  const startupProbe = startsFirst && container.restartPolicy === 'Always' ? container.startupProbe : undefined
  return {
    ...omit(container, (field) => field.endsWith('Probe') || field === 'lifecycle'),
    ...(postStart && { lifecycle: { postStart } }),
    ...(startupProbe && { startupProbe })
  }
}

/** It would keep the pod off the server's node, or take the server's traffic on another. */
const withoutHostPorts = (container: Container): Container => ({
  ...container,
  ports: container.ports?.map((port) => omit(port, (field) => field === 'hostPort' || field === 'hostIP'))
})

export function taskContainers(
  spec: PodSpec,
  main: Container,
  { source, args }: JobRequest
): Pick<PodSpec, 'containers' | 'initContainers'> {
  const { containers, initContainers } = spec
  if (args.length === 0) return { containers, initContainers }
  const early = initContainers?.map((one) => asCompanion(one, true))
  const adapted = containers.map((one, index) =>
    one === main ? asTask(one, args) : asCompanion(one, index < containers.indexOf(main))
  )
  // The other containers of a Job end by themselves.
  if (hasOwnTask(source)) return { containers: adapted, initContainers: early }
  // An init container that always restarts runs beside the task, and is stopped when that ends.
  const sidecars = adapted.filter(({ name }) => name !== main.name).map((one) => ({ ...one, restartPolicy: 'Always' }))
  return {
    containers: adapted.filter(({ name }) => name === main.name),
    initContainers: [...(early ?? []), ...sidecars].map(withoutHostPorts)
  }
}
