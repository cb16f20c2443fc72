import { cpSync, globSync } from 'node:fs'
import { join } from 'node:path'
import { kubeconfig, sandbox, toYaml } from '../support/cluster.ts'
import { loopbackGitHub } from '../support/github.ts'
import { idle } from '../support/objects.ts'
import { mustRun, root, scratchFolder, start } from '../support/processes.ts'

test('every workflow passes actionlint', async () => {
  const files = globSync(['examples/workflows/*.yml', '.github/workflows/*.yml'], { cwd: root })
  expect(files).toHaveLength(6)
  expect(await start('actionlint', files).ended).toMatchObject({ code: 0, log: '' })
})

/** Runs an example workflow, unchanged, with act on this machine. */
async function withAct() {
  const [box, github, home] = [await sandbox(), await loopbackGitHub(), scratchFolder()]
  for (const part of ['action.yml', 'dist']) cpSync(join(root, part), join(home, 'action', part), { recursive: true })
  box.write({ 'k8s/web.yaml': toYaml(idle('web', { container: { image: 'ghcr.io/acme/shop' } })) })
  const git = (...args) =>
    mustRun('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: box.cwd })
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'Add manifests'],
    ['remote', 'add', 'origin', 'https://github.com/acme/shop']
  ])
    await git(...args)
  const config = btoa(kubeconfig({ namespace: box.namespace }))
  const act = (workflow, name, event = {}) => {
    box.write({ '.git/event.json': JSON.stringify(event) })
    const args = [
      [name, '-W', join(root, 'examples/workflows', workflow), '-e', '.git/event.json'],
      [
        '-P',
        'ubuntu-latest=-self-hosted',
        '--action-offline-mode',
        '--no-cache-server',
        '--container-daemon-socket',
        '-'
      ],
      [
        '--local-repository',
        `OWNER/kube-release@v1=${join(home, 'action')}`,
        '--env',
        `GITHUB_API_URL=${github.address}`
      ],
      ['-s', 'GITHUB_TOKEN=ghs_loopback', '-s', `KUBECONFIG=${config}`, '-s', `PREVIEW_KUBECONFIG=${config}`]
    ]
    return mustRun('act', args.flat(), { cwd: box.cwd, env: { HOME: home, ACT_DISABLE_VERSION_CHECK: '1' } })
  }
  return { box, github, act, commit: (await git('rev-parse', 'HEAD')).trim() }
}

test.concurrent('act runs the push, gate and rollback workflows', async () => {
  const { box, github, act, commit } = await withAct()
  const imageNow = async () => (await box.get('deployment', 'web')).spec.template.spec.containers[0].image
  github.pulls.set(3, 'closed')
  await act('push.yml', 'push')
  expect([await imageNow(), github.comments.length, github.states()]).toEqual([
    `ghcr.io/acme/shop:${commit}`,
    1,
    [['in_progress', 'success']]
  ])
  box.write({ 'k8s/web.yaml': toYaml(idle('web', { run: 'v2', container: { image: 'ghcr.io/acme/shop' } })) })
  expect(await act('gate.yml', 'push')).toMatch(/plan-digest: \S+[^]*✓ Deployed: shop in \w+, revision 2/)
  expect(await act('rollback.yml', 'workflow_dispatch')).toContain('Rolled back to revision 1.')
  expect(github.violations).toEqual([])
})

test.concurrent('act runs the preview workflow: opened, closed and the nightly sweep', async () => {
  const { box, github, act } = await withAct()
  const exists = async (pull) => (await box.get('namespace', `shop-pr-${pull}`)) !== undefined
  for (const pull of [41, 42]) await act('preview.yml', 'pull_request', github.run({ pull, action: 'opened' }).event)
  expect([await exists(41), await exists(42)]).toEqual([true, true])
  for (const pull of [41, 42]) github.pulls.set(pull, 'closed')
  await act('preview.yml', 'pull_request', github.run({ pull: 41, action: 'closed' }).event)
  expect([await exists(41), await exists(42)]).toEqual([false, true])
  await act('preview.yml', 'schedule')
  expect([
    await exists(42),
    github.comments.map(({ body }) => body.includes('**Removed**')),
    github.violations
  ]).toEqual([false, [true, true], []])
})
