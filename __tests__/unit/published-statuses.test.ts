import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { customVerdictOf } from '../support/health.ts'

const corpus = process.env.KUBE_RELEASE_CORPUS
const withCorpus = corpus ? test : test.skip

// The statuses and their labels are Argo CD's (resource_customizations, Apache-2.0). One that is not judged is green.
// Samples with no status at all are counted apart: they always pass with a notice, whatever their label.
withCorpus.each([
  ['Degraded', 'not green', 0.85],
  ['Progressing', 'not green', 0.7],
  ['Healthy', 'green', 0.95]
])("of the statuses that Argo CD's contributors call %s, enough are %s", (label, wanted, least) => {
  const samples = readFileSync(join(corpus, 'health/samples.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ health }) => health === label)
  const written = samples.filter(({ object }) => Object.keys(object.status ?? {}).length > 0)
  const agreeing = written.filter(({ object }) => (customVerdictOf(object).state === 'ready') === (wanted === 'green'))
  process.stdout.write(
    `${label}: ${agreeing.length} of ${written.length} are ${wanted}; ${samples.length - written.length} more have no status\n`
  )
  expect(agreeing.length / written.length).toBeGreaterThanOrEqual(least)
})
