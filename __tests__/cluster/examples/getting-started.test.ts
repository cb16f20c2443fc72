import { readdirSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { actIn } from '../../support/act.ts'
import { kubectl, sandbox, toolEnv } from '../../support/cluster.ts'
import { visit } from '../../support/gateway.ts'
import { loopbackGitHub, sha } from '../../support/github.ts'
import { readPage, samplesIn } from '../../support/manual.ts'
import { eventually, mustRun, root, scratchFolder, start, writeFiles } from '../../support/processes.ts'
import { teamExample, teamSecrets } from '../../support/team-example.ts'
import { volumeFor } from '../../support/volumes.ts'

/** Gives the page's commands a `gh` that only prints. Returns the secrets that they stored. */
async function runCommands(commands, cwd) {
  const tools = scratchFolder()
  writeFiles(tools, { gh: '#!/bin/sh\necho "$3=$(cat)"' })
  const env = { ...toolEnv, PATH: tools + delimiter + process.env.PATH }
  const printed = await mustRun('sh', ['-ec', commands], { cwd, env })
  return Object.fromEntries([...printed.matchAll(/^(\w+)=(.+)$/gm)].map(([, name, value]) => [name, value]))
}

/** As the team has deployed until now. */
async function applyWithKubectl(box, overlay, version) {
  const rendered = await kubectl(['kustomize', join(box.cwd, 'k8s/overlays', overlay)])
  await box.apply(
    rendered
      .replace(/\$\{secrets\.(\w+)\}/g, (_all, name) => teamSecrets[name])
      .replace(/shop\/(web|api)$/gm, `$&:${version}`)
  )
}

async function untilServing(box, version) {
  await box.kubectl('wait', 'job/migrate', '--for=condition=Complete', '--timeout=3m')
  await eventually(async () => (await box.page('/')).includes(version))
}

/** Times and counts differ from run to run, and the page leaves out what follows them. */
const expectShown = (log, shown) => {
  for (const line of shown.trimEnd().split('\n')) expect(log).toContain(line.replace(/ \d+s$/, ''))
}

test("getting started takes the team's app from kubectl to staging, a preview and a gated production deploy", async () => {
  const [{ staging, production, id }, github] = [await teamExample(), await loopbackGitHub()]
  const ownNames = (text) => text.replace(/(?<!example\.com\/)\bshop\b/g, id)
  const { page, text } = readPage('docs/getting-started.md')
  const blocks = (language) => samplesIn({ page, text: ownNames(text) }, language).map(({ sample }) => sample)
  const [, deployed, previewed] = blocks('text')

  for (const file of readdirSync(join(root, 'examples/access')))
    staging.write({ [`access/${file}`]: ownNames(readFileSync(join(root, 'examples/access', file), 'utf8')) })
  for (const workflow of blocks('yaml')) staging.write({ [/^# (\S+)/.exec(workflow)[1]]: workflow })
  const { act, git } = await actIn(staging, github)
  const commit = github.history.commit(undefined, await git('rev-parse', 'HEAD'))
  // In turn, as both create the ClusterRole.
  await applyWithKubectl(staging, 'staging', commit)
  await applyWithKubectl(production, 'production', 'earlier')
  const kubeconfigs = await runCommands(blocks('sh')[0], staging.cwd)
  await Promise.all([untilServing(staging, commit), untilServing(production, 'earlier')])
  const secrets = Object.entries(teamSecrets)
    .flatMap(([name, value]) => [`${name}=${value}`, `STAGING_${name}=${value}`])
    .concat(Object.entries(kubeconfigs).map(([name, value]) => `${name}=${value}`))
  const run = async (file, name, event) => {
    const args = secrets.flatMap((secret) => ['-s', secret])
    const log = await act(join(staging.cwd, '.github/workflows', file), name, event, args)
    // The runner cannot reach the example's registry, which is asked about a tag that is running already.
    expect(log.match(/::warning(?!.*no digest was found).*/g)).toBeNull()
    return log
  }

  const podsOf = (box) => Promise.all(['web', 'api', 'db'].map(box.podUids))
  const [stagingPods, [, , database]] = [await podsOf(staging), await podsOf(production)]
  expectShown(await run('staging.yml', 'push'), deployed)
  expect(await podsOf(staging)).toEqual(stagingPods)

  const [plan, approved] = (await run('production.yml', 'push')).split('plan-digest: ')
  expect(plan).toContain(`registry.example.com/shop/web:earlier → ${commit.slice(0, 12)}`)
  expect(approved).toContain(`Deployed: ${id} in ${production.namespace}`)
  await untilServing(production, commit)
  expect(await production.podUids('db')).toEqual(database)

  const preview = await sandbox({ exists: false, namespace: `${id}-pr-7` })
  await volumeFor({ ...staging, namespace: preview.namespace }, 'data-db-0')
  const on = (action) => run('preview.yml', 'pull_request', github.run({ pull: 7, action }).event)
  expectShown(await on('opened'), previewed)
  const address = new URL(previewed.match(/http\S+/)[0])
  await eventually(async () => (await visit(address.host)).body.includes(sha))
  expect(github.comments.at(-1).body).toContain(address.origin)
  github.pulls.set(7, 'closed')
  await on('closed')
  expect([await preview.get('namespace', preview.namespace), github.violations]).toEqual([undefined, []])

  const can = async (secret, ...what) => {
    staging.write({ config: atob(kubeconfigs[secret]) })
    const args = ['--kubeconfig', join(staging.cwd, 'config'), 'auth', 'can-i', ...what]
    return (await start('kubectl', args, { env: toolEnv }).ended).stdout.trim()
  }
  const inProduction = ['-n', production.namespace]
  expect([
    await can('READER_KUBECONFIG', 'get', 'secrets', ...inProduction),
    await can('READER_KUBECONFIG', 'patch', 'deployments', ...inProduction),
    await can('READER_KUBECONFIG', 'get', 'pods', '--subresource=exec', ...inProduction),
    await can('READER_KUBECONFIG', 'get', 'secrets', '-n', `${id}-accounts`),
    await can('STAGING_KUBECONFIG', 'get', 'secrets', ...inProduction)
  ]).toEqual(['yes', 'no', 'no', 'no', 'no'])
}, 900_000)
