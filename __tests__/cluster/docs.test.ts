import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { loadAll } from 'js-yaml'
import { readSettings } from '../../src/inputs/read-settings.ts'
import { sandbox } from '../support/cluster.ts'
import { root } from '../support/processes.ts'

const pages = globSync(['README.md', 'docs/*.md'], { cwd: root }).map((page) => ({
  page,
  text: readFileSync(join(root, page), 'utf8')
}))

const samples = pages.flatMap(({ page, text }) =>
  [...text.matchAll(/^```ya?ml\n([^]*?)^```/gm)].map((match) => ({
    place: `${page}:${text.slice(0, match.index).split('\n').length}`,
    sample: match[1]
  }))
)

const isManifest = ({ sample }) => /^apiVersion:/m.test(sample)

test.each(samples.filter((one) => !isManifest(one)))('the step at $place has valid inputs', ({ sample }) => {
  const steps = loadAll(sample)
    .flat()
    .filter(({ uses }) => uses === 'OWNER/kube-release@v1')
  expect(steps).not.toEqual([])
  for (const step of steps) {
    const given = Object.entries(step.with).map(([name, value]) => [name, String(value).replace(/\$\{\{.*?\}\}/g, '1')])
    expect(() => readSettings(new Map(given), {})).not.toThrow()
  }
})

test.concurrent.each(samples.filter(isManifest))(
  "the manifest at $place passes the server's dry run",
  async ({ sample }) => {
    const box = await sandbox()
    expect((await box.plan(sample)).outputs.changed).toBe('true')
  }
)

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
