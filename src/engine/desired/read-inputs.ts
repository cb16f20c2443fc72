import { readAndExpandBundles } from '../../bundles/read-bundles.ts'
import { isBundle } from '../../bundles/rules/bundle.ts'
import type { GivenValues } from '../../charts/rules/values.ts'
import { earlierImages } from '../../images/rules/read-from-history.ts'
import { addPullSecrets, replaceImages } from '../../images/rules/replace-images.ts'
import { checkDocumentCount, documentsOf, isOwnText, readManifests, type SourceText } from '../../manifest/documents.ts'
import { leftEncrypted, markDecrypted } from '../../manifest/encrypted.ts'
import { inlineSources } from '../../manifest/inline.ts'
import { lostValues } from '../../manifest/lost-values.ts'
import { normalize } from '../../manifest/normalize.ts'
import { substituteInManifest } from '../../manifest/object-references.ts'
import { plainText, substitute, type Variables } from '../../manifest/references.ts'
import { takesReplacements, TextReplacer } from '../../manifest/replace-text.ts'
import { newReading, type Reading } from '../../manifest/yaml.ts'
import type { SetImage } from '../../model/image.ts'
import { annotationOf } from '../../model/object.ts'
import { prefix } from '../../model/ownership.ts'
import { collect, keepProblems, refuseIfAny, type Problem } from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'
import type { History } from '../../model/revision.ts'
import type { Adapted } from '../../preview/rules/adapt/adapt.ts'
import { writtenForms } from '../../secrets/decrypted.ts'
import { note, type Session } from '../../session/session.ts'
import { Budget } from '../../sources/budget.ts'
import { readListedFiles } from '../../sources/listed-files.ts'
import { readSources } from '../../sources/manifest-sources.ts'
import { decryptAll, decryptedSecrets, documentSecrets } from './decrypting.ts'
import { readPatchFiles, type PatchFiles } from './patch-files.ts'
import { dropCustomNulls } from './schemas.ts'

/** The inputs' files, read. That needs no cluster, and is done once however often the plan is made. */
export interface Read {
  manifests: Manifest[]
  values: GivenValues
  patches: PatchFiles
  /** The secrets that came out of SOPS files and secret documents. */
  decrypted: string[]
  /** Those of secret documents, by name. */
  inDocuments: Map<string, string>
  /** Whether a file or an input holds this text as it is. */
  isLiteral: (text: string) => boolean
  problems: Problem[]
  variables: Variables
  reading: Reading
  budget: Budget
}

