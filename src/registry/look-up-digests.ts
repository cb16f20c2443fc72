import pLimit, { type LimitFunction } from 'p-limit'
import { remembered } from '../model/collections.ts'
import type { KubeObject } from '../model/object.ts'
import { messageOf } from '../model/problem.ts'
import type { RegistryAccess } from './access.ts'
import { RegistryClient } from './client.ts'
import { withDeadline } from './deadline.ts'
import { dockerLogins } from './docker-logins.ts'
import { findManifest } from './find-manifest.ts'
import { Keyring } from './keyring.ts'
import { addressOf, type TagAddress } from './rules/address.ts'
import { secretsOf, type FoundLogins, type Login } from './rules/login.ts'
import { pullSecretLogins } from './rules/pull-secrets.ts'
import { explainDenials, LookUpFailure, reasons, type Unknown } from './rules/why-unknown.ts'

export interface DigestQuestion {
  /** As in a pod spec: the tag is optional, and there is no digest. */
  image: string
  /** Secrets of type dockerconfigjson or dockercfg, with base64 `data`. They may be malformed. */
  pullSecrets: KubeObject[]
}

export type DigestAnswer =
  | {
      digest: string
      /** The digests that an index lists, fetched when first called. Empty for a plain manifest, or on any failure. */
      members: () => Promise<string[]>
    }
  | Unknown

/** What the questions to one host share. */
interface Registry {
  client: RegistryClient
  inTurn: LimitFunction
  dockerLogins?: Promise<FoundLogins>
}

/** For each host apart, so that a silent one holds up no other. */
const questionsAtOnce = 16

/** It may be called long after the look-up, so it has its own deadline and gets its own token. */
function fetchMembers(
  { host, path }: TagAddress,
  digest: string,
  login: Login,
  access: RegistryAccess
): Promise<string[]> {
  return withDeadline(access, async (limited) => {
    const found = await findManifest(new RegistryClient(host, limited), { path, reference: digest, logins: [login] })
    return ('manifest' in found && found.manifest.members) || []
  }).catch(() => [])
}

async function answer(
  address: TagAddress,
  ofPod: FoundLogins,
  registry: Registry,
  access: RegistryAccess
): Promise<DigestAnswer> {
  const { client } = registry
  const ofDocker = (): Promise<FoundLogins> => (registry.dockerLogins ??= dockerLogins(client.host, client.access))
  const logins = new Keyring(ofPod, ofDocker, client.access)
  try {
    const found = await findManifest(client, { path: address.path, reference: address.tag, logins })
    if ('denials' in found) return explainDenials(address, found.denials, logins.troubles)
    const { digest, members: known } = found.manifest
    let members = known && Promise.resolve(known)
    return { digest, members: () => (members ??= fetchMembers(address, digest, found.login, access)) }
  } catch (error) {
    const why = error instanceof LookUpFailure ? error.message : reasons.unreachable(address.host, messageOf(error))
    return { whyUnknown: logins.troubles.length > 0 ? `${why} (also, ${logins.troubles.join(', ')})` : why }
  }
}

/** Which digest each tag has now, in the order of the questions. Rejects only when the signal aborts. */
export function lookUpDigests(questions: DigestQuestion[], access: RegistryAccess): Promise<DigestAnswer[]> {
  return withDeadline(access, (limited) => {
    const registries = new Map<string, Registry>()
    const answers = new Map<string, Promise<DigestAnswer>>()
    const ask = async ({ image, pullSecrets }: DigestQuestion): Promise<DigestAnswer> => {
      const address = addressOf(image)
      if (!address) return { whyUnknown: reasons.invalid(image) }
      const ofPod = pullSecretLogins(pullSecrets, address)
      for (const secret of ofPod.logins.flatMap(secretsOf)) access.hideSecret(secret)
      const registry = remembered(registries, address.host, () => ({
        client: new RegistryClient(address.host, limited),
        inTurn: pLimit(questionsAtOnce)
      }))
      return remembered(answers, JSON.stringify([address, ofPod]), () =>
        registry.inTurn(() => answer(address, ofPod, registry, access))
      )
    }
    return Promise.all(questions.map(ask))
  })
}
