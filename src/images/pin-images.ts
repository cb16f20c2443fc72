import { knownInventory } from '../history/inventory.ts'
import { lastGood, latestData } from '../history/revisions.ts'
import type { LiveState } from '../kube/live-state.ts'
import { keyOf, keyOfObject } from '../model/identity.ts'
import type { SetImage } from '../model/image.ts'
import { isKind, isRolledOut, Kind } from '../model/kinds.ts'
import { isScaledToZero } from '../model/pod-spec.ts'
import { refuseIfAny } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import type { History, ReleaseData } from '../model/revision.ts'
import { asSentence, listSome } from '../model/wording.ts'
import type { DigestAnswer } from '../registry/look-up-digests.ts'
import { note, warn, type Session } from '../session/session.ts'
import { askRegistries, standsFor } from './ask-registries.ts'
import { tagKey, tagsUpTo } from './rules/earlier-tags.ts'
import { digestRunBy, imageOf, imagesIn, pinAmong, tagOf, withPins } from './rules/pinned-images.ts'
import { isNamedBy } from './rules/replace-images.ts'
import { hasDigest } from './rules/running-images.ts'
import { findTagUses, runningDigests, type TagUse } from './tag-uses.ts'

interface Question extends TagUse {
  /** The release has this tag already. */
  isReused: boolean
  /** It has had the tag at some time, so a node may hold a build of it. */
  isKnown: boolean
  /** The digest to which it is pinned now. */
  pin?: string
  /** What pods, or else the history, say of it. */
  ran: string[]
}

/** Whether a pod is going to tell which digest the tag had. */
const startsPod = ({ users, live }: TagUse): boolean =>
  users.some(({ key, object, directives }) => {
    const sized = directives.mode === 'owned' ? object : live.find((one) => keyOfObject(one) === key)
    return isKind(object, Kind.job) ? !directives.hook : isRolledOut(object) && !isScaledToZero(sized ?? object)
  })

async function questionsFor(
  { settings, release }: Session,
  state: LiveState,
  history: History,
  resources: Resource[],
  tags: string[]
): Promise<Question[]> {
  const inventory = knownInventory(history, release)
  const mayExist = ({ id, directives }: Resource): boolean =>
    settings.adopt || directives.mode !== 'owned' || inventory.has(keyOf(id))
  const good: Partial<ReleaseData> = lastGood(history)?.data ?? {}
  const earlier = (good.setImages ?? []).map(imageOf)
  const past = tagsUpTo(latestData(history))
  const describe = async (use: TagUse): Promise<Question> => {
    const { tag, holders } = use
    const wasSet = earlier.some((image) => tagOf(image) === tag)
    const running = await runningDigests(state, use)
    const recorded = (wasSet ? digestRunBy(good, tag) : past[tagKey(tag)]) || []
    const isReused = wasSet || holders.length > 0
    const pin = pinAmong([...holders.flatMap(imagesIn), ...earlier], tag)
    return {
      ...use,
      isReused,
      isKnown: isReused || tagKey(tag) in past,
      pin,
      ran: running.length > 0 ? running : [recorded].flat()
    }
  }
  const all = await Promise.all((await findTagUses(state, resources, tags, mayExist)).map(describe))
  const needsRecord = (use: TagUse): boolean => !settings.dryRun && !(settings.wait && startsPod(use))
  return all.filter((one) => settings.pinImages === 'true' || one.isKnown || needsRecord(one))
}

function reportUnanswered(session: Session, unanswered: { tag: string; why: string }[]): void {
  const reasons = [...Map.groupBy(unanswered, ({ why }) => why)].map(
    ([why, some]) => `${listSome(some.map(({ tag }) => tag))}: ${asSentence(why)}`
  )
  if (session.settings.pinImages === 'true')
    refuseIfAny(reasons.map((reason) => ({ message: `Input pin-images: no digest was found for ${reason}` })))
  for (const reason of reasons)
    warn(session, `A tag that has been pushed again is not deployed, because no digest was found for ${reason}`)
}

/** The `pin-images` input of a deploy. Changes the resources in place, and gives `setImages` as they then are. */
export async function pinImages(
  session: Session,
  state: LiveState,
  history: History,
  resources: Resource[],
  setImages: SetImage[]
): Promise<SetImage[]> {
  const { pinImages: policy, images: rules } = session.settings
  const named = setImages.filter((one) => isNamedBy(rules, one)).map(imageOf)
  const tags = named.filter((image) => !hasDigest(image)).map(tagOf)
  if (policy === 'false' || tags.length === 0) return setImages

  const questions = await questionsFor(session, state, history, resources, tags)
  const answers = await askRegistries(session, state, resources, questions)
  const [pins, current] = [new Map<string, string>(), new Map<string, string>()]
  const unanswered: { tag: string; why: string }[] = []
  const decide = async ([{ tag, isReused, isKnown, pin, ran }, answer]: [Question, DigestAnswer]): Promise<void> => {
    if ('whyUnknown' in answer) {
      if (isReused || policy === 'true') unanswered.push({ tag, why: answer.whyUnknown })
      // Without its digest, a node could go back to the build that it has cached.
      if (pin) pins.set(tag, pin)
      return
    }
    current.set(tag, answer.digest)
    const hasMoved = isKnown && (pin ? pin !== answer.digest : !(await standsFor(answer, ran)))
    if (hasMoved) note(session, `${tag} is now ${answer.digest}, which is deployed.`)
    if (hasMoved || pin || policy === 'true') pins.set(tag, answer.digest)
  }
  await Promise.all(answers.map(decide))
  reportUnanswered(session, unanswered)

  const recorded = setImages.map((one) => ({ ...one, digest: current.get(tagOf(imageOf(one))) ?? one.digest }))
  const objects = resources.map(({ object }) => object)
  return withPins(objects, recorded, pins)
}
