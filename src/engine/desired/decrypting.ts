import { documentsOf, type SourceText } from '../../manifest/documents.ts'
import { leavesOf, secretsIn } from '../../manifest/encrypted.ts'
import { newReading } from '../../manifest/yaml.ts'
import type { ReleaseId } from '../../model/identity.ts'
import { collect } from '../../model/problem.ts'
import type { Environment } from '../../model/text-file.ts'
import { decrypted } from '../../sources/sops.ts'

/** One at a time, so that a missing key is one error, and a key service asks for its passphrase once. */
export async function decryptAll(sources: SourceText[], env: Environment, signal: AbortSignal): Promise<SourceText[]> {
  const results: SourceText[] = []
  for (const source of sources) results.push(await decrypted(source, env, signal))
  return results
}

/** The decrypted values that count as secrets, among all the files of a run. */
export function decryptedSecrets(sources: SourceText[], { name, namespace }: ReleaseId): string[] {
  const encrypted = sources.filter((source) => source.encrypted)
  if (encrypted.length === 0) return []
  // What is wrong with a file is reported when it is read for its objects.
  const valuesOf = (source: SourceText): unknown[] =>
    collect([], () => [...documentsOf(source, newReading())].map(({ value }) => value)) ?? []
  const inTheOpen = sources.flatMap((source) => source.encrypted?.map(({ value }) => value) ?? valuesOf(source))
  const open = [name, namespace, ...leavesOf(inTheOpen).map(({ text }) => text)]
  return secretsIn(encrypted.flatMap(valuesOf), open)
}
