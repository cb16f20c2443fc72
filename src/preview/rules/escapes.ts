import type { FieldPath } from '../../model/field-path.ts'
import { problemAt, type Problem } from '../../model/problem.ts'
import type { Resource } from '../../model/resource.ts'
import { count, listSome } from '../../model/wording.ts'
import { isIssuedFor } from '../../wiring/rules/certificates.ts'
import { adaptations, edited } from './adapt/adapt.ts'
import type { PreviewFacts } from './adapt/adaptation.ts'
import { covers, isCertificate, isPublic, servedHosts, tlsHostsOf } from './adapt/host-names.ts'
import { fixedRulesOf } from './fixed-routes.ts'
import { managedNamesOf } from './outside-names.ts'

/** Something by which a preview would reach outside itself. */
interface Escape {
  resource: Resource
  /** What the object does, after its name. */
  text: string
  field?: FieldPath
  /** The input that would adapt it. */
  input?: 'preview-adapt' | 'preview-domain'
}

function strayObjects(resources: Resource[], { release }: PreviewFacts): Escape[] {
  return resources
    .filter(({ id }) => id.namespace !== release.namespace)
    .map((resource) => ({
      resource,
      text: resource.id.namespace ? `is in namespace ${resource.id.namespace}` : 'belongs to the whole cluster',
      field: ['metadata', 'namespace'],
      input: 'preview-adapt'
    }))
}

function fixedRoutes(resources: Resource[], { objects, isOwn }: PreviewFacts): Escape[] {
  return resources.flatMap((resource): Escape[] => {
    const fixed = fixedRulesOf(resource.object, objects, isOwn)
    return fixed ? [{ resource, ...fixed, input: 'preview-domain' }] : []
  })
}

/** An order for the real host uses up that host's limits at the authority, and routes its challenge through that host. */
function fixedCertificates(resources: Resource[], facts: PreviewFacts): Escape[] {
  const own = servedHosts(facts).filter(facts.isOwn)
  const isFixed = (host: string): boolean =>
    isPublic(host, facts) && !facts.isOwn(host) && !own.some((one) => covers(host, one))
  return resources.flatMap((resource): Escape[] => {
    const { object } = resource
    const hosts = isCertificate(object) || isIssuedFor(object) ? tlsHostsOf(object).filter(isFixed) : []
    const text = `asks for a certificate for ${listSome([...new Set(hosts)])}`
    return hosts.length > 0 ? [{ resource, text, input: 'preview-domain' }] : []
  })
}

function unadapted(resources: Resource[], facts: PreviewFacts): Escape[] {
  return adaptations.flatMap(({ harm, prepare }) => {
    if (!harm) return []
    const edit = prepare(facts)
    const harmful = resources.filter(({ object }) => edited(object, edit) !== object)
    return harmful.map((resource): Escape => ({ resource, text: harm, input: 'preview-adapt' }))
  })
}

/** Left out, such a resource would leave the app with the real one. */
function outsideResources(resources: Resource[], { isOwn, release }: PreviewFacts): Escape[] {
  const isFixed = (name: string): boolean => name !== release.namespace && !isOwn(name)
  const text = 'manages something outside the namespace, under the same name for every pull request'
  return resources.flatMap((resource) => (managedNamesOf(resource.object).some(isFixed) ? { resource, text } : []))
}

function sentencesFor(escapes: Escape[]): string[] {
  return [...Map.groupBy(escapes, ({ text }) => text)].map(([text, some]) => {
    const [first] = some.map(({ resource }) => `${resource.id.kind}/${resource.declaredName}`)
    return `${first} ${text}${some.length > 1 ? `, like ${count(some.length - 1, 'more object')}` : ''}.`
  })
}

const mostSentences = 8

/** All of it is one error, since one input usually settles it. */
export function refusalOfEscapes(resources: Resource[], facts: PreviewFacts, isAdapted: boolean): Problem[] {
  const written = resources.filter(({ directives }) => directives.mode !== 'external')
  const escapes: Escape[] = [
    ...strayObjects(resources, facts),
    ...fixedRoutes(written, facts),
    ...fixedCertificates(written, facts),
    ...unadapted(written, facts),
    ...outsideResources(written, facts)
  ]
  const [first] = escapes
  if (!first) return []
  const isOpen = { 'preview-adapt': !isAdapted, 'preview-domain': !facts.domain }
  const needs = (input: keyof typeof isOpen): boolean => isOpen[input] && escapes.some((one) => one.input === input)
  const sentences = sentencesFor(escapes)
  const message = [
    'A preview must stay inside its namespace, and take nothing from another release.',
    ...sentences.slice(0, mostSentences),
    sentences.length > mostSentences && `There are ${sentences.length - mostSentences} more.`,
    needs('preview-adapt') && 'Set preview-adapt: true to fit these manifests to a preview.',
    needs('preview-domain') &&
      'Set preview-domain to give each preview its own hosts, or put ${release.pr} into them, as in pr-${release.pr}.example.com.',
    escapes.some(({ input }) => !input || !isOpen[input]) &&
      'No input adapts a second namespace, a cloud resource or what a patch sets. Change such an object in patches, or remove it there with $patch: delete.'
  ]
  return [problemAt(first.resource.origin, message.filter(Boolean).join(' '), first.field)]
}
