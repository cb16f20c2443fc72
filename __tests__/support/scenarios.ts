import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { unique } from './cluster.ts'
import { root } from './processes.ts'

const folder = join(root, '__tests__/fixtures/verdicts')

const read = (file) =>
  existsSync(join(folder, file))
    ? readFileSync(join(folder, file), 'utf8').replaceAll(':RUN', `:${unique('run')}`)
    : undefined

/** For Helm and kubectl, which would fail on a kind that the cluster does not have. */
export const withoutChecks = (manifest: string): string =>
  manifest
    .split(/^---\n/m)
    .filter((document) => !/^kind: Check$/m.test(document))
    .join('---\n')

export const scenarios = Object.entries(JSON.parse(read('expected.json'))).map(([name, expected]) => ({
  name,
  ...expected,
  before: () => read(`${name}.before.yaml`),
  manifest: () => read(`${name}.yaml`)
}))
