import { dirname } from 'node:path'
import type { SourceText } from '../manifest/documents.ts'
import { UserError } from '../model/problem.ts'
import { shorten } from '../model/wording.ts'
import { runProgram } from '../system/program.ts'
import type { SourceAccess } from './download.ts'
import { shownPath } from './files.ts'

/** kustomize prints whole objects and the offending values, which may be Secrets. */
function withoutDumps(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => !line.startsWith('#') && line.trim() !== '')
  return shorten((lines[0] ?? '').replace(/(\{"|map\[|`|\[\d+ \d+ ).*/s, '…'), 1000)
}

export async function kustomize(path: string, { budget, env, signal }: SourceAccess): Promise<SourceText> {
  const file = shownPath(path)
  const { succeeded, stdout, stderr } = await runProgram('kubectl', ['kustomize', dirname(path)], {
    env,
    signal,
    whenMissing: `${file} needs kubectl, which is not installed. Add the step azure/setup-kubectl, or see https://kubernetes.io/docs/tasks/tools/.`
  })
  budget.spend(stdout.length, file)
  if (succeeded) return { file, text: stdout, kind: 'kustomized' }
  const message = `kubectl kustomize failed: ${withoutDumps(stderr)} Run "kubectl kustomize ${dirname(file)}" to see all of it.`
  throw new UserError([{ message, place: { file } }])
}
