import { mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Interruption, scopeOf } from './signals.ts'

/** The runner sends SIGINT, SIGTERM 7.5 s later, and kills 2.5 s after that. On Windows, the second is CTRL_BREAK. */
export function cancelOnSignals(onRepeat?: () => void): AbortSignal {
  const scope = scopeOf()
  for (const name of ['SIGINT', 'SIGTERM', 'SIGBREAK']) {
    process.on(name, () => {
      if (scope.signal.aborted) onRepeat?.()
      scope.abort(new Interruption('cancel', 'The run was cancelled.'))
    })
  }
  return scope.signal
}

/** Exits once the output is out, without waiting for idle connections or an abandoned request. */
export async function exit(code: number): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))))
  process.exit(code)
}

export function saveManifest(manifest: string | undefined, parent = tmpdir()): string | undefined {
  if (manifest === undefined) return undefined
  const path = join(mkdtempSync(join(parent, 'kube-release-')), 'manifest.yaml')
  writeFileSync(path, manifest)
  return path
}
