import { ApiError } from '../kube/api-error.ts'
import { textAt } from '../model/field-path.ts'
import { jsonIn } from '../model/json.ts'
import { MiB } from '../model/limits.ts'
import { messageOf } from '../model/problem.ts'
import { codeOf, type Answer } from '../system/http.ts'

const longestAnswer = MiB

/** An answer, read up to `longestAnswer`. */
export interface Reply {
  status: number
  text: string
  isCut: boolean
}

export async function readReply({ status, body }: Answer): Promise<Reply> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of body as AsyncIterable<Buffer>) {
    chunks.push(chunk)
    size += chunk.length
    if (size > longestAnswer) break
  }
  return { status, text: Buffer.concat(chunks).subarray(0, longestAnswer).toString(), isCut: size > longestAnswer }
}

/** The API server's own refusal, which must not pass for the pod's answer where a check expects that status. */
export function refusalIn({ status, text }: Reply): ApiError | undefined {
  // Its priority and fairness answers in plain text.
  if (status === 429 && text.trim() === 'Too many requests, please try again later.') return new ApiError(status, text)
  const body = status >= 400 ? jsonIn(text) : undefined
  return textAt(body, 'kind') === 'Status' && textAt(body, 'status') === 'Failure'
    ? new ApiError(status, body)
    : undefined
}

/** The request went out, and what it was for gave no answer. The message continues a sentence about the request. */
export class NoAnswer extends Error {
  readonly isTimeout: boolean

  constructor(message: string, isTimeout = false) {
    super(message)
    this.isTimeout = isTimeout
  }
}

export const noAnswer = (error: unknown): NoAnswer =>
  new NoAnswer(`got no answer: ${messageOf(error) || codeOf(error)}`)

export const isRefused = (error: unknown): boolean =>
  error instanceof NoAnswer && /connection refused/.test(error.message)
