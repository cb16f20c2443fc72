import { parseSteps } from '../../src/inputs/steps.ts'
import { overlay } from '../../src/model/object.ts'
import { buildGraph } from '../../src/plan/graph.ts'
import { layOutRollout } from '../../src/rollout/rules/layout.ts'
import { deployment, object } from './objects.ts'
import { resourcesOf, targetOf } from './resources.ts'

/** The snapshot of a canary deploy from one set of manifests to another. The first are running. */
export function snapshotOf(before, after, steps = '10% 1m', strategy = 'canary') {
  const desired = { ...targetOf(after, 'upgrade'), rollout: { strategy, steps: parseSteps(steps, {}) } }
  const standing = new Map(resourcesOf(before).map(({ key, object: manifest }) => [key, manifest]))
  const running = (manifest) =>
    manifest && overlay({ status: { readyReplicas: 1 } }, overlay(manifest, { metadata: { uid: manifest.kind } }))
  const changes = desired.resources.map((resource) => {
    const [was, body] = [standing.get(resource.key), resource.object]
    const [action, outcome] = !was
      ? ['create', 'created']
      : JSON.stringify(was) === JSON.stringify(body)
        ? ['none', 'unchanged']
        : ['apply', 'updated']
    return { resource, live: running(was), body, result: body, action, outcome, restartedBy: [] }
  })
  const dropped = resourcesOf(before).filter(({ key }) => !changes.some(({ resource }) => resource.key === key))
  const deletions = dropped.map(({ id, type, object: manifest }) => ({
    entry: { ...id, mode: 'owned' },
    type,
    live: running(manifest),
    action: 'delete'
  }))
  const graph = buildGraph(desired, true, [])
  const past = { history: [{ number: 1 }], inventory: new Map(), earlierCopies: [], held: [] }
  return { ...past, desired, changes, graph, deletions, removes: true }
}

export const around = (known = {}) => ({ services: [], pods: [], autoscalers: [], ...known })

export const layoutOf = (before, after, steps, known) => layOutRollout(snapshotOf(before, after, steps), around(known))

export const web = (run, options = {}) => deployment('web', { run, ...options })

export const route = (...backendRefs) =>
  object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'web', { spec: { rules: [{ backendRefs }] } })
