import { ApiError, ignoring } from '../kube/api-error.ts'
import type { Discovery } from '../kube/discovery.ts'
import { knownTypes } from '../kube/known-types.ts'
import { isDeferred } from '../manifest/deferred.ts'
import { uniqueBy } from '../model/collections.ts'
import { typesDefinedBy } from '../model/crd.ts'
import { groupKind, type KindId } from '../model/identity.ts'
import type { KubeObject } from '../model/object.ts'
import { UserError, type Problem } from '../model/problem.ts'
import type { Manifest, Resource } from '../model/resource.ts'
import type { Preview } from '../model/revision.ts'
import { warn, type Session } from '../session/session.ts'
import { adaptManifests, type Adapted } from './rules/adapt/adapt.ts'
import type { PreviewFacts } from './rules/adapt/adaptation.ts'
import { refusalOfEscapes } from './rules/escapes.ts'
import { outsideServices } from './rules/outside-services.ts'
import { dependsOnPullRequest, namesPullRequest } from './rules/own-address.ts'

/** A preview's manifests before the patches, and the check of what has become of them. */
export interface FittedPreview extends Adapted {
  /** Refuses at once, so that not even a dry run reaches outside the preview. */
  check: (resources: Resource[], problems: Problem[]) => Promise<void>
}

async function clusterWideKinds(discovery: Discovery, objects: KubeObject[]): Promise<Set<string>> {
  // What the server cannot say is reported when the object's type is looked up.
  const unlessRefused = (error: unknown): undefined => {
    if (!(error instanceof ApiError)) throw error
  }
  const served = await Promise.all(
    uniqueBy(objects, groupKind).map((one) => discovery.anyVersion(one).catch(unlessRefused))
  )
  const types = [...served, ...objects.flatMap(typesDefinedBy)]
  return new Set(types.flatMap((type) => (type && !type.namespaced ? groupKind(type) : [])))
}

async function warnOfOutsideServices(
  session: Session,
  resources: Resource[],
  source: string | undefined
): Promise<void> {
  const all = await session.cluster.metadata({ type: knownTypes.namespace, namespace: '' }, {}).catch(ignoring(403))
  const others = new Set(all?.map(({ name }) => name))
  for (const problem of outsideServices(resources, { own: session.release.namespace, source, others }))
    warn(session, problem)
}

export async function fitPreview(
  session: Session,
  { pullRequest }: Preview,
  discovery: Discovery,
  given: Manifest[],
  isLiteral: (text: string) => boolean
): Promise<FittedPreview> {
  const { settings, release, env, run } = session
  const { previewAdapt, previewDomain: domain } = settings
  const clusterWide = await clusterWideKinds(discovery, previewAdapt ? given.map(({ object }) => object) : [])
  const marks = { number: pullRequest, commit: run.commit, branch: env.GITHUB_HEAD_REF, isLiteral }
  // An environment's own names match by chance: a branch may be called staging, and eu-west-1 is not pull request 1's.
  const isOwn = previewAdapt ? namesPullRequest : dependsOnPullRequest
  const facts: Omit<PreviewFacts, 'objects'> = {
    release,
    pullRequest,
    domain,
    isClusterWide: (id: KindId) => clusterWide.has(groupKind(id)),
    isOwn: (text) => isDeferred(text) || isOwn(text, marks)
  }
  const adapted = adaptManifests(given, facts, previewAdapt)
  const check: FittedPreview['check'] = async (resources, problems) => {
    const refusal = refusalOfEscapes(
      resources,
      { ...facts, objects: resources.map(({ object }) => object) },
      previewAdapt
    )
    if (refusal.length > 0) throw new UserError([...problems, ...refusal])
    await warnOfOutsideServices(session, resources, adapted.source)
  }
  return { ...adapted, check }
}
