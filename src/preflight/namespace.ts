import { ApiError, hasStatus, ignoring } from '../kube/api-error.ts'
import { versionPath } from '../kube/cluster.ts'
import { knownTypes } from '../kube/known-types.ts'
import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { keyOf, namespaceId, type ApiType, type ObjectId } from '../model/identity.ts'
import { fromJson } from '../model/json.ts'
import { annotationOf, type KubeObject } from '../model/object.ts'
import { Annotation, isMarkedKeep, isOwnedBy, previewLabel } from '../model/ownership.ts'
import { UserError } from '../model/problem.ts'
import type { Preview } from '../model/revision.ts'
import type { Deletion } from '../plan/snapshot.ts'
import type { Session } from '../session/session.ts'
import type { LiveState } from '../kube/live-state.ts'
import type { PlanContext } from './plan-context.ts'

/** Whether the release's namespace has to be created first. */
export async function checkNamespace({ session, state, desired }: PlanContext): Promise<boolean> {
  const { release, settings, preview } = session
  const condition = await state.namespace(release.namespace)
  if (condition === 'present' || condition === 'unknown' || desired.action === 'delete') return false
  const declared = desired.resources.find(({ key }) => key === keyOf(namespaceId(release.namespace)))
  const isDeclared = declared !== undefined && !['external', 'patch'].includes(declared.directives.mode)
  if (isDeclared || settings.createNamespace || (preview && settings.namespace === undefined)) return true
  const why = condition === 'missing' ? 'does not exist' : 'is being deleted'
  throw new UserError(`The namespace ${release.namespace} ${why}. Create it, or set create-namespace: true.`)
}

const unlessRefused = (error: unknown): undefined => {
  if (error instanceof ApiError) return undefined
  throw error
}

async function objectsIn({ cluster }: Session, type: ApiType, namespace: string): Promise<KubeObject[] | undefined> {
  // A kind whose CRD has just been deleted has no objects.
  const all = await cluster
    .metadata({ type, namespace }, {})
    .catch((error: unknown) => (hasStatus(error, 404) ? [] : unlessRefused(error)))
  return all?.map((metadata) => ({ apiVersion: type.apiVersion, kind: type.kind, metadata }))
}

/** Why a namespace must stay, whoever made it: another release, or data that is marked to be kept, is or may be in it. */
export async function whyNamespaceStays(session: Session, namespace: string): Promise<string | undefined> {
  const { release, preview } = session
  const types = [knownTypes.secret, knownTypes.pvc, knownTypes.configMap]
  const lists = await Promise.all(types.map((type) => objectsIn(session, type, namespace)))
  const others = new Set(
    lists[0]?.flatMap(({ metadata: { labels } }) => (labels?.owner === 'helm' ? (labels.name ?? '') : []))
  )
  if (namespace === release.namespace) others.delete(release.name)
  if (others.size > 0) return `release ${[...others].join(', ')} is ${preview ? 'still ' : ''}in it`
  const kept = lists.flat().find(isMarkedKeep)
  return kept ? `deleting it would delete ${kept.kind}/${kept.metadata.name}, which stays` : whyUnlisted(types, lists)
}

function whyUnlisted(types: ApiType[], lists: (KubeObject[] | undefined)[]): string | undefined {
  return lists.includes(undefined) ? `its ${types[lists.indexOf(undefined)]?.plural} cannot be listed` : undefined
}

/** Every type whose objects go with their namespace. */
async function namespacedTypes({ cluster }: Session): Promise<ApiType[] | undefined> {
  const typesOf = async (apiVersion: string): Promise<ApiType[]> =>
    listAt(await cluster.read(versionPath(apiVersion)).catch(ignoring(404)), 'resources')
      .filter((resource) => valueAt(resource, 'namespaced') && listAt(resource, 'verbs').includes('deletecollection'))
      .map((resource) => ({
        apiVersion,
        kind: textAt(resource, 'kind') ?? '',
        plural: textAt(resource, 'name') ?? '',
        namespaced: true
      }))
  const groups = listAt(await cluster.read('/apis'), 'groups').flatMap(
    (group) => textAt(group, 'preferredVersion', 'groupVersion') ?? []
  )
  return Promise.all(['v1', ...groups].map(typesOf)).then((types) => types.flat(), unlessRefused)
}

/** Why a namespace cannot be said to hold only what the release made, and what Kubernetes adds by itself. */
async function whyNotOursAlone(session: Session, deletions: Deletion[]): Promise<string | undefined> {
  const { release } = session
  const types = (await namespacedTypes(session))?.filter(({ kind }) => kind !== 'Event')
  if (!types) return 'what else is in it cannot be listed'
  // What the release only names or patches is someone else's.
  const ours = new Set(
    deletions.flatMap(({ entry, action }) => (action === 'delete' ? `${entry.kind}/${entry.name}` : []))
  )
  const isForeign = (object: KubeObject): boolean => {
    const { name, labels, ownerReferences, deletionTimestamp } = object.metadata
    const subject = `${object.kind.replace(/^Endpoints$/, 'Service')}/${name}`
    const isBuiltIn = subject === 'ServiceAccount/default' || subject === 'ConfigMap/kube-root-ca.crt'
    const isRecord = labels?.owner === 'helm' && labels.name === release.name
    // A dependent counts with its owner.
    return !(
      isBuiltIn ||
      isRecord ||
      ours.has(subject) ||
      isOwnedBy(object, release) ||
      ownerReferences?.length ||
      deletionTimestamp
    )
  }
  const lists = await Promise.all(types.map((type) => objectsIn(session, type, release.namespace)))
  const foreign = lists.flatMap((list) => list ?? []).find(isForeign)
  return foreign ? `${foreign.kind}/${foreign.metadata.name} is still in it` : whyUnlisted(types, lists)
}

/** It carries no tags, and is decided on by `planPreviewNamespace` alone. */
export function isPreviewNamespace({ preview, release }: Session, id: ObjectId): boolean {
  return preview !== undefined && keyOf(id) === keyOf(namespaceId(release.namespace))
}

/** The namespace that this preview created, unless something else has come to live in it. */
export async function planPreviewNamespace(
  session: Session,
  state: LiveState,
  deletions: Deletion[]
): Promise<Deletion[]> {
  const { release, preview } = session
  const id = namespaceId(release.namespace)
  const live = preview && (await state.get(knownTypes.namespace, id).catch(ignoring(403)))
  const creator = fromJson(annotationOf(live, Annotation.preview) ?? '{}') as Partial<Preview> & {
    release?: string
    isShared?: boolean
  }
  const entry = { ...id, mode: 'owned', declared: false } as const
  if (!preview) return []
  if (
    !live ||
    creator.release !== release.name ||
    previewLabel(creator.repository ?? '') !== previewLabel(preview.repository)
  )
    return [{ entry, action: 'forget' }]

  const kept = deletions.find(
    (one) => (one.action === 'keep' || one.action === 'protect') && !isPreviewNamespace(session, one.entry)
  )?.entry
  // One that the `namespace` input named was never meant for the preview alone.
  const isShared = creator.isShared ?? release.namespace !== release.name
  let reason = kept ? `${kept.kind}/${kept.name} is still in it` : await whyNamespaceStays(session, release.namespace)
  if (isShared) reason ??= await whyNotOursAlone(session, deletions)
  return [{ entry, type: knownTypes.namespace, live, action: reason ? 'keep' : 'delete', reason }]
}
