import { textAt } from '../model/field-path.ts'
import { jsonIn } from '../model/json.ts'
import type { RegistryClient, Reply } from './client.ts'
import type { BearerChallenge, Challenge } from './rules/challenge.ts'
import { basicAuthorization, withBase64, type Login } from './rules/login.ts'
import { LookUpFailure, reasons } from './rules/why-unknown.ts'

/** The header to send, or the status that stands for why there is none. */
export type Authorization = { header: string } | { status: number }

async function askTokenServer(client: RegistryClient, challenge: BearerChallenge, login: Login): Promise<Reply> {
  const { realm, service, scope = '' } = challenge
  const url = URL.parse(realm)
  if (!url) throw new LookUpFailure(reasons.nonsense(client.host, 'a token server that is no URL'))
  const authorization = basicAuthorization(login)
  if (login.identityToken) {
    const grant = { grant_type: 'refresh_token', refresh_token: login.identityToken, client_id: 'kube-release' }
    const form = new URLSearchParams({ ...grant, ...(service && { service }), scope })
    const reply = await client.send(url, { method: 'POST', form })
    // Not every token server knows OAuth.
    if (!authorization || ![404, 405].includes(reply.status)) return reply
  }
  if (service) url.searchParams.set('service', service)
  for (const one of scope.split(' ').filter(Boolean)) url.searchParams.append('scope', one)
  return client.send(url, { method: 'GET', authorization })
}

/** Answers a challenge with one login, which may be the anonymous one. */
export async function authorize(client: RegistryClient, challenge: Challenge, login: Login): Promise<Authorization> {
  if (login.registryToken) return { header: `Bearer ${login.registryToken}` }
  if (challenge.scheme === 'basic') {
    const header = basicAuthorization(login)
    return header ? { header } : { status: 401 }
  }
  const { status, body, url } = await askTokenServer(client, challenge, login)
  // OAuth refuses with 400, and a token server's 404 says nothing about the tag.
  if (status >= 400 && status < 500) return { status: status === 429 ? 429 : 401 }
  if (status !== 200) throw new LookUpFailure(reasons.status(client.nameOf(url), status))
  const answer = jsonIn(body.toString())
  const token = textAt(answer, 'token') || textAt(answer, 'access_token')
  if (!token) throw new LookUpFailure(reasons.nonsense(client.nameOf(url), 'no token'))
  for (const secret of withBase64(token)) client.access.hideSecret(secret)
  return { header: `Bearer ${token}` }
}
