import type { Readable } from 'node:stream'
import { spawn } from 'cross-spawn'
import { limits, MiB } from '../model/limits.ts'
import { omit } from '../model/object.ts'
import { UserError } from '../model/problem.ts'
import type { Environment } from '../model/text-file.ts'
import { codeOf } from './http.ts'
import { whenAborted } from './signals.ts'

export interface Invocation {
  env: Environment
  signal: AbortSignal
  /** What to say when the program is not installed. */
  whenMissing: string
  /** Its standard input. Without one, it reads the end of the file at once. */
  input?: string | Uint8Array
}

export interface Finished {
  succeeded: boolean
  stdout: string
  stderr: string
}

/** The action's inputs and its saved state hold secrets. Windows ignores the case of a variable's name. */
const isPrivate = (name: string): boolean => /^(INPUT|STATE)_/i.test(name)

/** Runs a program whose arguments stay text. cross-spawn, because Node alone cannot do that for a Windows .cmd file. */
export function runProgram(
  command: string,
  args: string[],
  { env, signal, whenMissing, input }: Invocation
): Promise<Finished> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted()
    const child = spawn(command, args, { env: omit(env, isPrivate), signal, killSignal: 'SIGKILL', windowsHide: true })
    const gather = (stream: Readable): Buffer[] => {
      const chunks: Buffer[] = []
      let bytes = 0
      stream.on('data', (chunk: Buffer) => {
        chunks.push(chunk)
        if ((bytes += chunk.length) <= limits.bytes) return
        stream.destroy()
        child.kill('SIGKILL')
        reject(new UserError(`${command} printed more than ${limits.bytes / MiB} MiB. Split the release.`))
      })
      return chunks
    }
    const [stdout, stderr] = [gather(child.stdout), gather(child.stderr)]
    // What the program has started may outlive it and hold its pipes, which would keep this process alive.
    const stopListening = whenAborted(signal, () => {
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy()
      reject(signal.reason as Error)
    })
    child.on('close', stopListening)
    child.on('error', (error) => {
      if (signal.aborted) reject(signal.reason as Error)
      else if (codeOf(error) === 'ENOENT') reject(new UserError(whenMissing))
      else resolve({ succeeded: false, stdout: '', stderr: error.message })
    })
    child.on('close', (code) =>
      resolve({
        succeeded: code === 0,
        stdout: Buffer.concat(stdout).toString(),
        stderr: Buffer.concat(stderr).toString()
      })
    )
    // A program may end without reading its input. Its exit code then says why.
    child.stdin.on('error', () => undefined).end(input)
  })
}
