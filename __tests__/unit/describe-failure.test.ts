import { describeFailure } from '../../src/history/describe-failure.ts'
import { resultOf } from '../../src/model/run-report.ts'

const redact = (text) => text.replaceAll('user: hunter2', '***')

test.each([
  [
    'a whole headline',
    { failures: [{ headline: 'Check web did not pass within 30s: it failed 9 of 12 attempts' }] },
    'Failed: Check web did not pass within 30s: it failed 9 of 12 attempts'
  ],
  ['no secret of a headline', { failures: [{ headline: 'Check /user: hunter2 failed' }] }, 'Failed: Check /*** failed'],
  ["a problem's subject alone", { problems: [{ message: 'Secret/db: "abc" is invalid' }] }, 'Failed: Secret/db'],
  ['no half of a secret', { problems: [{ message: 'Check /user: hunter2: refused' }] }, 'Failed: Check /***'],
  ['that the cause is unknown', {}, 'Failed: unknown cause']
])("a failed revision's description holds %s", (_name, parts, description) => {
  expect(describeFailure(resultOf('failed', parts), redact)).toBe(description)
})
