import { formatPath, textAt } from '../model/field-path.ts'
import { fromBase64 } from '../model/json.ts'
import { UserError } from '../model/problem.ts'
import { decodeText } from '../model/text-file.ts'
import type { SourceText } from './documents.ts'
import { leavesOf } from './encrypted.ts'

// YAML that is written in the workflow: manifests-yaml, values-yaml and patches-yaml.

/** The name in a text that is just `${secrets.NAME}`. */
export const secretDocumentIn = (text: string): string | undefined =>
  /^\$\{secrets\.([A-Za-z_][\w.-]*)\}$/.exec(text.trim())?.[1]

/** GitHub masks each line of a secret, so many store a file as base64. No document is without a colon. */
const decoded = (document: string): string =>
  /^[A-Za-z0-9+/\s]+=*\s*$/.test(document) ? decodeText(Buffer.from(document, 'base64')) : document

/** The input as a file that has its name. */
export function inlineSources(input: string, text: string, secrets: Map<string, string>): SourceText[] {
  const secretName = secretDocumentIn(text)
  if (secretName === undefined) return text === '' ? [] : [{ file: input, text, kind: 'named' }]
  const document = secrets.get(secretName)
  if (document?.trim()) return [{ file: input, text: decoded(document), kind: 'named', secretName }]
  // A dry run cannot go on either: its plan would lack whole objects, and delete them.
  const advice =
    document === undefined
      ? `is not set. Put it in the step's env, and add ${secretName} to secrets`
      : 'is empty. Check that this job can read the secret'
  throw new UserError(`Input ${input}: the secret ${secretName} ${advice}. A dry run needs it too.`)
}

/** Each value of a secret document under a name that it also has in the document's next version. */
export function namedValuesIn(secretName: string, document: unknown): [name: string, value: string][] {
  const [kind, name] = [textAt(document, 'kind'), textAt(document, 'metadata', 'name')]
  const holder = kind && name ? `${secretName}:${kind}/${name}` : secretName
  return leavesOf(document).map(({ path, text }) => [
    `${holder}:${formatPath(path)}`,
    kind === 'Secret' && path[0] === 'data' ? fromBase64(text) : text
  ])
}
