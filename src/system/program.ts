import { execFile } from 'node:child_process'
import { limits, MiB } from '../model/limits.ts'
import { omit } from '../model/object.ts'
import { UserError } from '../model/problem.ts'
import type { Environment } from '../model/text-file.ts'

export interface Invocation {
  env: Environment
  signal: AbortSignal
  /** What to say when the program is not installed. */
  whenMissing: string
}

export interface Finished {
  succeeded: boolean
  stdout: string
  stderr: string
}

/** Runs a program without a shell, and without the action's inputs, which hold secrets. */
export function runProgram(
  command: string,
  args: string[],
  { env, signal, whenMissing }: Invocation
): Promise<Finished> {
  const options = { env: omit(env, (name) => name.startsWith('INPUT_')), signal, maxBuffer: limits.bytes }
  return new Promise((resolve, reject) => {
    const child = execFile(command, args, { ...options, killSignal: 'SIGKILL' }, (error, stdout, stderr) => {
      if (signal.aborted) reject(signal.reason as Error)
      else if (error?.code === 'ENOENT') reject(new UserError(whenMissing))
      else if (error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
        reject(new UserError(`${command} printed more than ${limits.bytes / MiB} MiB. Split the release.`))
      } else
        resolve({ succeeded: !error, stdout, stderr: stderr || (typeof error?.code === 'string' ? error.message : '') })
    })
    child.stdin?.end()
  })
}
