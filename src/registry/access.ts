import type { Environment } from '../model/text-file.ts'

export interface RegistryAccess {
  env: Environment
  signal: AbortSignal
  /** For all questions together. */
  waitMs: number
  hideSecret: (value: string) => void
  debug: (line: string) => void
}
