import { sandbox } from '../../support/cluster.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { deployment, serve, service } from '../../support/objects.ts'

const app = (version) => [
  deployment('web', { run: `VERSION=${version}; ${serve}` }),
  service('web', { ports: [{ port: 80, targetPort: 8080 }] })
]

const commitOf = (version) => String(version).repeat(40)

async function deployed() {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  github.pulls.set(3, 'closed')
  const inputs = { ...github.inputs, environment: 'production', 'pull-request': 3 }
  const run = (status, version, manifests, more) =>
    box.expect(status, manifests, { ...inputs, ...more }, github.run({ number: version, commit: commitOf(version) }))
  const canary = { strategy: 'canary', steps: ['50%', 'pause'], checks: 'Service/web:80/busybox' }
  await run('deployed', 1, app(1))
  return {
    box,
    github,
    pause: (version) => run('paused', version, app(version), canary),
    command: (command, status, more) => run(status, 9, null, { command, ...more }),
    ends: () => github.deployments.map(({ ref, statuses }) => `${ref[0]} ${statuses.at(-1).state}`)
  }
}

test.concurrent(
  'a pause shows its steps, and keeps its Deployment in progress until another job promotes it',
  async () => {
    const { github, pause, command, ends } = await deployed()
    const { log, summary } = await pause(2)
    expect(log).toMatch(
      /^CANARY STEP +NEW VERSION'S SHARE +CHECKS +RESULT\n[^]*^50% +50%.* 1 passed +passed\n^pause .* paused$/m
    )
    for (const markdown of [summary, github.comments[0].body])
      expect(markdown).toMatch(/⏸️ \*\*Paused\*\*[^]*\| `50%` \| 50%.* \| 1 passed \| ✅&nbsp;passed \|/)
    expect(log).toMatch(/Paused: shop .* waiting for promotion/)
    expect(ends()).toEqual(['1 success', '2 in_progress'])

    const comment = github.comments[0].body
    const [listed, drift, restart] = await Promise.all([
      command('list', 'listed'),
      command('drift', 'in-sync'),
      command('restart', 'failed'),
      command('status', 'paused'),
      command('promote', 'failed', { revision: 1 })
    ])
    expect(JSON.parse(listed.outputs.releases)).toMatchObject([{ revision: 2, status: 'paused', commit: commitOf(2) }])
    expect([drift.warnings, restart.log]).toEqual([
      expect.stringContaining('is paused'),
      expect.stringContaining('is paused')
    ])
    expect([ends(), github.comments[0].body]).toEqual([['1 success', '2 in_progress'], comment])

    const { outputs } = await command('promote', 'deployed', { revision: 2 })
    expect(outputs).toMatchObject({ commit: commitOf(2), images: expect.stringMatching(/^registry.test\/app@sha256:/) })
    await command('abort', 'unchanged')
    await command('drift', 'in-sync')
    expect([ends(), github.comments[0].body, github.violations]).toEqual([
      ['1 inactive', '2 success'],
      expect.stringContaining('**Promoted**'),
      []
    ])
  }
)

test.concurrent('a rollout that is replaced or aborted fails its Deployment, and the stable one stays', async () => {
  const { github, pause, command, ends } = await deployed()
  await pause(2)
  await pause(3)
  expect(ends()).toEqual(['1 success', '2 failure', '3 in_progress'])
  await command('abort', 'rolled-back')
  expect([ends(), github.comments[0].body]).toEqual([
    ['1 success', '2 failure', '3 failure'],
    expect.stringContaining('**Aborted**')
  ])
})
