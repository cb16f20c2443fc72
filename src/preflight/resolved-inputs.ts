import { usesConfigHash, type ResolvedInputs } from '../changes/body.ts'
import { sourcesThatMayChange, type ConfigState } from '../changes/restart-on-config-change.ts'
import { configAddress } from '../kube/address.ts'
import { isDenied } from '../kube/api-error.ts'
import type { LiveState } from '../kube/live-state.ts'
import { isDeferred, referencesIn } from '../manifest/deferred.ts'
import { keyOf, type ObjectId } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import { allConfigUsesOf } from '../model/pod-spec.ts'
import { messageOf } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import type { Names } from '../plan/names.ts'
import type { Graph } from '../plan/snapshot.ts'
import { warn, type ReleaseAccess } from '../session/session.ts'

/** What planning, or the rollout, knows about the other objects of the release. */
export interface DependencyLookup {
  access: ReleaseAccess
  state: LiveState
  names: Names
  graph: Graph
  /** The object once it is ready; undefined if that is later. */
  readyObject: (key: string) => Promise<KubeObject | undefined>
  /** The object once it is written; `later` if its content is not known yet. */
  writtenObject: (key: string) => Promise<KubeObject | undefined | 'later'>
  /** For one that is known later: all of it that is known now. */
  expectedObject?: (key: string) => Promise<KubeObject | undefined>
}

function readConfig(state: LiveState, source: ObjectId): Promise<KubeObject | undefined> {
  return state.get(configAddress(source).type, source)
}

export async function resolveInputs(resource: Resource, lookup: DependencyLookup): Promise<ResolvedInputs> {
  const { access, state, names, graph } = lookup
  const targets = new Map<string, KubeObject | undefined>()
  for (const { reference } of referencesIn(resource.object)) {
    targets.set(
      reference.target.text,
      await lookup.readyObject(names.find(reference.target, resource.id.namespace).key)
    )
  }

  const hashes = usesConfigHash(resource)
  // A Job's Secrets are read too, so that they can be hidden in its log.
  const sources = new Map(
    allConfigUsesOf(resource.object)
      .filter(({ source }) => !isDeferred(source.name) && (hashes || source.kind === 'Secret'))
      .map(({ source }) => [keyOf(source), source])
  )
  const config = new Map<string, ConfigState>()
  const open = new Map<string, ConfigState>()
  const comesFirst = new Set(graph.get(resource.key)?.map(({ on }) => on))
  const read = async ([key, source]: [string, ObjectId]): Promise<void> => {
    try {
      const before = await readConfig(state, source)
      const after = hashes && comesFirst.has(key) ? await lookup.writtenObject(key) : before
      if (after === 'later') open.set(key, { before, after: await lookup.expectedObject?.(key) })
      else config.set(key, { before, after })
    } catch (error) {
      if (!isDenied(error)) throw error
      if (hashes)
        warn(access, `A change to ${source.kind}/${source.name} cannot restart what uses it: ${messageOf(error)}`)
    }
  }
  await Promise.all([...sources].map(read))
  return {
    target: ({ text }) => targets.get(text),
    config,
    isConfigOpen: open.size > 0,
    mayChange: sourcesThatMayChange(resource.object, open)
  }
}
