import { privateHeadersOf } from '../model/check.ts'
import { toJson } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import type { HeldSecrets, Revision } from '../model/revision.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import { SecretSearch } from './secret-search.ts'

/** A secret that the release does not hold is not stored. */
export function heldSecrets(
  given: Map<string, string>,
  { decrypted, inDocuments }: { decrypted: string[]; inDocuments: Map<string, string> },
  { resources, dormant, checks, values }: Pick<DesiredRelease, 'resources' | 'dormant' | 'checks' | 'values'>
): HeldSecrets | undefined {
  const candidates = [...given].filter(([, value]) => value !== '')
  const holders = [...resources, ...dormant].flatMap(({ object }) => (isKind(object, Kind.secret) ? object : []))
  const text = candidates.length > 0 ? toJson([holders, checks, values]) : ''
  const found = new SecretSearch(given.values()).secretsIn(text)
  // A secret document of values also holds tags and hosts, which a rollback must restore.
  const inSecrets = new SecretSearch(inDocuments.values()).secretsIn(
    inDocuments.size > 0 ? toJson([holders, checks]) : ''
  )
  const named = [
    ...candidates.filter(([, value]) => found.has(value) || text.includes(value)),
    ...[...inDocuments].filter(([, value]) => inSecrets.has(value))
  ]
  return named.length + decrypted.length > 0
    ? { named: Object.fromEntries(named), unnamed: decrypted.toSorted() }
    : undefined
}

export function secretsOf({ data }: Revision): HeldSecrets | undefined {
  const paused = data?.paused?.inputs?.secrets
  return data?.secrets ?? (paused && { named: {}, unnamed: paused })
}

/** All that must not be shown of a stored revision, besides the data of its Secrets. */
export function valuesToHide(revision: Revision): string[] {
  const { named = {}, unnamed = [] } = secretsOf(revision) ?? {}
  return [...Object.values(named), ...unnamed, ...(revision.data?.checks ?? []).flatMap(privateHeadersOf)]
}
