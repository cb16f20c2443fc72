import { isPlainlyNoManifest, type SourceText } from '../manifest/documents.ts'
import { encryptedDocuments } from '../manifest/encrypted.ts'
import { errorAt, type UserError } from '../model/problem.ts'
import type { Environment } from '../model/text-file.ts'
import { listSome, shorten } from '../model/wording.ts'
import { runProgram } from '../system/program.ts'
import { PrivateFolder } from './private-folder.ts'

/** Only known causes are passed on, because sops may quote a key or a line of the file. */
function explain(stderr: string): string {
  if (/MAC mismatch|verify data integrity|Could not decrypt value|Error decrypting tree|original mac/i.test(stderr))
    return 'It was changed after it was encrypted. Restore it, and make the change with "sops edit".'
  if (!stderr.includes('Failed to get the data key')) return 'Run "sops decrypt" on it to see why.'
  const keys = [...stderr.matchAll(/^ +(\S+): FAILED$/gm)].map(([, key = '']) => shorten(key, 120))
  return `This run has none of its keys (${listSome(keys, 3)}). Put an age key into the step's env as SOPS_AGE_KEY, or log in to the key service first.`
}

/** Any other text is returned as it is. Only the encrypted text is written to a file; the result comes through a pipe. */
export async function decrypted(source: SourceText, env: Environment, signal: AbortSignal): Promise<SourceText> {
  const { file, text, kind } = source
  const encrypted = encryptedDocuments(text, file)
  if (encrypted.length === 0 || (kind === 'found' && isPlainlyNoManifest(encrypted))) return source
  const refuse = (why: string): UserError => errorAt({ file }, why)
  if (kind === 'kustomized')
    throw refuse(
      'It holds an object that SOPS has encrypted, which kustomize breaks. List that file in manifests instead.'
    )

  using folder = new PrivateFolder()
  const type = /^\s*\{/.test(text) ? 'json' : 'yaml'
  const args = ['--decrypt', `--input-type=${type}`, `--output-type=${type}`, folder.save('encrypted', text)]
  const { succeeded, stdout, stderr } = await runProgram('sops', args, {
    env,
    signal,
    whenMissing:
      'A file is encrypted with SOPS, and the sops program is not installed. Install it in an earlier step: https://getsops.io/docs/.'
  })
  if (!succeeded) throw refuse(`sops could not decrypt this file. ${explain(stderr)}`)
  return { ...source, text: stdout, encrypted }
}
