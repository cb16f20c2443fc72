import { join } from 'node:path'
import { describeOtherCheckout } from '../../../src/sources/checkout.ts'
import { kubeconfigPath, sandbox } from '../../support/cluster.ts'
import { addPulls, comment, dispatch, head, main, own } from '../../support/events.ts'
import { loopbackGitHub, sha } from '../../support/github.ts'
import { configMap } from '../../support/objects.ts'
import { mustRun, root, start } from '../../support/processes.ts'

async function withPulls(repository) {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  addPulls(github, repository)
  const on = (event, status, inputs) =>
    box.expect(
      status,
      configMap('a', { commit: '${release.commit}' }),
      { ...github.inputs, ...inputs },
      github.run({ ...event, commit: main })
    )
  return { box, github, on }
}

test.concurrent(
  "a fork's preview needs consent but is removed without, and the commit is the pull request's",
  async () => {
    const { box, github, on } = await withPulls('stranger/shop')
    const preview = { preview: true, environment: 'preview' }
    expect((await on(comment(), 'failed', { preview: true })).log).toContain('Pull request 7 comes from a fork')
    const untold = await on(comment(), 'failed', { preview: true, 'github-token': '' })
    expect([untold.log, untold.outputs.commit]).toEqual([expect.stringContaining('may come from a fork'), ''])
    expect(await box.records()).toEqual([])

    const { outputs } = await on(comment(), 'deployed', { ...preview, 'allow-fork-preview': true })
    expect([outputs.commit, (await box.get('configmap', 'a')).data.commit]).toEqual([head, head])
    expect(github).toMatchObject({ comments: [{ issue: 7 }], deployments: [{ ref: head }], violations: [] })
    github.pulls.set(7, 'closed')
    await on(comment(), 'uninstalled', preview)
  }
)

test.concurrent('a checkout of another commit is a warning, in the action and on the command line', async () => {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  const git = async (...args) =>
    (
      await mustRun('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: box.cwd })
    ).trim()
  await git('init', '-q')
  const tree = await git('write-tree')
  const [base, change] = [await git('commit-tree', tree, '-m', 'Base'), await git('commit-tree', tree, '-m', 'Change')]
  const merge = await git('commit-tree', tree, '-p', base, '-p', change, '-m', 'Merge')
  await git('update-ref', 'HEAD', merge)
  const warns = async (event) =>
    (await box.plan(configMap('a'), {}, github.run(event))).log.includes('::warning::The checkout is at commit')
  expect([
    await warns({ pull: 7, commit: merge }),
    await warns({ pull: 7, commit: merge, name: 'pull_request_target' })
  ]).toEqual([false, true])

  const cli = async (...flags) => {
    const args = ['deploy', '--release', 'shop', '-n', box.namespace, '-f', 'k8s.yaml', '--dry-run', '--json', ...flags]
    const options = { cwd: box.cwd, env: { KUBECONFIG: kubeconfigPath } }
    return JSON.parse((await start(process.execPath, [join(root, 'dist/cli.js'), ...args], options).ended).stdout)
  }
  expect(await cli()).toMatchObject({ commit: merge, warnings: [] })
  expect(await cli('--commit', sha)).toMatchObject({
    commit: sha,
    warnings: [{ message: expect.stringContaining(`at commit ${merge.slice(0, 7)}`) }]
  })

  const env = { PATH: process.env.PATH, GIT_DIR: join(box.cwd, '.git') }
  const complaintAbout = (commit) =>
    describeOtherCheckout({ commit, repository: own }, undefined, env, new AbortController().signal)
  expect(await complaintAbout(sha)).toContain('The checkout is at commit')
  expect(await complaintAbout(change.slice(0, 7))).toBeUndefined()
  await git('remote', 'add', 'origin', 'https://github.example/acme/manifests.git')
  expect(await complaintAbout(sha)).toBeUndefined()
})

test.concurrent("rollback and status name the revision's commit, not the workflow's", async () => {
  const { box, github, on } = await withPulls(own)
  await on(dispatch(), 'deployed', { commit: head })
  await on(dispatch(), 'deployed', {})
  const [inputs, event] = [{ ...github.inputs, 'pull-request': 7, environment: 'prod' }, github.run({ commit: main })]
  github.edits.length = 0
  const runs = [await box.rollback(inputs, event), await box.expect('deployed', null, { command: 'status' }, event)]
  expect(runs.map(({ outputs }) => outputs.commit)).toEqual([head, head])
  expect(github.deployments).toMatchObject([{ ref: head }])
  expect(github.edits).toEqual([
    expect.stringMatching(/Rolling back.* aaaaaaa\n/),
    expect.stringMatching(/Rolled back.* aaaaaaa\n/)
  ])
})
