import { join } from 'node:path'
import { kubeconfigPath, sandbox } from '../../support/cluster.ts'
import { loopbackGitHub, sha } from '../../support/github.ts'
import { configMap } from '../../support/objects.ts'
import { mustRun, root, start } from '../../support/processes.ts'

const [head, main] = ['a', 'b'].map((digit) => digit.repeat(40))

const own = 'acme/shop'

const ofPull = (name) => (repository) => ({
  name,
  event: {
    pull_request: {
      number: 7,
      head: { sha: head, repo: repository && { full_name: repository } },
      base: { repo: { full_name: own } }
    }
  }
})

const comment = () => ({ name: 'issue_comment', event: { issue: { number: 7, pull_request: {} } } })

/** As on GitHub, it lists no pull request of a fork, but does list one into another repository. */
const triggered = (repository) => ({
  name: 'workflow_run',
  event: {
    repository: { id: 1 },
    workflow_run: {
      event: 'pull_request',
      head_sha: head,
      head_branch: 'branch-7',
      head_repository: { full_name: repository },
      pull_requests: [
        { number: 3, base: { repo: { id: 2 } } },
        ...(repository === own ? [{ number: 7, base: { repo: { id: 1 } } }] : [])
      ]
    }
  }
})

const dispatch = () => ({ name: 'workflow_dispatch' })

/** Pull request 7 comes from `repository`, and 3 is the one that the default branch's newest commit belongs to. */
async function withPulls(repository) {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  github.pulls.set(3, 'closed').set(7, 'open')
  github.heads.set(3, { sha: main }).set(7, { sha: head, repository })
  const on = (event, status, inputs) =>
    box.expect(
      status,
      configMap('a', { commit: '${release.commit}' }),
      { ...github.inputs, ...inputs },
      github.run({ ...event, commit: main })
    )
  return { box, github, on }
}

test.concurrent.each([
  ['pull_request', ofPull('pull_request'), {}],
  ['pull_request_target', ofPull('pull_request_target'), {}],
  ['pull_request_review', ofPull('pull_request_review'), {}],
  ['pull_request_review_comment', ofPull('pull_request_review_comment'), {}],
  ['issue_comment', comment, {}],
  ['workflow_run', triggered, {}],
  ['workflow_dispatch', dispatch, { 'pull-request': 7 }]
])("on %s a fork's preview needs consent, and the commit is the pull request's", async (_name, eventOf, more) => {
  const { box, github, on } = await withPulls('stranger/shop')
  const inputs = { preview: true, ...more }
  expect((await on(eventOf('stranger/shop'), 'failed', inputs)).log).toContain('Pull request 7 comes from a fork')
  expect(await box.records()).toEqual([])

  github.heads.set(7, { sha: head })
  const { outputs } = await on(eventOf(own), 'deployed', { ...inputs, environment: 'preview' })
  expect([outputs.commit, (await box.get('configmap', 'a')).data.commit]).toEqual([head, head])
  expect(github).toMatchObject({ comments: [{ issue: 7 }], deployments: [{ ref: head }], violations: [] })
})

test.concurrent('a preview whose origin is gone or cannot be learned is refused, but is still removed', async () => {
  const { box, github, on } = await withPulls(null)
  const preview = { preview: true }
  expect((await on(comment(), 'failed', preview)).log).toContain('comes from a fork')
  const untold = await on(comment(), 'failed', { ...preview, 'github-token': '' })
  expect([untold.log, untold.outputs.commit]).toEqual([expect.stringContaining('may come from a fork'), ''])
  github.intercept = () => [403, { message: 'Resource not accessible by integration' }]
  expect((await on({ name: 'push' }, 'failed', { ...preview, 'pull-request': 7 })).log).toContain(
    'may come from a fork'
  )
  expect(await box.records()).toEqual([])

  github.intercept = () => undefined
  await on(comment(), 'deployed', { ...preview, 'allow-fork-preview': true })
  github.pulls.set(7, 'closed')
  await on(comment(), 'uninstalled', preview)
})

test.concurrent("outside previews too, no event is taken for the default branch's pull request", async () => {
  const { github, on } = await withPulls(own)
  const afterPush = { workflow_run: { event: 'push', head_sha: head, pull_requests: [{ number: 3 }] } }
  for (const [event, inputs, commit, issues] of [
    [comment(), {}, head, [7]],
    [{ name: 'workflow_run', event: afterPush }, {}, head, [7]],
    [dispatch(), { commit: head.toUpperCase() }, head, [7]],
    [dispatch(), { 'pull-request': 7 }, main, [7]],
    [{ name: 'issue_comment', event: { issue: { number: 9 } } }, {}, main, []],
    [{ name: 'push' }, {}, main, [3]]
  ]) {
    const { outputs } = await on(event, 'planned', { 'dry-run': true, ...inputs })
    expect([outputs.commit, github.comments.splice(0).map(({ issue }) => issue)]).toEqual([commit, issues])
  }
})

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
  const warns = async (inputs, event) =>
    (await box.plan(configMap('a'), inputs, github.run(event))).log.includes('::warning::The checkout is at commit')
  expect([
    await warns({ commit: change.slice(0, 7) }),
    await warns({}, { pull: 7, commit: merge }),
    await warns({}, { pull: 7, commit: merge, name: 'pull_request_target' })
  ]).toEqual([false, false, true])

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

  await git('remote', 'add', 'origin', 'https://github.example/acme/manifests.git')
  expect(await warns({})).toBe(false)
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
