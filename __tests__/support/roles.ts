import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadAll } from 'js-yaml'
import { readPage, samplesIn } from './manual.ts'
import { root } from './processes.ts'

/** The rules of the role of this name in examples/access or docs/cluster-access.md. */
export function documentedRules(name) {
  const files = globSync(join(root, 'examples/access/*.yaml')).map((file) => readFileSync(file, 'utf8'))
  const samples = samplesIn(readPage('docs/cluster-access.md'), 'yaml').map(({ sample }) => sample)
  return [...files, ...samples].flatMap((text) => loadAll(text)).find((one) => one.rules && one.metadata.name === name)
    .rules
}
