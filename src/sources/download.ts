import { createHash } from 'node:crypto'
import pRetry from 'p-retry'
import type { SourceText } from '../manifest/documents.ts'
import { messageOf, UserError } from '../model/problem.ts'
import { decodeText, type Environment } from '../model/text-file.ts'
import { exchange, isCertificateError } from '../system/http.ts'
import { proxyAgent } from '../system/proxy-agent.ts'
import { isLoopback, proxyFor } from '../system/proxy.ts'
import { Budget } from './budget.ts'

export type SourceAccess = { budget: Budget; env: Environment; signal: AbortSignal }

export const isUrl = (item: string): boolean => /^[a-z][a-z0-9+.-]+:\/\//i.test(item)

export class NotFound extends UserError {}

/** Without the login and the query, where signed addresses keep their secret. */
const shown = (url: URL): string => `${url.protocol}//${url.host}${url.pathname}`

async function fetchBytes(url: URL, env: Environment, signal: AbortSignal, hops = 0): Promise<Buffer> {
  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLoopback(url))) {
    throw new UserError(`${shown(url)} is not https, so anyone on the way could change it. Use an https address.`)
  }
  const proxy = proxyFor(url, env)
  const agent = proxy ? await proxyAgent(proxy) : undefined
  const options = { agent, signal, silenceMs: 30_000, headers: { 'user-agent': 'kube-release' } }
  const { status, headers, body } = await exchange(url, options)
  try {
    if (status >= 300 && status < 400 && headers.location && hops < 10) {
      return await fetchBytes(new URL(headers.location, url), env, signal, hops + 1)
    }
    if (status >= 500 || status === 429 || status === 408) throw new Error(`the server answered ${status}`)
    if (status !== 200) {
      const message = `${shown(url)} answered ${status}. Check the address; no token is sent with it.`
      throw status === 404 ? new NotFound(message) : new UserError(message)
    }
    new Budget().spend(Number(headers['content-length'] ?? 0), shown(url))
    const budget = new Budget()
    const chunks: Buffer[] = []
    for await (const chunk of body as AsyncIterable<Buffer>) {
      budget.spend(chunk.length, shown(url))
      chunks.push(chunk)
    }
    return Buffer.concat(chunks)
  } finally {
    body.destroy()
  }
}

export async function download(address: string, { budget, env, signal }: SourceAccess): Promise<SourceText> {
  const url = URL.parse(address)
  if (!url) throw new UserError('An item starts like a URL but is not one. Check it for spaces.')
  const file = shown(url)
  const expected = /^#sha256=([\da-f]{64})$/i.exec(url.hash)?.[1]?.toLowerCase()
  if (url.hash && !expected) throw new UserError(`${file}: write its checksum as #sha256= and 64 hexadecimal digits.`)

  const bytes = await pRetry(() => fetchBytes(url, env, signal), {
    retries: 5,
    minTimeout: 250,
    signal,
    shouldRetry: ({ error }) => !(error instanceof UserError) && !isCertificateError(error)
  }).catch((error: unknown) => {
    signal.throwIfAborted()
    throw error instanceof UserError ? error : new UserError(`Cannot download ${file}: ${messageOf(error)}.`)
  })
  budget.spend(bytes.length, file)
  const actual = createHash('sha256').update(bytes).digest('hex')
  if (expected && actual !== expected) {
    throw new UserError(
      `${file} has the checksum sha256=${actual}, not the expected ${expected}. Review what changed before you update it.`
    )
  }
  const text = decodeText(bytes)
  if (/^\s*<(!doctype|html)/i.test(text)) throw new UserError(`${file} is a web page. Use the address of the raw file.`)
  return { file, text, kind: 'download' }
}
