import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { unique } from './cluster.ts'
import { root } from './processes.ts'

const folder = join(root, '__tests__/fixtures/verdicts')

const read = (file) =>
  existsSync(join(folder, file))
    ? readFileSync(join(folder, file), 'utf8').replaceAll(':RUN', `:${unique('run')}`)
    : undefined

export const scenarios = Object.entries(JSON.parse(read('expected.json'))).map(([name, expected]) => ({
  name,
  ...expected,
  before: () => read(`${name}.before.yaml`),
  manifest: () => read(`${name}.yaml`)
}))
