import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { customVerdictOf } from '../support/health.ts'

const corpus = process.env.KUBE_RELEASE_CORPUS
const withCorpus = corpus ? test : test.skip

// The statuses and their labels are Argo CD's (resource_customizations, Apache-2.0). One that is not checked is green.
// That holds for every sample with no status at all, whatever its label.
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
  const agreeing = samples.filter(({ object }) => (customVerdictOf(object).state === 'ready') === (wanted === 'green'))
  process.stdout.write(`${label}: ${agreeing.length} of ${samples.length} are ${wanted}\n`)
  expect(agreeing.length / samples.length).toBeGreaterThanOrEqual(least)
})
