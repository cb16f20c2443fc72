import { readSettings } from '../../src/inputs/read-settings.ts'
import { stepsOf } from '../../src/model/rollout.ts'

test.each([
  ['canary', '10% 1s\n\nhalf 1m', /line 3, "half 1m", is not a step\. Write PERCENT% \[DURATION\]/],
  ['canary', '50%\n10%', /line 2, "10%", goes back/],
  ['canary', '10% 2m\n50% 2m', /The steps take 4m.* does not fit the timeout of 3m/],
  ['blue-green', '50% 1s', /blue-green switches at once/]
])('a %s with the steps %j is refused', (strategy, steps, message) => {
  const given = { release: 'shop', manifests: 'k8s', timeout: '3m', strategy, steps }
  expect(() => readSettings(new Map(Object.entries(given)), {})).toThrow(message)
})

test.each([
  ['canary', ['10% 1m', '50% 1m']],
  ['blue-green', ['100% 1m']]
] as const)('a %s without steps takes %j', (strategy, steps) => {
  expect(stepsOf(strategy, []).map(({ text }) => text)).toEqual(steps)
})
