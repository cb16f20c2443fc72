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
const expressionValues = { commit: '0123abc' }

test.each(samples.filter((one) => !isManifest(one)))('the steps at $place have valid inputs', ({ sample }) => {
  const all = isWorkflow({ sample })
    ? Object.values(load(sample).jobs).flatMap(({ steps = [] }) => steps)
    : loadAll(sample).flat()
  const steps = all.filter(({ uses }) => uses === 'OWNER/kube-release@v1')
  expect(steps).not.toEqual([])
  for (const step of steps) {
    const given = Object.entries(step.with).map(([name, value]) => [
      name,
      String(value).replace(/\$\{\{.*?\}\}/g, expressionValues[name] ?? '1')
    ])
    expect(() => readSettings(new Map(given), {})).not.toThrow()
  }
})

test('every message that troubleshooting quotes stands in the source', () => {
  const sources = globSync('src/**/*.ts', { cwd: root }).map((file) => readFileSync(join(root, file), 'utf8'))
  const firstCells = readPage('docs/troubleshooting.md').text.match(/^\| `[^|]*/gm)
  const quotes = firstCells.flatMap((cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, quote]) => quote))
  // An ellipsis stands for what the code fills in.
  const patternOf = (quote) => new RegExp(quote.split(/ ?… ?/).filter(Boolean).map(RegExp.escape).join('.*'))
  expect(quotes.filter((quote) => !sources.some((source) => patternOf(quote).test(source)))).toEqual([])
})

test.each(pages)('the links of $page lead somewhere', ({ page, text }) => {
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
})
