import { readChecks } from '../../checks/rules/read-checks.ts'
import { knownInventory } from '../../history/inventory.ts'
import { lastGood, latestData } from '../../history/revisions.ts'
import { earlierImagesOf } from '../../history/workload-revisions.ts'
import { pinImages } from '../../images/pin-images.ts'
import { tagOf } from '../../images/rules/pinned-images.ts'
import { digestRunIn } from '../../images/rules/running-images.ts'
import { imagesByContainer, imagesManifest, matchImages, type Images } from '../../images/rules/workload-images.ts'
import { withPods } from '../../images/tag-uses.ts'
import type { LiveState } from '../../kube/live-state.ts'
import { uniqueBy } from '../../model/collections.ts'
import { displayName, idOf, keyOf, keyOfObject, type ApiType, type ObjectId } from '../../model/identity.ts'
import { rulesOf } from '../../model/image.ts'
import { isLeaving, omit, type KubeObject } from '../../model/object.ts'
import { didYouMean, refuseIfAny, type Problem } from '../../model/problem.ts'
import { defaultDirectives, type Resource } from '../../model/resource.ts'
import type { History, Revision, StoredRevision, WorkloadImages } from '../../model/revision.ts'
import type { DesiredRelease } from '../../plan/desired-release.ts'
import { learnManifests, note, warn, type Session } from '../../session/session.ts'
import { readRevision } from '../../store/read-history.ts'
import { closingTexts } from './closing-texts.ts'
import type { Read } from './read-inputs.ts'

type Workloads = Pick<DesiredRelease, 'resources' | 'foundDigests'>

async function readWorkload(state: LiveState, id: ObjectId): Promise<KubeObject | undefined> {
  const live = await state.find(id)
  return live && !isLeaving(live) ? live : undefined
}

async function whyMissing({ release }: Session, state: LiveState, id: ObjectId): Promise<Problem> {
  const names = (await state.allOf(id, [id.namespace]))?.map(({ metadata }) => metadata.name) ?? []
  const advice = didYouMean(id.name, names) || ' Check its name and the namespace input, or deploy its manifest.'
  return {
    message: `Input workloads: ${displayName(id, release)} does not exist in namespace ${id.namespace}.${advice}`
  }
}

async function toWorkloads(session: Session, state: LiveState, wanted: Map<KubeObject, Images>): Promise<Workloads> {
  const toResource = async ([live, images]: [KubeObject, Images]): Promise<Resource> => {
    const [id, key] = [idOf(live), keyOfObject(live)]
    const object = imagesManifest(live, images)
    const type = (await state.discovery.exact(id)) as ApiType
    const directives = { ...defaultDirectives(), mode: 'images' as const }
    const origin = { file: 'workloads' }
    return { object, origin, key, stage: 'main', id, declaredName: id.name, type, isServed: true, directives }
  }
  const [resources, running] = await Promise.all([
    Promise.all([...wanted].map(toResource)),
    withPods(state, [...wanted.keys()])
  ])
  learnManifests(
    session,
    resources.map(({ object }) => object)
  )
  const digests = running.flatMap(({ object, pods }) =>
    Object.entries(imagesByContainer(object)).flatMap(([name, image]) => {
      const digest = digestRunIn(name, image, pods)
      return digest ? [[`${keyOfObject(object)} ${name}`, digest] as const] : []
    })
  )
  return { resources, foundDigests: new Map(digests) }
}

/** A container that an earlier revision has set stays part of the release, with the image that it has now. */
function withEarlierContainers(resources: Resource[], lives: KubeObject[], earlier: WorkloadImages[] = []): Resource[] {
  return resources.map((resource) => {
    const live = lives.find((one) => keyOfObject(one) === resource.key) as KubeObject
    const known = earlier.find(({ id }) => keyOf(id) === resource.key)?.containers ?? []
    const staying = omit(imagesByContainer(live), (container) => !known.some(({ name }) => name === container))
    return { ...resource, object: imagesManifest(live, { ...staying, ...imagesByContainer(resource.object) }) }
  })
}

