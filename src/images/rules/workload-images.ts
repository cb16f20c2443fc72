import { valueAt } from '../../model/field-path.ts'
import { kindAndName } from '../../model/identity.ts'
import { fullRepository, imageUnder, leftSideOf, splitImage, type ImageRule, type SetImage } from '../../model/image.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import type { KubeObject } from '../../model/object.ts'
import { containersIn, type Container } from '../../model/pod-spec.ts'
import { refuseIfAny } from '../../model/problem.ts'
import { listSome } from '../../model/wording.ts'

// The `workloads` input: images on objects that are somebody else's.

/** By the container's name. */
export type Images = Record<string, string>

export const containerLists = ['initContainers', 'containers']

export const podSpecPathOf = (workload: KubeObject): string[] =>
  isKind(workload, Kind.cronJob) ? ['spec', 'jobTemplate', 'spec', 'template', 'spec'] : ['spec', 'template', 'spec']

export const imagesByContainer = (workload: KubeObject): Images =>
  Object.fromEntries(containersIn(workload).flatMap(({ name, image }) => (image ? [[name, image]] : [])))

/** All that the release wants of a workload: its containers by name, and these images on them. */
export function imagesManifest(live: KubeObject, images: Images): KubeObject {
  const path = podSpecPathOf(live)
  const lists = containerLists.flatMap((list) => {
    const containers = valueAt(live, ...path, list) as Container[] | undefined
    const wanted = containers?.map(({ name }) =>
      Object.hasOwn(images, name) ? { name, image: images[name] } : { name }
    )
    return wanted ? [[list, wanted] as const] : []
  })
  const fields = path.reduceRight<object>((inner, key) => ({ [key]: inner }), Object.fromEntries(lists))
  const { apiVersion, kind, metadata } = live
  return { apiVersion, kind, metadata: { name: metadata.name, namespace: metadata.namespace }, ...fields }
}

const repositoryOf = ({ image = '' }: Container): string => fullRepository(splitImage(image).repository)

/** As with `kubectl set image`, the left side may name a container. After one run it has the rule's new repository. */
function containersFor(rule: ImageRule, containers: Container[]): Container[] {
  const left = leftSideOf(rule)
  const named = containers.filter(({ name }) => name === left)
  // A bare word may be a mistyped container, which must not stand for all that have the image.
  const repositories = left.includes('/') ? [rule.from, fullRepository(rule.to.repository)] : [rule.from]
  return named.length > 0 ? named : containers.filter((one) => repositories.includes(repositoryOf(one)))
}

/** The images that `rules` give to each workload. Refuses a rule that matches nothing, or a container that two match. */
export function matchImages(
  workloads: KubeObject[],
  rules: ImageRule[]
): { images: Map<KubeObject, Images>; setImages: SetImage[] } {
  const all = workloads.flatMap(containersIn)
  const matches = new Map(rules.map((rule) => [rule, containersFor(rule, all)]))
  const rulesOf = (container: Container): ImageRule[] => rules.filter((rule) => matches.get(rule)?.includes(container))
  const found = workloads.flatMap((one) =>
    containersIn(one).map(({ name, image }) => `${name} of ${kindAndName(one)} (${image})`)
  )
  refuseIfAny([
    ...rules
      .filter((rule) => matches.get(rule)?.length === 0)
      .map(({ text }) => ({
        message: `Input images: ${text} matches no container. The workloads have ${listSome(found, 10)}. To change the repository, write CONTAINER=IMAGE.`
      })),
    ...all
      .filter((container) => rulesOf(container).length > 1)
      .map((container) => ({
        message: `Input images: ${rulesOf(container)
          .map(({ text }) => text)
          .join(' and ')} both match the container ${container.name}. Keep one.`
      }))
  ])
  const setImages = new Map<string, SetImage>()
  const imagesOf = (workload: KubeObject): Images =>
    Object.fromEntries(
      containersIn(workload).flatMap((container) =>
        rulesOf(container).map((rule) => {
          const image = imageUnder(rule, container.image ?? '')
          setImages.set(`${rule.text} ${image}`, { declared: image, rule: rule.text })
          return [container.name, image]
        })
      )
    )
  const images = new Map(workloads.map((workload) => [workload, imagesOf(workload)]))
  return { images, setImages: [...setImages.values()] }
}
