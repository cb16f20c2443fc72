import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { chartFiles, chartServer, configMapTemplate, helms, usingHelm } from '../../support/charts.ts'
import { sandbox } from '../../support/cluster.ts'
import { mustRun, scratchFolder, writeFiles } from '../../support/processes.ts'

const login = { 'chart-username': 'robot-7', 'chart-password': 'open: "sesame"', 'chart-ca': 'ca.pem' }

const [locked, open] = ['locked.test', 'open.test'].map((host) => ({
  repo: `https://${host}`,
  registry: `oci://${host}/charts`
}))

async function publish(names) {
  const cwd = scratchFolder()
  for (const name of names)
    writeFiles(cwd, chartFiles({ 'templates/a.yaml': configMapTemplate(name, { a: '1' }) }, { folder: name, name }))
  await mustRun('helm', ['package', ...names, '-d', 'repo'], { cwd, env: { HOME: cwd } })
  await mustRun('helm', ['repo', 'index', 'repo'], { cwd, env: { HOME: cwd } })
  return join(cwd, 'repo')
}

let repository

async function withCharts() {
  const box = await sandbox()
  cpSync(await (repository ??= publish(['demo', 'a', 'b', 'c', 'd'])), join(box.cwd, 'repo'), { recursive: true })
  return { box, server: await chartServer(box, 'robot-7:open: "sesame"') }
}

test.concurrent.each(helms)(
  '%s gets the login of a repository, a registry, a package and the dependencies that ask, never on its command line',
  async (_name, program) => {
    const { box, server } = await withCharts()
    const { options, commands } = usingHelm(box, program, server.env)
    const pem = readFileSync(join(box.cwd, 'ca.pem'), 'utf8')
    const sources = [
      { chart: 'demo', 'chart-repo': locked.repo },
      { chart: `${locked.registry}/demo`, 'chart-version': '1.2.3' },
      { chart: 'demo', 'chart-repo': `${server.plainAddress.replace('http', 'oci')}/charts`, 'chart-ca': '' },
      { chart: `${locked.repo}/demo-1.2.3.tgz`, 'chart-ca': pem.replaceAll('\n', '\r\n') }
    ]
    for (const source of sources) {
      const refused = await box.fail(null, { ...login, ...source, 'chart-password': 'not-sesame' }, options)
      expect(refused.log.match(/^::error.*/gm)).toEqual([
        expect.stringMatching(/could not fetch the chart .*Check chart-username and chart-password\.$/)
      ])
      expect(refused.everything.replace(/^::add-mask.*/gm, '')).not.toContain('sesame')
    }
    const untrusted = await box.fail(null, { chart: 'demo', 'chart-repo': locked.repo }, options)
    expect(untrusted.log).toContain('Check the address, and chart-ca.')
    expect(await box.records()).toEqual([])

    for (const [index, source] of sources.entries()) {
      const { changes } = await box.expect(index ? 'unchanged' : 'deployed', null, { ...login, ...source }, options)
      expect(changes).toEqual({ 'ConfigMap/demo': index ? 'unchanged' : 'created' })
    }

    const dependencies = Object.entries({ a: locked.repo, b: locked.registry, c: open.repo, d: open.registry }).map(
      ([name, repository]) => ({ name, repository, version: '1.2.3' })
    )
    box.write(chartFiles({}, { more: `dependencies: ${JSON.stringify(dependencies)}` }))
    server.gotLogin.clear()
    await box.deploy(null, { ...login, chart: 'chart', 'allow-data-loss': true }, options)
    expect([await box.names('configmap'), [...server.gotLogin]]).toEqual([['a', 'b', 'c', 'd'], ['locked.test']])
    expect(commands()).not.toMatch(/sesame|robot-7/)
  }
)

test.concurrent('a repository from helm repo add is found by its name, with its stored login', async () => {
  const { box, server } = await withCharts()
  const stored = { name: 'ours', url: locked.repo, username: 'robot-7', password: login['chart-password'] }
  box.write({
    'repositories.yaml': JSON.stringify({ repositories: [{ ...stored, caFile: join(box.cwd, 'ca.pem') }] }),
    ...chartFiles({}, { name: 'parent', more: 'dependencies: [{name: demo, version: 1.2.3, repository: "@ours"}]' })
  })
  const env = { ...server.env, HELM_REPOSITORY_CONFIG: join(box.cwd, 'repositories.yaml') }
  expect((await box.deploy(null, { chart: 'ours/demo' }, { env })).changes).toEqual({ 'ConfigMap/demo': 'created' })
  const { changes } = await box.expect(['deployed', 'unchanged'], null, { chart: 'chart' }, { env })
  expect(changes).toEqual({ 'ConfigMap/demo': 'unchanged' })
  expect((await box.fail(null, { chart: 'ours/demo', 'chart-username': 'robot-7' }, { env })).log).toContain(
    'Input chart-password is empty'
  )
})
