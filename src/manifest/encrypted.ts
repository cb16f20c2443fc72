import { formatPath, textAt, type FieldPath } from '../model/field-path.ts'
import { kindAndName } from '../model/identity.ts'
import { fromBase64 } from '../model/json.ts'
import { isKind, isWorkload, Kind } from '../model/kinds.ts'
import { annotationOf, isFields, withMetadata } from '../model/object.ts'
import { prefix } from '../model/ownership.ts'
import { problemAt, type Problem } from '../model/problem.ts'
import type { Manifest } from '../model/resource.ts'
import { decryptedAnnotation } from '../secrets/decrypted.ts'
import { SecretSearch } from '../secrets/secret-search.ts'
import { newReading, readYaml, type YamlDocument } from './yaml.ts'

// What is known about SOPS files without running sops.

/** The documents of a file that SOPS has encrypted; none for any other text. */
export function encryptedDocuments(text: string, file: string): YamlDocument[] {
  if (!text.includes('ENC[AES256_GCM,')) return []
  const documents = readYaml(text, file, newReading())
  // A SopsSecret goes to the cluster encrypted, for its operator to decrypt.
  const isForUs = ({ value }: YamlDocument): boolean =>
    textAt(value, 'sops', 'mac') !== undefined && textAt(value, 'kind') !== 'SopsSecret'
  return documents.some(isForUs) ? documents : []
}

interface Leaf {
  path: FieldPath
  text: string
}

export function leavesOf(value: unknown, path: FieldPath = []): Leaf[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => leavesOf(item, [...path, index]))
  if (isFields(value)) return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key]))
  const isText = typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint'
  return isText ? [{ path, text: String(value) }] : []
}

/** Every report and output names the objects, so these cannot be secrets. */
const isIdentity = ({ path }: Leaf): boolean =>
  /^(items\[\d+\]\.)?(apiVersion|kind|type|metadata\.(name|generateName|namespace))$/.test(formatPath(path))

/** A file that is encrypted whole is full of these. Stars in their place would spoil addresses and hide nothing. */
const commonWords =
  /^(true|false|null|none|https?|default|latest|enabled|disabled|Always|Never|IfNotPresent|OnFailure|ClusterIP|NodePort|LoadBalancer|Prefix|ReadWriteOnce)$/i

/** The values to hide: all that were decrypted, but for those that `open` or an object's name gives away anyway. */
export function secretsIn(decrypted: unknown[], open: string[]): string[] {
  const names = decrypted.flatMap((value) => (textAt(value, 'apiVersion') ? leavesOf(value).filter(isIdentity) : []))
  const known = new Set([...open, ...names.map(({ text }) => text)])
  const values = new Set(decrypted.flatMap((value) => leavesOf(value)).map(({ text }) => text))
  const secrets = [...values].filter((text) => text.length >= 4 && !known.has(text) && !commonWords.test(text))
  // Helm reads every number of a values file as a float, and prints a long one as 4.8151623e+07.
  const asFloats = secrets
    .filter((text) => /^[1-9]\d{6,}$/.test(text))
    .map((text) =>
      Number(text)
        .toExponential()
        .replace(/e\+(?=\d$)/, 'e+0')
    )
  return [...secrets, ...asFloats]
}

const ciphertexts: [tool: string, mark: RegExp][] = [
  ['SOPS', /ENC\[AES256_GCM,data:[^,]*,iv:/],
  ['git-crypt', /^\0GITCRYPT\0/],
  ['Ansible Vault', /^\$ANSIBLE_VAULT;\d/]
]

/** A generator or a template reads a file as it lies in the repository, and the app would get that as its password. */
export function leftEncrypted({ object, origin }: Manifest): Problem[] {
  const isForOperator = object.kind === 'SopsSecret' || annotationOf(object, `${prefix}keep-encrypted`) === 'true'
  if (isForOperator) return []
  const isEncoded = ([section]: FieldPath): boolean => section === (isKind(object, Kind.secret) ? 'data' : 'binaryData')
  const isData = isKind(object, Kind.secret, Kind.configMap)
  // A CRD's description may well quote one.
  const leaves = isData || isWorkload(object) ? leavesOf(object) : []
  for (const { path, text } of leaves) {
    const plain = isEncoded(path) ? fromBase64(text) : text
    const tool = ciphertexts.find(([, mark]) => mark.test(plain))?.[0]
    if (!tool) continue
    const advice =
      tool === 'SOPS'
        ? 'Encrypt a whole Secret and list that file in manifests, or decrypt the file in an earlier step.'
        : 'Decrypt the file in an earlier step.'
    const message = `${kindAndName(object)} holds a value in ${formatPath(path)} that is still encrypted with ${tool}, and would be deployed as it is. ${advice} If the app decrypts it itself, annotate the object with ${prefix}keep-encrypted: "true".`
    return [problemAt(origin, message, path)]
  }
  return []
}

/** A Secret's data is hidden by every run. Any other field that holds a secret has to say so. */
export function markDecrypted(manifests: Manifest[], secrets: string[]): Manifest[] {
  if (secrets.length === 0) return manifests
  const search = new SecretSearch(secrets)
  return manifests.map((manifest) => {
    const { object } = manifest
    const paths = leavesOf(isKind(object, Kind.secret) ? { metadata: object.metadata } : object)
      .filter((leaf) => !isIdentity(leaf) && search.find(leaf.text).length > 0)
      .map(({ path }) => formatPath(path))
    if (paths.length === 0) return manifest
    return { ...manifest, object: withMetadata(object, { annotations: { [decryptedAnnotation]: paths.join('\n') } }) }
  })
}
