import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadAll } from 'js-yaml'
import { root } from './processes.ts'

/** The rules of the role of this name in examples/access. */
export function documentedRules(name) {
  return globSync(join(root, 'examples/access/*.yaml'))
    .flatMap((file) => loadAll(readFileSync(file, 'utf8')))
    .find((one) => one.rules && one.metadata.name === name).rules
}
