import { delimiter, join, relative } from 'node:path'
import { load, loadAll } from 'js-yaml'
import { withAct } from '../../support/act.ts'
import { sandbox, toolEnv } from '../../support/cluster.ts'
import { visit } from '../../support/gateway.ts'
import { pages, readPage, samplesIn } from '../../support/manual.ts'
import { image } from '../../support/objects.ts'
import { eventually, mustRun, root, scratchFolder, start, writeFiles } from '../../support/processes.ts'

const samples = pages.flatMap((page) => samplesIn(page, 'ya?ml'))

const isManifest = ({ sample }) => /^apiVersion:/m.test(sample)
const isWorkflow = ({ sample }) => /^jobs:/m.test(sample)

const fileOf = ({ place }) => `${place.replace(/\W/g, '-')}.yaml`

const filesOf = (some) => Object.fromEntries(some.map((one) => [fileOf(one), one.sample]))

test.concurrent("the manual's workflows pass actionlint", async () => {
  const [cwd, files] = [scratchFolder(), filesOf(samples.filter(isWorkflow))]
  writeFiles(cwd, files)
  expect(await start('actionlint', Object.keys(files), { cwd }).ended).toMatchObject({ code: 0, log: '' })
})

/** As few releases as can hold these samples, with no object in one twice. */
function releasesOf(manifests) {
  const namesIn = ({ sample }) => loadAll(sample).map(({ kind, metadata }) => `${kind}/${metadata.name}`)
  const releases = []
  for (const one of manifests) {
    const release = releases.find((others) => !others.flatMap(namesIn).some((name) => namesIn(one).includes(name)))
    if (release) release.push(one)
    else releases.push([one])
  }
  return releases
}

test.concurrent("the manual's manifests pass the server's dry run", async () => {
  const box = await sandbox()
  for (const files of releasesOf(samples.filter(isManifest)).map(filesOf)) {
    box.write(files)
    expect((await box.plan(null, { manifests: Object.keys(files) })).outputs.changed).toBe('true')
  }
})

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
