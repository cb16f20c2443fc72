import { listAt, mapStrings, textAt, valueAt, type FieldPath } from '../model/field-path.ts'
import { limits } from '../model/limits.ts'
import { isFields, type Fields, type KubeObject } from '../model/object.ts'
import { collect, errorAt, refuseIfAny, UserError, type Origin, type Problem } from '../model/problem.ts'
import type { Manifest } from '../model/resource.ts'
import { readDocuments, splitDocuments, type Reading, type YamlDocument } from './yaml.ts'

/** Text to read manifests from. */
export interface SourceText {
  file: string
  text: string
  /**
   * `named` and `found` are the user's files: named outright, or found in a folder or by a glob.
   * `kustomized` is the user's text too, but its lines are not the files'. The rest is other people's text.
   */
  kind: 'named' | 'found' | 'kustomized' | 'download' | 'chart' | 'stored'
  /** The file as it is saved, where `text` is what SOPS decrypted. */
  encrypted?: YamlDocument[]
  /** The item of `secrets` whose value is the whole text. */
  secretName?: string
}

export function isOwnText({ kind }: SourceText): boolean {
  return kind === 'named' || kind === 'found' || kind === 'kustomized'
}

const tooManyObjects = (): UserError =>
  new UserError(`The manifests hold more than ${limits.objects} objects. Split them into several releases.`)

/** Counts without parsing, so that the refusal is quick. */
export function checkDocumentCount(sources: SourceText[]): void {
  let documents = 0
  for (const { text } of sources) {
    const parts = splitDocuments(text)
    while (!parts.next().done) if (++documents > limits.objects) throw tooManyObjects()
  }
}

export function checkObjectCount(manifests: Manifest[]): void {
  if (manifests.length > limits.objects) throw tooManyObjects()
}

/** The origin of a part of a document. */
export function innerOrigin(origin: Origin, path: FieldPath): Origin {
  return {
    file: origin.file,
    get line(): number | undefined {
      return origin.lineOf?.(path)
    },
    lineOf: (inner) => origin.lineOf?.([...path, ...inner])
  }
}

function toManifests(value: unknown, origin: Origin, inherited: Fields = {}): Manifest[] {
  const refuse = (message: string, path?: FieldPath): never => {
    throw errorAt(origin, message, path)
  }
  if (!isFields(value)) {
    return refuse('This is not a Kubernetes object. Write one mapping with apiVersion, kind and metadata per document.')
  }
  const object = { ...inherited, ...value }
  const kind = textAt(object, 'kind')
  if (kind?.endsWith('List') && 'items' in object && (Array.isArray(object.items) || object.items === null)) {
    const items = listAt(object, 'items')
    const itemType = kind === 'List' ? {} : { apiVersion: object.apiVersion, kind: kind.slice(0, -'List'.length) }
    return items.flatMap((item, index) => toManifests(item, innerOrigin(origin, ['items', index]), itemType))
  }
  const oddKey = Object.keys({ ...object, ...(isFields(object.metadata) && object.metadata) }).find((key) =>
    /[^ -~]/.test(key)
  )
  if (oddKey) refuse('This key holds a no-break space or another invisible character. Type it again.', [oddKey])
  for (const field of ['apiVersion', 'kind']) {
    if (!textAt(object, field)) refuse(`This object has no ${field}. Add it, and check the indentation.`, [field])
  }
  if (kind === 'Kustomization' && textAt(object, 'apiVersion')?.startsWith('kustomize.config.k8s.io/')) {
    refuse('This is a kustomization. Name its folder in manifests, and call the file kustomization.yaml.')
  }
  const name = valueAt(object, 'metadata', 'name') ?? valueAt(object, 'metadata', 'generateName')
  if (name === undefined || name === '') refuse(`This ${kind} has no metadata.name. Add it.`, ['metadata'])
  if (typeof name !== 'string') refuse('metadata.name must be text. Put it in quotes.', ['metadata', 'name'])
  return [{ object: object as KubeObject, origin }]
}

function checkEncoding({ value, origin, source }: YamlDocument): void {
  if (!source.includes('\ufffd')) return
  mapStrings(value, (text, path) => {
    if (!text.includes('\ufffd')) return text
    throw errorAt(origin, 'This value is not valid UTF-8. Save the file as UTF-8.', path)
  })
}

function originIn(source: SourceText, document: YamlDocument): Origin {
  return ['kustomized', 'chart', 'stored'].includes(source.kind) ? { file: source.file } : document.origin
}

export function isPlainlyNoManifest(documents: YamlDocument[]): boolean {
  const mentionsType = /^[\s{-]*["']?(apiVersion|kind)["']?\s*:/im
  return documents.every(
    ({ value, source }) =>
      !Object.keys(isFields(value) ? value : {}).some((key) => /^\s*(apiVersion|kind)\b/i.test(key)) &&
      (isFields(value) || !mentionsType.test(source))
  )
}

/** sops reformats its output, so the lines of a decrypted document are looked up in the saved one. */
export function* documentsOf({ text, file, encrypted }: SourceText, reading: Reading): Generator<YamlDocument> {
  let index = 0
  for (const document of readDocuments(text, file, reading))
    yield { ...document, origin: encrypted?.[index++]?.origin ?? document.origin }
}

/** Undefined for a file that was found in a folder and is something else, such as a values file. */
export function readManifests(source: SourceText, reading: Reading): Manifest[] | undefined {
  const documents: YamlDocument[] = []
  if (reading.objects > limits.objects) throw tooManyObjects()
  for (const document of documentsOf(source, reading)) {
    documents.push(document)
    reading.objects += listAt(document.value, 'items').length || 1
    if (reading.objects > limits.objects) throw tooManyObjects()
  }
  if (source.kind === 'found' && documents.length > 0 && isPlainlyNoManifest(documents)) return undefined
  const problems: Problem[] = []
  const manifests = documents.flatMap(
    (document) =>
      collect(problems, () => {
        if (isOwnText(source)) checkEncoding(document)
        return toManifests(document.value, originIn(source, document))
      }) ?? []
  )
  refuseIfAny(problems)
  return manifests
}
