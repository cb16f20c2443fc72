import { existsSync, globSync, readFileSync } from 'node:fs'
import { delimiter, dirname, join, relative } from 'node:path'
import { load, loadAll } from 'js-yaml'
import { readSettings } from '../../../src/inputs/read-settings.ts'
import { withAct } from '../../support/act.ts'
import { sandbox, toolEnv } from '../../support/cluster.ts'
import { visit } from '../../support/gateway.ts'
import { pages, readPage, samplesIn } from '../../support/manual.ts'
import { image } from '../../support/objects.ts'
import { eventually, mustRun, root, scratchFolder, start, writeFiles } from '../../support/processes.ts'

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

test.each(samples.filter(isWorkflow))('the workflow at $place passes actionlint', async ({ sample }) => {
  expect(await start('actionlint', ['-'], { input: sample }).ended).toMatchObject({ code: 0, log: '' })
})

test.concurrent.each(samples.filter(isManifest))(
  "the manifest at $place passes the server's dry run",
  async ({ sample }) => {
    const box = await sandbox()
    expect((await box.plan(sample)).outputs.changed).toBe('true')
  }
)

test.concurrent(
  'getting started works as written, and prints what the page shows',
  async () => {
    const [{ box, github, act }, cluster] = [await withAct(), await sandbox({ exists: false })]
    const { page, text } = readPage('docs/getting-started.md')
    const adapted = text.replace(/\btutorial\b/g, cluster.namespace).replace('busybox:1.37', image)
    const blocks = (language) =>
      samplesIn({ page, text: adapted.replaceAll('25% 1m', '25% 1s') }, language).map(({ sample }) => sample)
    const [content, web, deploy, preview, canary] = blocks('yaml')
    const [deployed, previewed, removed, paused, promoted, stopped] = blocks('text')
    const pathOf = (file) => /^# (\S+)/.exec(file)[1]
    const save = (...files) => box.write(Object.fromEntries(files.map((file) => [pathOf(file), file])))

    const tools = scratchFolder()
    writeFiles(tools, { gh: '#!/bin/sh\necho "$@" $(cat)' })
    const env = { ...toolEnv, PATH: tools + delimiter + process.env.PATH }
    const [, secret] = /^secret set KUBECONFIG (\S+)$/m.exec(await mustRun('sh', ['-ec', blocks('sh')[0]], { env }))
    expect(load(atob(secret)).users).toEqual([{ name: 'deployer', user: { token: expect.any(String) } }])

    const run = (workflow, name, event) => {
      save(workflow)
      const path = relative(join(root, 'examples/workflows'), join(box.cwd, pathOf(workflow)))
      return act(path, name, event, ['-s', `KUBECONFIG=${secret}`])
    }
    const steadyLines = (output) =>
      output
        .replace(/\b[\d.]+[ms]( ?\d+s)?\b/g, 'TIME')
        .replace(/ at pod \S+/g, '')
        .split('\n')
    const expectShown = (log, ...shown) => {
      const printed = log.match(/(?<=^\[.*\] +\| ).*/gm)?.join('\n') ?? log
      expect(steadyLines(printed)).toEqual(expect.arrayContaining(steadyLines(shown.join('').trimEnd())))
    }
    const serves = (host, body) => eventually(async () => (await visit(`${host}.example.com`)).body === body)

    save(content, web)
    expectShown(await run(deploy, 'push'), deployed)
    await serves('hello', 'Hello from version 1')

    save(content.replace('version 1', 'version 2'))
    expectShown(await run(preview, 'pull_request', github.run({ pull: 1, action: 'opened' }).event), previewed)
    await serves('hello-pr-1', 'Hello from version 2')
    expect(github.comments[0].body).toContain('http://hello-pr-1.example.com')
    github.pulls.set(1, 'closed')
    expectShown(await run(preview, 'pull_request', github.run({ pull: 1, action: 'closed' }).event), removed)

    expectShown(await run(canary, 'push'), paused, promoted)
    await serves('hello', 'Hello from version 2')
    expect(await cluster.names('deployment')).toEqual(['hello'])

    const stable = await cluster.podUids('hello')
    save(content.replace('index.html', 'home.html'))
    const failure = await run(canary, 'push').then(
      () => 'The workflow was green.',
      ({ message }) => message
    )
    expectShown(failure, stopped)
    expect(await cluster.podUids('hello')).toEqual(stable)
    await serves('hello', 'Hello from version 2')
  },
  400_000
)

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
