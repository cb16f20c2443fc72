import { ignoring } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { namespaceOf, type KubeObject } from '../model/object.ts'
import type { Resource } from '../model/resource.ts'
import { podsByWorkload } from '../workloads/pods.ts'
import { imagesIn, tagOf } from './rules/pinned-images.ts'
import { reportedDigests, type Workload } from './rules/running-images.ts'

/** One tag of a repository: who is to get it, and who has it now. */
export interface TagUse {
  tag: string
  users: Resource[]
  /** The users as they are in the cluster, where they exist. */
  live: KubeObject[]
  /** Those of them that have the tag already. */
  holders: KubeObject[]
}

const hasTag = (object: KubeObject, tag: string): boolean => imagesIn(object).some((image) => tagOf(image) === tag)

/** Only the resources that `mayExist` are read, so that an install pays no request for it. */
export async function findTagUses(
  state: LiveState,
  resources: Resource[],
  tags: string[],
  mayExist: (resource: Resource) => boolean = () => true
): Promise<TagUse[]> {
  const find = async (tag: string): Promise<TagUse> => {
    const users = resources.filter(({ object }) => hasTag(object, tag))
    // What may not be read is reported when it is planned.
    const found = await Promise.all(users.filter(mayExist).map(({ id }) => state.find(id).catch(ignoring(403))))
    const live = found.filter((one) => one !== undefined)
    return { tag, users, live, holders: live.filter((one) => hasTag(one, tag)) }
  }
  return (await Promise.all([...new Set(tags)].map(find))).filter(({ users }) => users.length > 0)
}

/** With no pods where those may not be listed. */
export async function withPods(state: LiveState, objects: KubeObject[]): Promise<Workload[]> {
  const pods = await state.allOf(knownTypes.pod, objects.map(namespaceOf))
  const podsOf = podsByWorkload(pods ?? [])
  return objects.map((object) => ({ object, pods: podsOf(object) }))
}

/** What the pods of its holders run under the tag. */
export async function runningDigests(state: LiveState, { tag, holders }: TagUse): Promise<string[]> {
  return (await withPods(state, holders)).flatMap((workload) => reportedDigests(workload, tag))
}
