import { omit } from '../../model/object.ts'
import { UserError } from '../../model/problem.ts'
import type { Environment } from '../../model/text-file.ts'
import { asSentence, shorten } from '../../model/wording.ts'
import { PrivateFolder } from '../../sources/private-folder.ts'
import { runProgram, type Finished, type Invocation } from '../../system/program.ts'

const whenMissing =
  'The chart input needs helm, which is not installed. Add the step azure/setup-helm, or see https://helm.sh/docs/intro/install/.'

/** Warnings come before the last "Error:", and may quote values. */
export function reasonOf({ stderr }: Finished): string {
  return stderr
    .slice(Math.max(0, stderr.lastIndexOf('\nError:')))
    .trim()
    .replace(/\s*(Use --debug|helm\.go:|level=).*/s, '')
}

export function helmFailure(doing: string, reason: string, advice = ''): UserError {
  return new UserError(`Helm could not ${doing}. ${asSentence(shorten(reason, 2000))} ${advice}`.trim())
}

/** The real helm program, with a private folder to work in. */
export class Helm implements Disposable {
  readonly folder = new PrivateFolder()
  readonly #env: Environment
  readonly #signal: AbortSignal
  #version?: Promise<Finished>

  constructor(env: Environment, signal: AbortSignal) {
    // These would point Helm at another cluster than ours.
    this.#env = omit(env, (name) => name.startsWith('HELM_KUBE') || name === 'HELM_DEBUG')
    this.#signal = signal
  }

  [Symbol.dispose](): void {
    this.folder[Symbol.dispose]()
  }

  run(args: string[], { env, input }: Partial<Pick<Invocation, 'env' | 'input'>> = {}): Promise<Finished> {
    return runProgram('helm', args, { env: { ...this.#env, ...env }, input, signal: this.#signal, whenMissing })
  }

  async isHelm3(): Promise<boolean> {
    return (await (this.#version ??= this.run(['version', '--short']))).stdout.startsWith('v3.')
  }

  /** On its standard input, because GNU tar takes the C: of a Windows path for a host. */
  untar(archive: Uint8Array, target: string): Promise<Finished> {
    return runProgram('tar', ['-xzf', '-', '-C', target], {
      // GNU tar would also read the backslashes in the target as escapes.
      env: { ...this.#env, TAR_OPTIONS: '--no-unquote' },
      input: archive,
      signal: this.#signal,
      whenMissing: 'The chart input needs tar, which is not installed.'
    })
  }
}
