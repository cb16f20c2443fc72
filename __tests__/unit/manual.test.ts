import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { load, loadAll } from 'js-yaml'
import { readSettings } from '../../src/inputs/read-settings.ts'
import { pages, readPage, samplesIn } from '../support/manual.ts'
import { root } from '../support/processes.ts'

const samples = pages.flatMap((page) => samplesIn(page, 'ya?ml'))

const isManifest = ({ sample }) => /^apiVersion:/m.test(sample)
const isWorkflow = ({ sample }) => /^jobs:/m.test(sample)

/** What an expression may come out as, where an input takes more than any word. */
const expressionValues = { commit: '0123abc', 'dry-run': 'true' }

test.each(samples.filter((one) => !isManifest(one)))('the steps at $place have valid inputs', ({ sample }) => {
  const all = isWorkflow({ sample })
    ? Object.values(load(sample).jobs).flatMap(({ steps = [] }) => steps)
    : loadAll(sample).flat()
  const steps = all.filter(({ uses }) => uses === 'OWNER/kube-release@v1')
  expect(steps).not.toEqual([])
  for (const step of steps) {
    const given = Object.entries(step.with).map(([name, value]) => [
      name,
      String(value)
        .replace(/\$\{\{ env\.(\w+) \}\}/g, (_all, variable) => load(sample).env[variable])
        .replace(/\$\{\{.*?\}\}/g, expressionValues[name] ?? '1')
    ])
    expect(() => readSettings(new Map(given), {})).not.toThrow()
  }
})

test('the reference and action.yml list every input in one order, with the common six first', () => {
  const listed = readPage('docs/reference.md')
    .text.split('## Outputs')[0]
    .match(/(?<=^\| `)[\w-]+/gm)
  expect(listed).toEqual(Object.keys(load(readPage('action.yml').text).inputs))
  expect(listed.slice(0, 6)).toEqual(['release', 'namespace', 'kubeconfig', 'manifests', 'images', 'checks'])
})

test('every message that troubleshooting quotes stands in the source, and not only in a comment', () => {
  const sources = globSync('src/**/*.ts', { cwd: root }).map((file) =>
    readFileSync(join(root, file), 'utf8').replace(/^ *(\/\/|\/?\*).*/gm, '')
  )
  const firstCells = readPage('docs/troubleshooting.md').text.match(/^\| `[^|]*/gm)
  const quotes = firstCells.flatMap((cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, quote]) => quote))
  // An ellipsis stands for what the code fills in.
  const patternOf = (quote) => new RegExp(quote.split(/ ?… ?/).filter(Boolean).map(RegExp.escape).join('.*'))
  expect(quotes.filter((quote) => !sources.some((source) => patternOf(quote).test(source)))).toEqual([])
})

test.each([...pages, ...['CHANGELOG.md', 'examples/team/README.md'].map(readPage)])(
  'the links of $page lead somewhere',
  ({ page, text }) => {
    const isBroken = ([, path, anchor]) => {
      const target = join(root, path ? join(dirname(page), path) : page)
      if (!existsSync(target)) return true
      const headings = anchor && readFileSync(target, 'utf8').match(/(?<=^#+ ).*/gm)
      return (
        anchor &&
        !headings.some(
          (heading) =>
            heading
              .toLowerCase()
              .replace(/[^\w -]/g, '')
              .replaceAll(' ', '-') === anchor
        )
      )
    }
    expect(
      [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(isBroken).map(([whole]) => whole)
    ).toEqual([])
  }
)
