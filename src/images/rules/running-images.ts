import { statusesOf } from '../../health/pods.ts'
import { isDeferred } from '../../manifest/deferred.ts'
import { fullRepository, leftSideOf, parseImageRule, splitImage, type ImageRule } from '../../model/image.ts'
import { isLeaving, type KubeObject } from '../../model/object.ts'
import { containersIn, containersOf, type Container, type Pod } from '../../model/pod-spec.ts'
import { collect } from '../../model/problem.ts'

/** An object as its manifest has it, and the pods that it has made. */
export interface Workload {
  object: KubeObject
  pods: Pod[]
}

interface ImageUse {
  repository: string
  version: string
  /** What pods run of it. */
  runs: { digest: string; since: string }[]
}

export interface RunningImages {
  /** In the form of the `images` input. */
  lines: string[]
  notes: string[]
}

/** An `imageID` without a repository is the node's own name for the image, and no registry knows it. */
export const digestIn = (reference: string | undefined): string | undefined =>
  /@([a-z0-9]+:[0-9a-f]{32,})$/.exec(reference ?? '')?.[1]

export const hasDigest = (line: string): boolean => digestIn(line) !== undefined

/** An admission webhook may have sent the pod to a mirror, or have pinned its digest. */
export function isSameImage(declared: string, ofPod: string): boolean {
  const nameAndTag = (image: string): string => {
    const { repository, version } = splitImage(image)
    return `${repository.split('/').at(-1)}${version.split('@')[0] || ':latest'}`
  }
  return nameAndTag(declared) === nameAndTag(ofPod)
}

/** A node that holds the same content under two names reports either, and the other's digest may not exist in this one. */
export function digestOfContainer(pod: Pod, { name, image = '' }: Container): string | undefined {
  const imageId =
    statusesOf(pod)
      .find((one) => one.name === name)
      ?.imageID.replace(/^[\w-]+:\/\//, '') ?? ''
  const [reported, own] = [imageId, image].map((one) => fullRepository(splitImage(one).repository))
  return reported === own ? digestIn(imageId) : undefined
}

/** What a workload's pods run under a tag, under whichever repository's name the node knows it. */
export function reportedDigests({ pods }: Workload, tag: string): string[] {
  return pods.flatMap((pod) =>
    containersIn(pod).flatMap(({ name, image = '' }) => {
      const digest = digestIn(statusesOf(pod).find((one) => one.name === name)?.imageID)
      return digest && !isLeaving(pod) && isSameImage(tag, image) ? digest : []
    })
  )
}

function runsOf(name: string, image: string, pods: Pod[]): ImageUse['runs'] {
  return pods.flatMap((pod) => {
    const { metadata, spec } = pod
    const container = spec && containersOf(spec).find((one) => one.name === name)
    const digest = container && digestOfContainer(pod, container)
    const isCurrent = !isLeaving(pod) && isSameImage(image, container?.image ?? '')
    return digest && isCurrent ? { digest, since: metadata.creationTimestamp ?? '' } : []
  })
}

/** What the oldest pod runs in a container, since a newer one may have pulled a tag that has moved. */
export const digestRunIn = (name: string, image: string, pods: Pod[]): string | undefined =>
  runsOf(name, image, pods).sort((a, b) => a.since.localeCompare(b.since))[0]?.digest

function usesIn({ object, pods }: Workload): ImageUse[] {
  return containersIn(object).flatMap(({ name, image }) => {
    if (typeof image !== 'string' || isDeferred(image)) return []
    const pinned = digestIn(image)
    return { ...splitImage(image), runs: pinned ? [{ digest: pinned, since: '' }] : runsOf(name, image, pods) }
  })
}

/** Whether the pods have told the digest of any of the workload's images yet. */
export const showsDigest = (workload: Workload): boolean => usesIn(workload).some(({ runs }) => runs.length > 0)

/** The one version that stands for all these uses of a repository; undefined where they differ. */
function versionFor(uses: ImageUse[], notes: string[]): string | undefined {
  const byTag = Map.groupBy(uses, ({ version }) => version || ':latest')
  const versions = [...byTag].map(([tag, some]) => {
    const digests = some
      .flatMap(({ runs }) => runs)
      .sort((a, b) => b.since.localeCompare(a.since))
      .map(({ digest }) => `@${digest}`)
    if (new Set(digests).size > 1)
      notes.push(`Pods run different builds of ${some[0]?.repository}${tag}. The images output has the newest pod's.`)
    return digests[0] ?? tag
  })
  return new Set(versions).size === 1 ? versions[0] : undefined
}

const isTarget = ({ to }: ImageRule, { repository }: ImageUse): boolean =>
  fullRepository(to.repository) === fullRepository(repository)

const renames = ({ from, to }: ImageRule): boolean => from !== fullRepository(to.repository)

const prefixOf = (rule: ImageRule | undefined): string =>
  rule && renames(rule) ? `${splitImage(leftSideOf(rule)).repository}=` : ''

export const asRule = (line: string): ImageRule | undefined => collect([], () => parseImageRule(line))

/** One line a repository. `rules` are what `images` has set, and leave out the rest: that is each environment's own. */
export function runningImages(workloads: Workload[], rules: ImageRule[] = []): RunningImages {
  const ruleOf = (use: ImageUse): ImageRule | undefined =>
    rules.find((rule) => isTarget(rule, use) && rule.to.version === use.version) ??
    rules.find((rule) => isTarget(rule, use) && rule.to.version === '')
  const notes: string[] = []
  const byRepository = Map.groupBy(
    workloads.flatMap(usesIn).filter((use) => rules.length === 0 || ruleOf(use)),
    (use) => ruleOf(use)?.from ?? fullRepository(use.repository)
  )
  const lines = [...byRepository.values()].map((uses) => {
    const first = uses[0] as ImageUse
    const version = versionFor(uses, notes)
    // A line sets every image of its repository, so it would make one version of two.
    if (version === undefined)
      notes.push(`The release uses several versions of ${first.repository}, so the images output pins none of them.`)
    return `${prefixOf(ruleOf(first))}${first.repository}${version ?? ''}`
  })
  return { lines: lines.filter(asRule).sort(), notes }
}

/** A revision's stored lines, with the digests that pods run now. A stored manifest lacks Jobs and the old names. */
export function refreshedImages(stored: string[], workloads: Workload[]): string[] {
  const uses = workloads.flatMap(usesIn)
  const rules = stored.flatMap((line) => asRule(line) ?? [])
  return rules.map((rule) => {
    const own = uses.filter((use) => isTarget(rule, use))
    const version = rule.to.version && versionFor(own, [])
    return version?.startsWith('@') ? `${prefixOf(rule)}${rule.to.repository}${version}` : rule.text
  })
}
