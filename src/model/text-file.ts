import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'

/** UTF-8, or whatever a byte order mark says: PowerShell's `>` writes UTF-16. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes)
}

export type Environment = Record<string, string | undefined>
