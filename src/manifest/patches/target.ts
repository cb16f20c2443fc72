import { textAt, valueAt } from '../../model/field-path.ts'
import { isFields, type Fields, type KubeObject } from '../../model/object.ts'
import { didYouMean, UserError } from '../../model/problem.ts'

/** The objects that a patch is for. */
export interface Target {
  text: string
  /** `namespace` is the release's, which holds the objects that name none. */
  matches: (object: KubeObject, namespace: string) => boolean
}

type Test = Target['matches']

const identityFields: Record<string, (object: KubeObject, namespace: string) => string> = {
  group: ({ apiVersion }) => apiVersion.split('/').at(-2) ?? '',
  version: ({ apiVersion }) => apiVersion.split('/').at(-1) ?? '',
  kind: ({ kind }) => kind,
  name: ({ metadata }) => metadata.name ?? metadata.generateName,
  namespace: ({ metadata }, namespace) => metadata.namespace || namespace
}

const selectorFields: Record<string, string> = { labelSelector: 'labels', annotationSelector: 'annotations' }

const requirement = /^(?:(!?)\s*([\w./-]+)|([\w./-]+)\s*(?:(==?|!=)\s*([^\s=!(),]*)|\s(in|notin)\s*\((.*)\)))$/

/** Kubernetes' selector syntax: `app=web,tier!=db,env in (a,b),!legacy`. */
function selectorTest(selector: string, section: string): Test {
  const tests = selector.split(/,(?![^(]*\))/).map((part): ((value: (key: string) => unknown) => boolean) => {
    const [whole, not, present, key = '', sign, single, word, several] = requirement.exec(part.trim()) ?? []
    if (!whole) throw new UserError(`"${part}" is not a selector. Write app=web, tier!=db or env in (a,b).`)
    if (present) return (value) => (value(present) === undefined) === (not === '!')
    const choices: unknown[] = several?.split(',').map((choice) => choice.trim()) ?? [single]
    return (value) => choices.includes(value(key)) !== (sign === '!=' || word === 'notin')
  })
  return (object) => tests.every((test) => test((key) => valueAt(object, 'metadata', section, key)))
}

function fieldTest(field: string, wanted: string): Test {
  const section = selectorFields[field]
  if (section) return selectorTest(wanted, section)
  try {
    const pattern = new RegExp(`^(?:${wanted})$`)
    return (object, namespace) => pattern.test(identityFields[field]?.(object, namespace) ?? '')
  } catch {
    throw new UserError(
      `target.${field} must be a regular expression, and "${wanted}" is not valid. Write .* for any text.`
    )
  }
}

export function readTarget(target: unknown): Target {
  if (!isFields(target)) throw new UserError('target must be a mapping, such as {kind: Deployment, name: web}.')
  const known = Object.keys({ ...identityFields, ...selectorFields })
  const given = Object.entries(target).flatMap(([field, wanted]) => {
    if (!known.includes(field)) throw new UserError(`A target has no ${field}.${didYouMean(field, known)}`)
    if (typeof wanted !== 'string' && wanted !== null) throw new UserError(`target.${field} must be text. Quote it.`)
    // An unset variable would otherwise widen the patch to every object. The core group has no name.
    if (!wanted && field !== 'group') throw new UserError(`target.${field} is empty. To match any, leave it out.`)
    return wanted ? { field, wanted, test: fieldTest(field, wanted) } : []
  })
  return {
    text: `{${given.map(({ field, wanted }) => `${field}: ${wanted}`).join(', ')}}`,
    matches: (object, namespace) => given.every(({ test }) => test(object, namespace))
  }
}

/** A partial object without a target is for the object that it names. */
export function targetNamedBy(partial: Fields): Target {
  const [apiVersion, kind] = [textAt(partial, 'apiVersion'), textAt(partial, 'kind')]
  const [name, inNamespace] = [textAt(partial, 'metadata', 'name'), textAt(partial, 'metadata', 'namespace')]
  if (!kind || !name) throw new UserError('This patch names no target. Give it kind and metadata.name, or a target.')
  return {
    text: [apiVersion, [kind, inNamespace, name].filter(Boolean).join('/')].filter(Boolean).join(' '),
    matches: (object, namespace) =>
      object.kind === kind &&
      object.apiVersion === (apiVersion ?? object.apiVersion) &&
      (object.metadata.name ?? object.metadata.generateName) === name &&
      (object.metadata.namespace || namespace) === (inNamespace || namespace)
  }
}
