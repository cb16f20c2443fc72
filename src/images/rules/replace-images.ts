import { kindAndName } from '../../model/identity.ts'
import {
  fullRepository,
  imageUnder,
  parseImageRule,
  splitImage,
  type ImageRule,
  type SetImage
} from '../../model/image.ts'
import { containersIn, podSpecsOf, pullSecretNamesIn } from '../../model/pod-spec.ts'
import { refuseIfAny } from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'
import { listSome } from '../../model/wording.ts'

export interface ReplacedImages {
  /** A line for each container. */
  notes: string[]
  setImages: SetImage[]
}

/** Whether this run's `images` has set it, and not an earlier one's. */
export const isNamedBy = (rules: ImageRule[], { rule }: SetImage): boolean =>
  rules.some(({ from }) => from === parseImageRule(rule).from)

/** Changes the manifests in place. What an earlier run has set stays, unless a rule names it or its manifest's image changed. */
export function replaceImages(manifests: Manifest[], rules: ImageRule[], earlier: SetImage[] = []): ReplacedImages {
  const notes: string[] = []
  const set = new Map<string, SetImage>()
  const repositories = new Set<string>()
  const unused = new Set(rules)
  for (const { object } of rules.length + earlier.length > 0 ? manifests : []) {
    for (const container of containersIn(object)) {
      if (typeof container.image !== 'string') continue
      const declared = container.image
      const { repository } = splitImage(declared)
      repositories.add(repository)
      const given = rules.find(({ from }) => from === fullRepository(repository))
      const kept = earlier.find((one) => one.declared === declared)
      const rule = given ?? (kept && parseImageRule(kept.rule))
      if (!rule) continue
      unused.delete(rule)
      set.set(declared, { declared, rule: rule.text, digest: kept?.rule === rule.text ? kept.digest : undefined })
      container.image = imageUnder(rule, declared)
      const what = given ? `${declared} → ${container.image}` : `stays ${container.image}, as images set it earlier`
      notes.push(`${kindAndName(object)}, container ${container.name}: ${what}`)
    }
  }
  const found =
    repositories.size > 0
      ? `The manifests use ${listSome([...repositories], 10)}.`
      : 'The manifests have no containers.'
  refuseIfAny(
    [...unused].map((rule) => ({
      message:
        rules.find(({ from }) => from === rule.from) === rule
          ? `Input images: ${rule.text} matches no container. ${found}`
          : `Input images: ${rule.text} names a repository that an earlier item names too. Keep one.`
    }))
  )
  return { notes, setImages: [...set.keys()].sort().map((declared) => set.get(declared) as SetImage) }
}

export function addPullSecrets(manifests: Manifest[], names: string[]): void {
  if (names.length === 0) return
  for (const spec of manifests.flatMap(({ object }) => podSpecsOf(object))) {
    const present = pullSecretNamesIn(spec)
    spec.imagePullSecrets = [...new Set([...present, ...names])].map((name) => ({ name }))
  }
}
