import { Tally } from '../../src/checks/rules/tally.ts'

test.each([
  ['++', 3, 'open'],
  ['+++', 3, 'passing'],
  ['+++-', 3, 'open'],
  ['--+', 3, 'open'],
  ['---', 3, 'failed 3 times in a row'],
  ['+-+-+-', 3, 'failed 3 of 6 attempts'],
  ['+++++-+++++-+++++-+++', 3, 'passing'],
  ['+++----+++', 5, 'passing'],
  ['+++-', 1, 'failed']
])('the attempts %s, with failures: %i, are %s', (attempts, failures, expected) => {
  const tally = new Tally(failures)
  const reasons = [...attempts].map((one) => (tally.add(one === '+'), tally.whyFailed))
  expect(reasons.find(Boolean) ?? (tally.isPassing ? 'passing' : 'open')).toBe(expected)
})
