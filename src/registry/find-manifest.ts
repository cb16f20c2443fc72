import { authorize } from './authorize.ts'
import type { RegistryClient, Reply, Request } from './client.ts'
import { challengeIn, type Challenge } from './rules/challenge.ts'
import { anonymous, secretsOf, type Login } from './rules/login.ts'
import { acceptedTypes, announcedManifest, manifestIn, type Manifest } from './rules/manifest.ts'
import { dependsOnLogin, LookUpFailure, reasons, type Denial } from './rules/why-unknown.ts'

export interface Search {
  path: string
  /** A tag, or a digest, whose content is then fetched and checked. */
  reference: string
  logins: AsyncIterable<Login> | Login[]
}

export type Finding = { manifest: Manifest; login: Login } | { denials: Denial[] }

type Send = (request: Request) => Promise<Reply>

/** One attempt, as one user. Without a manifest, the reply is a denial. */
async function readManifest(
  client: RegistryClient,
  reference: string,
  send: Send
): Promise<Reply & { manifest?: Manifest }> {
  const isDigest = reference.includes(':')
  // Docker Hub counts a GET against its rate limit, but not a HEAD.
  if (!isDigest) {
    const head = await send({ method: 'HEAD', accept: acceptedTypes })
    if (dependsOnLogin(head.status)) return head
    const manifest = announcedManifest(head.headers['docker-content-digest'], head.headers['content-type'])
    if (head.status === 200 && manifest) return { ...head, manifest }
  }
  const reply = await send({ method: 'GET', accept: acceptedTypes })
  if (dependsOnLogin(reply.status)) return reply
  if (reply.status !== 200) throw new LookUpFailure(reasons.status(client.nameOf(reply.url), reply.status))
  const manifest = manifestIn(reply.body, isDigest ? reference : reply.headers['docker-content-digest'])
  if (manifest) return { ...reply, manifest }
  throw new LookUpFailure(reasons.nonsense(client.nameOf(reply.url), 'what is no manifest, or not that of its digest'))
}

/** A registry that hides private images from strangers says only at its root how to log in. */
async function challengeAtRoot(client: RegistryClient): Promise<Challenge | undefined> {
  const root = await client.sendToApi('', { method: 'GET' }).catch(() => undefined)
  const challenge = root?.isForeign === false ? challengeIn(root.headers['www-authenticate']) : undefined
  // The root knows of no repository, so any scope that it names is only an example.
  return challenge?.scheme === 'bearer' ? { ...challenge, scope: undefined } : challenge
}

/** Asks as a stranger, and then, if the registry says how, with one login after another. */
export async function findManifest(client: RegistryClient, { path, reference, logins }: Search): Promise<Finding> {
  const toRegistry: Send = (request) => client.sendToApi(`${path}/manifests/${reference}`, request)
  const first = await readManifest(client, reference, toRegistry)
  if (first.manifest) return { manifest: first.manifest, login: anonymous }
  const named = challengeIn(first.headers['www-authenticate'])
  const challenge = named ?? (first.status === 429 ? undefined : await challengeAtRoot(client))
  const asStranger: Denial = { login: anonymous, status: first.status }
  if (!challenge) return { denials: [asStranger] }
  if (challenge.scheme === 'bearer') challenge.scope ||= `repository:${path}:pull`

  // Where a redirect leads to another registry, neither it nor its token server gets a login of this one.
  const isForeign = named !== undefined && first.isForeign
  const send: Send = isForeign ? (request) => client.send(first.url, request) : toRegistry
  const denials = [asStranger]
  const tried = new Set<string>()
  for await (const login of isForeign ? [anonymous] : logins) {
    // A registry may lock an account that fails too often.
    const proof = secretsOf(login).join()
    if (tried.has(proof)) continue
    tried.add(proof)
    const granted = await authorize(client, challenge, login)
    const { status, manifest } =
      'header' in granted
        ? await readManifest(client, reference, (request) => send({ ...request, authorization: granted.header }))
        : { ...granted, manifest: undefined }
    if (manifest) return { manifest, login }
    denials.push({ login, status })
  }
  return { denials }
}
