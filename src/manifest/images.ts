import { listAt, textAt } from '../model/field-path.ts'
import { fullRepository, splitImage, type ImageRule } from '../model/image.ts'
import { containersOf, podSpecsOf } from '../model/pod-spec.ts'
import { refuseIfAny } from '../model/problem.ts'
import type { Manifest } from '../model/resource.ts'
import { listSome } from '../model/wording.ts'

/** Changes the manifests in place, and returns a line for each change. */
export function replaceImages(manifests: Manifest[], rules: ImageRule[]): string[] {
  if (rules.length === 0) return []
  const changes: string[] = []
  const repositories = new Set<string>()
  const unused = new Set(rules)
  for (const { object } of manifests) {
    for (const container of podSpecsOf(object).flatMap(containersOf)) {
      if (typeof container.image !== 'string') continue
      const before = container.image
      const { repository, version } = splitImage(before)
      repositories.add(repository)
      const rule = rules.find(({ from }) => from === fullRepository(repository))
      if (!rule) continue
      unused.delete(rule)
      container.image = rule.to.repository + (rule.to.version || version)
      const name = object.metadata.name ?? object.metadata.generateName
      changes.push(`${object.kind}/${name}, container ${container.name}: ${before} → ${container.image}`)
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
  return changes
}

export function addPullSecrets(manifests: Manifest[], names: string[]): void {
  if (names.length === 0) return
  for (const spec of manifests.flatMap(({ object }) => podSpecsOf(object))) {
    const present = listAt(spec, 'imagePullSecrets').flatMap((secret) => textAt(secret, 'name') ?? [])
    spec.imagePullSecrets = [...new Set([...present, ...names])].map((name) => ({ name }))
  }
}
