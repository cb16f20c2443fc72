import { delayFor } from '../../src/github/api.ts'

test.each([
  [403, 'You have exceeded a secondary rate limit', {}, 60_000],
  [429, 'Too many requests', {}, 60_000],
  [403, 'You have exceeded a secondary rate limit', { 'retry-after': '90' }, 90_000],
  [403, 'API rate limit exceeded', { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1' }, 0],
  [502, 'Bad gateway', {}, 0],
  [403, 'Resource not accessible by integration', {}, undefined],
  [422, 'Validation failed', {}, undefined]
])('after %i "%s" with %j, the wait is %s', (status, message, headers, delay) => {
  expect(delayFor(Object.assign(new Error(message), { status, response: { headers } }))).toBe(delay)
})
