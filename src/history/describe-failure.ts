import type { Result } from '../model/run-report.ts'

/** For the history, which `helm history` shows as it is stored. A problem may quote a value, so only its subject is kept. */
export function describeFailure(
  { failures: [failure], problems: [problem] }: Result,
  redact: (text: string) => string
): string {
  if (failure) return `Failed: ${redact(failure.headline)}`
  return `Failed: ${problem ? redact(problem.message).split(': ')[0] : 'unknown cause'}`
}
