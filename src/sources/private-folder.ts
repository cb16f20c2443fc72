import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

/** A temporary folder that only this user can read, for the files that another program needs. */
export class PrivateFolder implements Disposable {
  readonly path = mkdtempSync(join(tmpdir(), 'kube-release-'))

  /** Returns the file's path. */
  save(name: string, content: string): string {
    const path = join(this.path, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content, { mode: 0o600 })
    return path
  }

  /** Returns the new folder's path. */
  newFolder(): string {
    return mkdtempSync(join(this.path, 'chart-'))
  }

  [Symbol.dispose](): void {
    rmSync(this.path, { recursive: true, force: true })
  }
}
