import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { load } from 'js-yaml'
import { root } from './processes.ts'

/** The rules of the Role of this name in docs/cluster-access.md. */
export function documentedRules(name) {
  const samples = readFileSync(join(root, 'docs/cluster-access.md'), 'utf8').matchAll(/^```yaml\n([^]*?)^```/gm)
  return [...samples].map(([, text]) => load(text)).find((one) => one.metadata?.name === name).rules
}
