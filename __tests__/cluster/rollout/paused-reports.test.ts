import { sandbox } from '../../support/cluster.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { documentedRules } from '../../support/roles.ts'
import { blueGreen, canary, checked, frontFor, hostOf, stableStateOf } from '../../support/rollouts.ts'
import { answersOf, startTraffic } from '../../support/traffic.ts'
import { serviceFor, versionedApp } from '../../support/versioned-app.ts'

const commitOf = (version) => String(version).repeat(40)

/** Behind an Ingress, so that pods give a canary its share. */
async function deployed() {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  github.pulls.set(3, 'closed')
  github.history.commit(github.history.commit(undefined, commitOf(1)), commitOf(2))
  const inputs = { ...github.inputs, environment: 'production', 'pull-request': 3 }
  const run = (status, version, manifests, more) =>
    box.expect(status, manifests, { ...inputs, ...more }, github.run({ number: version, commit: commitOf(version) }))
  const app = (version) => [versionedApp('web', `v${version}`), serviceFor('web'), frontFor(box, 'Ingress')]
  await run('deployed', 1, app(1))
  return {
    box,
    github,
    pause: (version, more) => run('paused', version, app(version), more),
    command: (command, status, more) => run(status, 9, null, { command, ...more }),
    ends: () => github.deployments.map(({ ref, statuses }) => `${ref[0]} ${statuses.at(-1).state}`)
  }
}

test.concurrent(
  'a pause shows its steps, and keeps its Deployment in progress until another job promotes it',
  async () => {
    const { box, github, pause, command, ends } = await deployed()
    using traffic = await startTraffic(hostOf(box), 10)
    const role = { kubeconfig: await box.account(documentedRules('deployer')) }
    const paused = await pause(2, { ...canary('30%', 'pause'), ...checked, ...role })
    const { log, summary } = paused
    expect(log).toMatch(
      /^CANARY STEP +NEW VERSION'S SHARE +CHECKS +RESULT\n[^]*^30% +50%.* 1 passed +passed\n^pause .* paused$/m
    )
    for (const markdown of [summary, github.comments[0].body])
      expect(markdown).toMatch(/⏸️ \*\*Paused\*\*[^]*\| `30%` \| 50% \(1 of 2 pods\) \| 1 passed \| ✅&nbsp;passed \|/)
    expect(log).toMatch(/Paused: shop .* waiting for promotion/)
    expect(ends()).toEqual(['1 success', '2 in_progress'])
    await traffic.meets('v2')

    const comment = github.comments[0].body
    const [listed, drift, restart, wrongRevision] = await Promise.all([
      command('list', 'listed'),
      command('drift', 'in-sync'),
      command('restart', 'failed'),
      command('promote', 'failed', { revision: 1 }),
      command('status', 'paused', role)
    ])
    expect(JSON.parse(listed.outputs.releases)).toMatchObject([{ revision: 2, status: 'paused', commit: commitOf(2) }])
    expect([drift.warnings, restart.log, wrongRevision.log]).toEqual([
      expect.stringContaining('is paused'),
      expect.stringContaining('is paused'),
      expect.stringContaining('not the paused one, which is 2')
    ])
    expect([ends(), github.comments[0].body]).toEqual([['1 success', '2 in_progress'], comment])

    const { outputs, warnings } = await command('promote', 'deployed', { revision: 2, ...role })
    expect(outputs).toMatchObject({
      commit: commitOf(2),
      images: expect.stringMatching(/^registry.test\/app@sha256:/),
      url: `http://${hostOf(box)}`
    })
    expect([paused.warnings, warnings, answersOf(await traffic.stop())]).toEqual(['', '', ['200 v1', '200 v2']])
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
  const { box, github, pause, command, ends } = await deployed()
  using traffic = await startTraffic(hostOf(box), 10)
  const before = await stableStateOf(box)
  await pause(2, blueGreen('100%', 'pause'))
  await traffic.meets('v2')
  await pause(3, blueGreen('pause'))
  expect(answersOf(await traffic.next(20))).toEqual(['200 v1'])
  expect(await box.names('deployment,service')).toEqual(['web', 'web', 'web-canary-3'])
  expect(ends()).toEqual(['1 success', '2 failure', '3 in_progress'])
  await command('abort', 'rolled-back')
  expect([ends(), github.comments[0].body]).toEqual([
    ['1 success', '2 failure', '3 failure'],
    expect.stringContaining('**Aborted**')
  ])
  expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v2'])
  expect(await stableStateOf(box)).toEqual(before)
})
