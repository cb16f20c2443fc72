import { textAt } from '../model/field-path.ts'
import { keyOf } from '../model/identity.ts'
import { hashOf } from '../model/json.ts'
import { annotationOf, isFields, omit, withMetadata, type Fields, type KubeObject } from '../model/object.ts'
import { Annotation } from '../model/ownership.ts'
import { allConfigUsesOf, podTemplateOf, type ConfigUse } from '../model/pod-spec.ts'

/** A ConfigMap or Secret before and after this run. Undefined is one that does not exist. */
export interface ConfigState {
  before?: KubeObject
  after?: KubeObject
}

export const missing = 'missing'

export const useName = ({ source, key }: ConfigUse): string => `${source.kind}/${source.name}${key ? `:${key}` : ''}`

export function hashUse({ key }: ConfigUse, source: KubeObject | undefined, hashKey: string): string {
  const content: Fields = {
    ...(isFields(source?.data) && source.data),
    ...(isFields(source?.binaryData) && source.binaryData)
  }
  const isAbsent =
    key === undefined
      ? !source || (source.type === 'kubernetes.io/service-account-token' && !content.token)
      : !(key in content)
  return isAbsent ? missing : hashOf(key === undefined ? content : content[key], hashKey)
}

/** `open` has the sources that are known only in part, with a placeholder for each value that is not. */
export function sourcesThatMayChange(workload: KubeObject, open: Map<string, ConfigState>): string[] {
  const mayDiffer = (use: ConfigUse): boolean => {
    const state = open.get(keyOf(use.source))
    return state !== undefined && (!state.after || hashUse(use, state.before, '') !== hashUse(use, state.after, ''))
  }
  const uses = open.size > 0 ? allConfigUsesOf(workload).filter(mayDiffer) : []
  return [...new Set(uses.map(({ source }) => `${source.kind}/${source.name}`))]
}

/** Tells whether hashes were made with this key; a history that was lost took its key along. */
const keyMark = (hashKey: string): string => hashOf('key', hashKey).slice(0, 6)

export function recordedHashes(live: KubeObject | undefined, hashKey: string): Record<string, string> {
  const [mark, ...pairs] = annotationOf(live, Annotation.configSources)?.split(',') ?? []
  return mark === keyMark(hashKey) ? Object.fromEntries(pairs.map((pair) => pair.split('=') as [string, string])) : {}
}

function withStamp(body: KubeObject, stamp: string | undefined): KubeObject {
  const template = podTemplateOf(body)
  if (!template || stamp === textAt(template, 'metadata', 'annotations', Annotation.configHash)) return body
  const annotations = omit(template.metadata?.annotations, (name) => name === Annotation.configHash)
  if (stamp !== undefined) annotations[Annotation.configHash] = stamp
  const metadata =
    Object.keys(annotations).length > 0
      ? { ...template.metadata, annotations }
      : omit(template.metadata, (field) => field === 'annotations')
  return { ...body, spec: { ...(body.spec as Fields), template: { ...template, metadata } } }
}

export interface Stamping {
  live?: KubeObject
  /** By the source's key. A source that cannot be read is absent. */
  states: Map<string, ConfigState>
  /** Sources that were missing at the last write, as the pods then found them. */
  seen?: Record<string, string>
  hashKey: string
}

/** The stamp that the pods already have. Removing it would restart them. */
export function keepStamp(body: KubeObject, live: KubeObject | undefined): KubeObject {
  return withStamp(body, textAt(live, 'spec', 'template', 'metadata', 'annotations', Annotation.configHash))
}

/**
 * The workload's own annotation has a hash for each source, which tells what changed.
 * Its template gets a new stamp only when one did, so that taking over a workload restarts nothing.
 */
export function stampConfig(
  body: KubeObject,
  { live, states, seen, hashKey }: Stamping
): { body: KubeObject; restartedBy: string[] } {
  const recorded = recordedHashes(live, hashKey)
  // During a rollout the template names a copy, while the record names the original.
  const inUse = new Set([...(live ? allConfigUsesOf(live) : []).map(useName), ...Object.keys(recorded)])
  const current: Record<string, string> = {}
  const changed = new Set<string>()
  for (const use of allConfigUsesOf(body)) {
    const name = useName(use)
    const state = states.get(keyOf(use.source))
    const hash = state ? hashUse(use, state.after, hashKey) : recorded[name]
    if (hash === undefined) continue
    current[name] = hash
    const previous =
      (recorded[name] === missing ? seen?.[name] : undefined) ?? recorded[name] ?? hashUse(use, state?.before, hashKey)
    if (inUse.has(name) && previous !== hash) changed.add(`${use.source.kind}/${use.source.name}`)
  }
  const names = Object.keys(current).sort()
  const annotations = omit(body.metadata.annotations, (name) => name === Annotation.configSources)
  const bare = { ...body, metadata: { ...body.metadata, annotations } }
  if (names.length === 0) return { body: keepStamp(bare, live), restartedBy: [] }

  const isNew = !live || changed.size > 0
  const pairs = names.map((name) => `${name}=${(isNew ? undefined : recorded[name]) ?? current[name]}`)
  const annotated = withMetadata(bare, {
    annotations: { [Annotation.configSources]: [keyMark(hashKey), ...pairs].join() }
  })
  return { body: isNew ? withStamp(annotated, hashOf(current)) : keepStamp(annotated, live), restartedBy: [...changed] }
}