/** What `deploy` wants with the `workloads` input. */
export async function desiredFromWorkloads(
  session: Session,
  state: LiveState,
  history: History,
  read: Read
): Promise<DesiredRelease> {
  const { settings, release } = session
  const named = settings.workloads.map((one) => ({ ...one, namespace: one.namespace ?? release.namespace }))
  const ids = uniqueBy(named, keyOf)
  const found = await Promise.all(ids.map((id) => readWorkload(state, id)))
  refuseIfAny(await Promise.all(ids.filter((_id, index) => !found[index]).map((id) => whyMissing(session, state, id))))

  const matched = matchImages(found as KubeObject[], settings.images)
  const { resources, foundDigests } = await toWorkloads(session, state, matched.images)
  const setImages = await pinImages(session, state, history, resources, matched.setImages)
  for (const [index, [live, images]] of [...matched.images].entries()) {
    const [before, after] = [live, resources[index]?.object ?? live].map(imagesByContainer)
    for (const name of Object.keys(images).filter((one) => before?.[one] !== after?.[one]))
      note(
        session,
        `Image of ${displayName(idOf(live), release)}, container ${name}: ${before?.[name]} → ${after?.[name]}`
      )
  }
  const problems = [...read.problems]
  const { checks } = readChecks([], settings.checks, read.variables, problems)
  const action = lastGood(history) ? 'upgrade' : 'install'
  return {
    action,
    // Only now, so that a pin does not reach them.
    resources: withEarlierContainers(resources, [...matched.images.keys()], latestData(history)?.workloads),
    foundDigests,
    dormant: [],
    leftAlone: new Set(),
    hooks: [],
    checks,
    setImages,
    imageRules: rulesOf(setImages),
    ...closingTexts(session, { action, resources, checks }, read.variables, problems),
    problems
  }
}

/** The revisions after this one, and whether any has been trimmed. */
async function revisionsAfter(
  session: Session,
  history: History,
  { number }: Revision
): Promise<[Revision[], boolean]> {
  const later: Revision[] = []
  for (let next = history.at(-1)?.number ?? 0; next > number; next--) {
    const revision = history.find((one) => one.number === next) ?? (await readRevision(session, next))
    if (!revision) return [later, false]
    later.unshift(revision)
  }
  return [later, true]
}

/** For a rollback to a revision that set images. `found` has the digests that pods had under their tags. */
export async function earlierWorkloads(
  session: Session,
  state: LiveState,
  history: History,
  target: StoredRevision
): Promise<Workloads & Pick<DesiredRelease, 'leftAlone'> & { found: [tag: string, digest: string][] }> {
  const [later, isWhole] = await revisionsAfter(session, history, target)
  const isNamed = session.settings.command === 'rollback' && session.settings.revision !== undefined
  const isExact = isNamed || !isWhole || later.some(({ data }) => !data?.workloads)
  const earlier = earlierImagesOf(target, later, isExact)
  const lives = await Promise.all(earlier.map(({ id }) => readWorkload(state, id)))
  const wanted = new Map<KubeObject, Images>()
  for (const [index, { id, images }] of earlier.entries()) {
    const live = lives[index]
    if (live) wanted.set(live, images)
    else warn(session, `${displayName(id, session.release)} no longer exists, so it is not rolled back.`)
  }
  if (wanted.size === 0) refuseIfAny([{ message: `No workload of revision ${target.number} is left to roll back.` }])
  const digests = earlier.flatMap((one) => Object.entries(one.digests))
  const { resources, foundDigests } = await toWorkloads(session, state, wanted)
  return {
    resources: withEarlierContainers(resources, [...wanted.keys()], target.data?.workloads),
    foundDigests,
    found: digests.map(([image, digest]) => [tagOf(image), digest]),
    // Manifests may have adopted objects since, which were there before the release.
    leftAlone: new Set(knownInventory(history, session.release).keys())
  }
}
