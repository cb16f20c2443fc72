import { documentsOf, type SourceText } from '../../manifest/documents.ts'
import { leavesOf, secretsIn } from '../../manifest/encrypted.ts'
import { namedValuesIn } from '../../manifest/inline.ts'
import { valuesInPatches } from '../../manifest/patches/patch-values.ts'
import { newReading } from '../../manifest/yaml.ts'
import type { ReleaseId } from '../../model/identity.ts'
import { toBase64 } from '../../model/json.ts'
import { collect } from '../../model/problem.ts'
import type { Environment } from '../../model/text-file.ts'
import { decrypted } from '../../sources/sops.ts'

/** One at a time, so that a missing key is one error, and a key service asks for its passphrase once. */
export async function decryptAll(sources: SourceText[], env: Environment, signal: AbortSignal): Promise<SourceText[]> {
  const results: SourceText[] = []
  for (const source of sources) results.push(await decrypted(source, env, signal))
  return results
}

/** What is wrong with a file is reported when it is read for its objects. */
const valuesOf = (source: SourceText): unknown[] =>
  collect([], () => [...documentsOf(source, newReading())].flatMap((one) => [one.value, ...valuesInPatches(one)])) ?? []

/** The values of encrypted files and of secret documents that count as secrets, among all the texts of a run. */
export function decryptedSecrets(sources: SourceText[], { name, namespace }: ReleaseId): string[] {
  const secret = sources.filter(({ encrypted, secretName }) => encrypted ?? secretName)
  if (secret.length === 0) return []
  const inTheOpen = sources.flatMap((source) =>
    source.secretName ? [] : (source.encrypted?.map(({ value }) => value) ?? valuesOf(source))
  )
  const open = [name, namespace, ...leavesOf(inTheOpen).map(({ text }) => text)]
  return secretsIn(secret.flatMap(valuesOf), open)
}

/** Those of `secrets` that came in secret documents, by name, so that a rollback can keep them as it keeps the others. */
export function documentSecrets(sources: SourceText[], secrets: string[]): Map<string, string> {
  const named = sources.flatMap((source) =>
    source.secretName ? valuesOf(source).flatMap((value) => namedValuesIn(source.secretName ?? '', value)) : []
  )
  return new Map(named.filter(([, value]) => secrets.includes(value) || secrets.includes(toBase64(value))))
}
