import { documentsOf, type SourceText } from '../../manifest/documents.ts'
import { leavesOf, secretsIn } from '../../manifest/encrypted.ts'
import { newReading } from '../../manifest/yaml.ts'
import { writtenForms } from '../../secrets/decrypted.ts'
import { collect } from '../../model/problem.ts'
import type { Session } from '../../session/session.ts'
import { decrypted } from '../../sources/sops.ts'

/** One at a time, so that a missing key is one error, and a key service asks for its passphrase once. */
export async function decryptAll({ env, cluster }: Session, sources: SourceText[]): Promise<SourceText[]> {
  const results: SourceText[] = []
  for (const source of sources) results.push(await decrypted(source, env, cluster.signal))
  return results
}

/** Makes secrets of the decrypted values among all the files of a run, and returns them. */
export function hideDecrypted(session: Session, sources: SourceText[]): string[] {
  const encrypted = sources.filter((source) => source.encrypted)
  if (encrypted.length === 0) return []
  // What is wrong with a file is reported when it is read for its objects.
  const valuesOf = (source: SourceText): unknown[] =>
    collect([], () => [...documentsOf(source, newReading())].map(({ value }) => value)) ?? []
  const inTheOpen = sources.flatMap((source) => source.encrypted?.map(({ value }) => value) ?? valuesOf(source))
  const { name, namespace } = session.release
  const open = [name, namespace, ...leavesOf(inTheOpen).map(({ text }) => text)]
  const secrets = secretsIn(encrypted.flatMap(valuesOf), open)
  for (const secret of [...secrets.flatMap(writtenForms), session.env.SOPS_AGE_KEY ?? '']) session.hideSecret(secret)
  return secrets
}
