import { ApiError } from '../../src/kube/api-error.ts'
import { parseWarnings, WarningFilter } from '../../src/kube/warnings.ts'

test.each([
  [undefined, []],
  ['299 - "a, b", 299 - "say \\"no\\" \\\\ twice"', ['a, b', 'say "no" \\ twice']],
  ['110 cache "stale", 299 - "old" "Sat, 25 Aug 2012 23:34:45 GMT"', ['old']],
  [Buffer.from('299 - "größe"').toString('latin1'), ['größe']]
])('the Warning header %s', (header, texts) => {
  expect(parseWarnings(header)).toEqual(texts)
})

test('a thousand different warnings are cut short, and the last says so', () => {
  const [filter, told] = [new WarningFilter(), []]
  for (let index = 0; index < 1000; index++) filter.pass(`text ${index}`, 'Pod/a', (text) => told.push(text))
  expect([told.length, told.at(-1)]).toEqual([21, 'The API server gave more warnings than are shown here.'])
})

test.each([
  ['2', {}, 2000],
  ['86400', {}, 60_000],
  ['Fri, 01 Jan 2100 00:00:00 GMT', {}, 60_000],
  ['Sat, 01 Jan 2000 00:00:00 GMT', {}, undefined],
  ['soon', {}, undefined],
  [undefined, { details: { retryAfterSeconds: 3 } }, 3000]
])('Retry-After %s with %j', (header, status, ms) => {
  expect(new ApiError(429, status, header).retryAfterMs).toBe(ms)
})
