import { chartOf } from '../../charts/chart-input.ts'
import { readChecks } from '../../checks/rules/read-checks.ts'
import { lastGood } from '../../history/revisions.ts'
import { pinImages } from '../../images/pin-images.ts'
import { isDenied } from '../../kube/api-error.ts'
import type { LiveState } from '../../kube/live-state.ts'
import { isCopied, markAltered } from '../../manifest/copy.ts'
import { checkObjectCount } from '../../manifest/documents.ts'
import { typesDefinedBy } from '../../model/crd.ts'
import { rulesOf } from '../../model/image.ts'
import { isKind, Kind } from '../../model/kinds.ts'
import { UserError } from '../../model/problem.ts'
import type { Resource } from '../../model/resource.ts'
import type { History } from '../../model/revision.ts'
import { stepsOf } from '../../model/rollout.ts'
import type { DesiredRelease } from '../../plan/desired-release.ts'
import { splitByAction, toStoredHooks } from '../../plan/hooks.ts'
import { fitPreview } from '../../preview/fit-preview.ts'
import { writtenForms } from '../../secrets/decrypted.ts'
import { heldSecrets } from '../../secrets/held-secrets.ts'
import { warn, type Session } from '../../session/session.ts'
import { closingTexts } from './closing-texts.ts'
import { formerHistory } from './former-history.ts'
import { typedResources } from './look-up-kinds.ts'
import { readCopies } from './read-copies.ts'
import { finishManifests, type Read } from './read-inputs.ts'
import { withSharing } from './sharing.ts'

/** An account that is confined to its namespace cannot read a CRD, but it can see that the CRD's kinds are served. */
async function unreadableCrds(state: LiveState, resources: Resource[]): Promise<Resource[]> {
  const isUnreadable = async ({ type, id, object }: Resource): Promise<boolean> =>
    (await state.get(type, id).then(() => false, isDenied)) &&
    (await Promise.all(typesDefinedBy(object).map((defined) => state.discovery.anyVersion(defined)))).some(Boolean)
  const crds = resources.filter(({ id, directives }) => isKind(id, Kind.crd) && directives.mode === 'create-only')
  const answers = await Promise.all(crds.map(isUnreadable))
  return crds.filter((_crd, index) => answers[index])
}

/** A secret in which a preview has changed an address is as secret as before. */
function withRewrittenSecrets(session: Session, read: Read, rewrite: (text: string) => string): Read {
  const changed = (secrets: string[]): string[] => secrets.flatMap((one) => (rewrite(one) === one ? [] : rewrite(one)))
  const decrypted = changed(read.decrypted)
  for (const secret of [...decrypted, ...changed([...session.settings.secrets.values()])].flatMap(writtenForms))
    session.hideSecret(secret)
  return { ...read, decrypted: [...read.decrypted, ...decrypted] }
}

/** What `deploy` wants: the manifests and the chart. */
export async function desiredFromInputs(
  session: Session,
  state: LiveState,
  history: History,
  files: Read
): Promise<DesiredRelease> {
  const { settings, release, preview } = session
  const problems = [...files.problems]
  const former = settings.adopt && !preview ? await formerHistory(session, state, history) : undefined
  // A move is no install: images stay, and install hooks do not run again.
  const past = former?.history ?? history
  const copies = await readCopies(session)
  const chart = await chartOf(session, past, files)
  const given = [...copies, ...(chart?.manifests ?? []), ...files.manifests]
  const fitted = preview && (await fitPreview(session, preview, state.discovery, given, files.isLiteral))
  const rewrite = fitted?.rewrite ?? String
  const read = withRewrittenSecrets(session, files, rewrite)
  const { checks, others } = readChecks(fitted?.manifests ?? given, settings.checks, read.variables, problems, rewrite)
  const { manifests, setImages: unpinned } = await finishManifests(session, others, read, past, problems, fitted)
  checkObjectCount(manifests)
  for (const problem of read.reading.warnings) warn(session, problem)

  const all = await typedResources(session, state.discovery, markAltered(manifests, copies), settings.labels, problems)
  if (problems.length === 0 && all.every(({ object }) => isCopied(object)) && !chart) {
    throw new UserError('The manifests hold no object. Check the paths; to remove a release, use command: uninstall.')
  }
  await fitted?.check(all, problems)

  const setImages = problems.length === 0 ? await pinImages(session, state, past, all, unpinned) : unpinned
  const action = lastGood(history) ? 'upgrade' : 'install'
  const unreadable = await unreadableCrds(state, all)
  const readable = all.filter((one) => !unreadable.includes(one))
  const shared = await withSharing(release, state, readable, former?.movesWhole ? former.release : undefined)
  const { resources, dormant } = splitByAction(shared, lastGood(past) ? 'upgrade' : 'install', settings)
  dormant.push(...unreadable)
  const texts = closingTexts(session, { action, resources, checks }, read.variables, problems)
  const { strategy } = settings
  return {
    action,
    resources,
    dormant,
    leftAlone: new Set(dormant.map(({ key }) => key)),
    hooks: toStoredHooks(all, release, problems),
    checks,
    secrets: heldSecrets(settings.secrets, read, { resources, dormant, checks, values: chart?.config }),
    // A first install has no stable version to protect.
    rollout:
      strategy !== 'rolling' && action === 'upgrade'
        ? { strategy, steps: stepsOf(strategy, settings.steps) }
        : undefined,
    former: former && { release: former.release, movesWhole: former.movesWhole },
    setImages,
    imageRules: rulesOf(setImages),
    chart: chart?.about,
    values: chart?.config,
    ...texts,
    url: texts.url && rewrite(texts.url),
    notes: rewrite([texts.notes, chart?.notes].filter(Boolean).join('\n\n')),
    adaptations: fitted?.changes,
    problems
  }
}
