import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { chartFiles, chartServer, configMapTemplate, helms, usingHelm } from '../../support/charts.ts'
import { sandbox } from '../../support/cluster.ts'

const login = { 'chart-username': 'robot-7', 'chart-password': 'open: "sesame"', 'chart-ca': 'ca.pem' }

const [locked, open] = ['locked.test', 'open.test'].map((host) => ({
  repo: `https://${host}`,
  registry: `oci://${host}/charts`
}))

async function published(names) {
  const box = await sandbox()
  for (const name of names)
    box.write(chartFiles({ 'templates/a.yaml': configMapTemplate(name, { a: '1' }) }, { folder: name, name }))
  await box.helm(['package', ...names, '-d', 'repo'])
  await box.helm(['repo', 'index', 'repo'])
  return { box, server: await chartServer(box, 'robot-7:open: "sesame"') }
}

describe.each(helms)('%s', (_name, program) => {
  test.concurrent(
    'gets the login of a repository, a registry or a package, and never on its command line',
    async () => {
      const { box, server } = await published(['demo'])
      const { options, commands } = usingHelm(box, program, server.env)
      const pem = readFileSync(join(box.cwd, 'ca.pem'), 'utf8')
      for (const source of [
        { chart: 'demo', 'chart-repo': locked.repo },
        { chart: `${locked.registry}/demo`, 'chart-version': '1.2.3' },
        { chart: 'demo', 'chart-repo': `${server.plainAddress.replace('http', 'oci')}/charts`, 'chart-ca': '' },
        { chart: `${locked.repo}/demo-1.2.3.tgz`, 'chart-ca': pem.replaceAll('\n', '\r\n') }
      ]) {
        const planned = await box.plan(null, { ...login, ...source }, options)
        expect(planned.changes).toEqual({ 'ConfigMap/demo': 'created' })
        const refused = await box.fail(null, { ...login, ...source, 'chart-password': 'not-sesame' }, options)
        expect(refused.log.match(/^::error.*/gm)).toEqual([
          expect.stringMatching(/could not fetch the chart .*Check chart-username and chart-password\.$/)
        ])
        expect(refused.everything.replace(/^::add-mask.*/gm, '')).not.toContain('sesame')
      }
      const untrusted = await box.fail(null, { chart: 'demo', 'chart-repo': locked.repo }, options)
      expect(untrusted.log).toContain('Check the address, and chart-ca.')
      expect(commands()).not.toMatch(/sesame|robot-7/)
      expect(await box.records()).toEqual([])
    }
  )

  test.concurrent('gives the login to the dependencies that ask for one, and to no other', async () => {
    const { box, server } = await published(['a', 'b', 'c', 'd'])
    const dependencies = Object.entries({ a: locked.repo, b: locked.registry, c: open.repo, d: open.registry }).map(
      ([name, repository]) => ({ name, repository, version: '1.2.3' })
    )
    box.write(chartFiles({}, { more: `dependencies: ${JSON.stringify(dependencies)}` }))
    const { options, commands } = usingHelm(box, program, server.env)
    await box.deploy(null, { ...login, chart: 'chart' }, options)
    expect([await box.names('configmap'), [...server.gotLogin]]).toEqual([['a', 'b', 'c', 'd'], ['locked.test']])
    expect(commands()).not.toMatch(/sesame|robot-7/)
  })
})

test.concurrent('a repository from helm repo add is found by its name, with its stored login', async () => {
  const { box, server } = await published(['demo'])
  const stored = { name: 'ours', url: locked.repo, username: 'robot-7', password: login['chart-password'] }
  box.write({
    'repositories.yaml': JSON.stringify({ repositories: [{ ...stored, caFile: join(box.cwd, 'ca.pem') }] }),
    ...chartFiles({}, { name: 'parent', more: 'dependencies: [{name: demo, version: 1.2.3, repository: "@ours"}]' })
  })
  const env = { ...server.env, HELM_REPOSITORY_CONFIG: join(box.cwd, 'repositories.yaml') }
  for (const chart of ['ours/demo', 'chart'])
    expect((await box.plan(null, { chart }, { env })).changes).toEqual({ 'ConfigMap/demo': 'created' })
  expect((await box.fail(null, { chart: 'ours/demo', 'chart-username': 'robot-7' }, { env })).log).toContain(
    'Input chart-password is empty'
  )
})
