import { randomUUID } from 'node:crypto'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { deserialize, serialize } from 'node:v8'
import type { Invocation, RecoveryState } from '../commands/run-command.ts'
import type { RunContext } from './context.ts'
import { getState, saveState } from './runner.ts'

/** All that the post step needs. In a nested composite action, the runner gives it another action's inputs. */
export interface Handover extends Pick<Invocation, 'settings' | 'env' | 'access'> {
  context: RunContext
  recovery: RecoveryState
}

/**
 * It holds credentials, so the step's state has only the path of its file:
 * the runner's debug log prints state, and a file can be deleted as soon as the run has ended.
 */
export class HandoverFile {
  readonly #path = join(process.env.RUNNER_TEMP || tmpdir(), `kube-release-${randomUUID()}`)

  write(handover: Handover): void {
    writeFileSync(this.#path, serialize(handover), { mode: 0o600 })
    saveState('handover', this.#path)
  }

  remove(): void {
    saveState('handover', 'none')
    rmSync(this.#path, { force: true })
  }
}

/** Undefined where the main step finished, or held no lock and ran no Job. */
export function takeHandover(): Handover | undefined {
  const path = getState('handover')
  if (path === '' || path === 'none') return undefined
  const handover = deserialize(readFileSync(path)) as Handover
  rmSync(path, { force: true })
  return handover
}