export async function readManifestsInput(session: Session): Promise<Read> {
  const { settings, release, run, env, cluster } = session
  // On a push, finding the pull request takes a request to GitHub, which only a reference to it is worth.
  const variablesFor = async (texts: string[]): Promise<Variables> => {
    const pr = texts.some((text) => text.includes('release.pr')) ? await session.findPullRequest() : undefined
    const { vars, secrets, dryRun } = settings
    return {
      vars,
      secrets,
      release: { ...release, commit: run.commit, pr: pr?.toString() },
      allowsMissingSecrets: dryRun
    }
  }
  const [reading, budget] = [newReading(), new Budget()]
  const access = { budget, env, signal: cluster.signal }
  const replacer = new TextReplacer(settings.replaceText)
  const open = async (saved: SourceText[]): Promise<SourceText[]> =>
    (await decryptAll(saved, env, cluster.signal)).map(replacer.mark)
  const readInline = (input: string, text: string): SourceText[] => {
    budget.spend(text.length, input)
    return inlineSources(input, text, settings.secrets)
  }
  const readFiles = async (input: string, paths: string[], inline = ''): Promise<SourceText[]> =>
    open([...(await readListedFiles(input, paths, access)), ...readInline(`${input}-yaml`, inline)])

  const listed = { manifests: settings.manifests, values: settings.values, patches: settings.patches }
  const items = substitute(listed, undefined, await variablesFor(Object.values(listed).flat()), plainText)
  const saved = [
    ...(await readSources(items.manifests, access)),
    ...readInline('manifests-yaml', settings.manifestsYaml)
  ]
  checkDocumentCount(saved)
  const sources = await open(saved)
  const valueFiles = await readFiles('values', items.values, settings.valuesYaml)
  const patchFiles = await readFiles('patches', items.patches, settings.patchesYaml)
  const patches = await readPatchFiles(patchFiles, (paths) => readFiles('patches', paths), reading, replacer)
  const all = [...sources, ...valueFiles, ...patches.sources]
  // Nobody can look at a secret document, and the next message about it could quote a value that has become a key.
  refuseIfAny(all.filter(({ secretName }) => secretName).flatMap(lostValues))
  reading.warnings.push(...all.filter(({ secretName }) => !secretName).flatMap(lostValues))
  const decrypted = decryptedSecrets(all, release).map(replacer.unmark)
  for (const secret of decrypted.flatMap(writtenForms)) session.hideSecret(secret)
  if (all.some(({ encrypted }) => encrypted)) session.hideSecret(env.SOPS_AGE_KEY ?? '')
  const typed = [...all.map(({ text }) => text), ...[...settings.set, ...settings.setString].flat()]
  const variables = await variablesFor([...typed, ...settings.replaceText.flat(), settings.notes, settings.url ?? ''])

  const problems: Problem[] = []
  const manifests = sources.flatMap((source) => {
    const found = collect(problems, () => {
      const objects = readManifests(source, reading)
      if (!objects) note(session, `Skipped ${source.file}: it has no apiVersion and no kind.`)
      return objects
    })
    if (!isOwnText(source)) return found ?? []
    return (found ?? []).flatMap(({ object: parsed, origin }) => {
      const decoded = source.kind === 'kustomized' ? replacer.withDecodedData(parsed) : parsed
      const object = takesReplacements(source) ? replacer.replaceIn(decoded) : decoded
      return collect(problems, () => substituteInManifest({ object, origin }, variables)) ?? []
    })
  })
  const files = valueFiles.map((source) => ({
    documents: [...documentsOf(source, reading)].map((one) =>
      takesReplacements(source) ? { ...one, value: replacer.replaceIn(one.value) } : one
    ),
    hasReferences: isOwnText(source)
  }))
  // A file that could not be read may be where a text stands.
  if (problems.length === 0) problems.push(...replacer.unmatched())
  reading.warnings.push(...replacer.forgottenIn(all))
  const values = { files, set: settings.set, setString: settings.setString }
  const isLiteral = (text: string): boolean => typed.some((one) => one.includes(text))
  const inDocuments = documentSecrets(all, decrypted)
  return { manifests, values, patches, decrypted, inDocuments, isLiteral, problems, variables, reading, budget }
}

/** Applies patches, bundles, images and pull secrets to a copy of the manifests. */
export async function finishManifests(
  session: Session,
  given: Manifest[],
  { patches, decrypted, variables, reading, budget }: Read,
  history: History,
  problems: Problem[],
  adapted?: Adapted
): Promise<{ manifests: Manifest[]; setImages: SetImage[] }> {
  const { settings, release } = session
  const patched = patches.apply(given, variables, problems, adapted)
  const clean = patched.flatMap(
    ({ object, origin }) =>
      collect(problems, () => normalize({ object: structuredClone(object), origin }, reading.warnings)) ?? []
  )
  problems.push(...clean.flatMap(leftEncrypted))
  await dropCustomNulls(session.cluster, clean)
  // With objects missing, a bundle or an image that matches nothing would be a false alarm.
  const isWhole = problems.length === 0
  const expand = (): Promise<Manifest[]> =>
    readAndExpandBundles(clean, release.namespace, budget, reading.warnings, adapted?.rewrite)
  const expanded = isWhole ? await expand().catch((error: unknown) => keepProblems(problems, error)) : undefined
  const isPlain = ({ object }: Manifest): boolean => !isBundle(object) && !annotationOf(object, `${prefix}scripts`)
  if (!expanded) return { manifests: clean.filter(isPlain), setImages: [] }
  const replaced = collect(problems, () => replaceImages(expanded, settings.images, earlierImages(history, expanded)))
  for (const change of replaced?.notes ?? []) note(session, `Image of ${change}`)
  addPullSecrets(expanded, settings.imagePullSecrets)
  return { manifests: markDecrypted(expanded, decrypted), setImages: replaced?.setImages ?? [] }
}
