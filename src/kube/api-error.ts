import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { jsonIn } from '../model/json.ts'
import { UserError } from '../model/problem.ts'
import { shorten } from '../model/wording.ts'
import { readText, type Answer } from '../system/http.ts'

export interface ErrorCause {
  reason: string
  message: string
  field: string
}

const longestRetryAfterMs = 60_000

/** An error response from the API server. */
export class ApiError extends Error {
  readonly status: number
  readonly reason: string
  readonly causes: ErrorCause[]
  readonly retryAfterMs?: number

  /** `answer` is a Status object, or the text that a proxy or gateway sent instead. */
  constructor(status: number, answer: unknown, retryAfter?: string) {
    const text = typeof answer === 'string' ? shorten(answer.trim(), 200) : ''
    super(textAt(answer, 'message') ?? `The server answered ${status}${text && `: ${text}`}`)
    this.status = status
    this.reason = textAt(answer, 'reason') ?? ''
    this.causes = listAt(answer, 'details', 'causes').map((cause) => ({
      reason: textAt(cause, 'reason') ?? '',
      message: textAt(cause, 'message') ?? '',
      field: textAt(cause, 'field') ?? ''
    }))
    // An error inside a watch has no headers.
    const seconds = Number(retryAfter ?? valueAt(answer, 'details', 'retryAfterSeconds'))
    const asked = Number.isNaN(seconds) ? Date.parse(retryAfter ?? '') - Date.now() : seconds * 1000
    this.retryAfterMs = asked > 0 ? Math.min(asked, longestRetryAfterMs) : undefined
  }
}

export async function refusalOf(answer: Answer): Promise<ApiError> {
  const { status, headers } = answer
  const text = await readText(answer)
  const content = jsonIn(text) ?? text
  // The API server forbids with a Status. Any other 403 has nothing to do with Roles.
  if (status !== 403 || textAt(content, 'kind') === 'Status')
    return new ApiError(status, content, headers['retry-after'])
  const said = shorten(text.replace(/\s+/g, ' ').trim(), 200)
  return new ApiError(status, {
    message: `A proxy or gateway in front of the cluster answered 403${said && `: ${said}`}`
  })
}

export function hasStatus(error: unknown, ...statuses: number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status)
}

/** By the server or by a rule of ours, as opposed to a lost connection or a bug. */
export const isRefusal = (error: unknown): error is ApiError | UserError =>
  error instanceof ApiError || error instanceof UserError

/** For `.catch`: these statuses give undefined. */
export function ignoring(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (hasStatus(error, ...statuses)) return undefined
    throw error
  }
}

/** A mistake in an apply's body comes back as a 500, which no retry fixes. */
export function isBadBody(error: unknown): boolean {
  return (
    hasStatus(error, 500) && /failed to create typed|failed to convert new object|error decoding/.test(error.message)
  )
}

export function isWebhookDown(error: unknown): boolean {
  return hasStatus(error, 500) && /failed calling webhook|conversion webhook for .* failed/.test(error.message)
}

/** A Role that lacks a verb, as opposed to an admission rule, which also answers 403. */
export function isDenied(error: unknown): boolean {
  return hasStatus(error, 403) && / cannot \w+ (resource|path) /.test(error.message)
}

/** How many Secrets would have to go for a ResourceQuota to allow this write. 0 for any other error. */
export function secretsOverQuota(error: unknown): number {
  const counts = /exceeded quota: .*requested: \S*secrets=(\d+).*used: \S*secrets=(\d+).*limited: \S*secrets=(\d+)/
  const [, requested = 0, used = 0, limit = 0] =
    (hasStatus(error, 403) && counts.exec(error.message)?.map(Number)) || []
  return requested + used - limit
}
