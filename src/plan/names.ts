import { groupOf, keyOf, matchesName, type ObjectName } from '../model/identity.ts'
import { nearest, UserError } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'

/** Finds the resources of a release by the names that users write. */
export class Names {
  readonly #resources: Resource[]
  readonly #byName: Map<string, Resource[]>

  constructor(resources: Resource[]) {
    this.#resources = resources
    this.#byName = Map.groupBy(
      resources.filter(({ key, id }) => key === keyOf(id)),
      ({ declaredName }) => declaredName
    )
  }

  /** Among namesakes, the one in `namespace` is meant. */
  find(name: ObjectName, namespace: string): Resource {
    const candidates = this.#byName.get(name.name) ?? this.#byName.get(`${name.name}-`) ?? []
    const matches = candidates.filter(({ id }) => matchesName(name, { ...id, name: name.name }))
    const near = matches.length > 1 ? matches.filter(({ id }) => id.namespace === namespace) : matches
    if (near.length === 1 && near[0]) return near[0]
    if (matches.length > 1) {
      const full = matches.map(({ id }) =>
        [`${id.kind}.${groupOf(id) || 'core'}`, id.namespace, name.name].filter(Boolean).join('/')
      )
      throw new UserError(`${name.text} is ambiguous. Write ${full.join(' or ')}.`)
    }
    const guess = nearest(
      name.text,
      this.#resources.map(({ id, declaredName }) => `${id.kind}/${declaredName}`)
    )
    throw new UserError(
      `${name.text} is not in this release. Did you mean ${guess}? Declare someone else's object with kube-release/mode: external.`
    )
  }
}
