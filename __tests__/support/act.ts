import { cpSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { kubeconfig, sandbox, toYaml } from './cluster.ts'
import { loopbackGitHub } from './github.ts'
import { idle } from './objects.ts'
import { mustRun, root, scratchFolder } from './processes.ts'

/** Makes a repository of the box's files. `act` runs a workflow there, by its path or an example's name, with `more` arguments. */
export async function actIn(box, github) {
  const home = scratchFolder()
  for (const part of ['action.yml', 'dist']) cpSync(join(root, part), join(home, 'action', part), { recursive: true })
  const git = async (...args) =>
    (
      await mustRun('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: box.cwd })
    ).trim()
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'Add manifests'],
    ['remote', 'add', 'origin', 'https://github.com/acme/shop']
  ])
    await git(...args)
  const config = btoa(kubeconfig({ namespace: box.namespace }))
  const act = (workflow, name, event = {}, more = []) => {
    box.write({ '.git/event.json': JSON.stringify(event) })
    const args = [
      [name, '-W', resolve(root, 'examples/workflows', workflow), '-e', '.git/event.json'],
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
    return mustRun('act', [...args.flat(), ...more], {
      cwd: box.cwd,
      env: { HOME: home, ACT_DISABLE_VERSION_CHECK: '1' }
    })
  }
  return { act, git }
}

/** For a repository with one Deployment. */
export async function withAct() {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  box.write({ 'k8s/web.yaml': toYaml(idle('web', { container: { image: 'ghcr.io/acme/shop' } })) })
  const { act, git } = await actIn(box, github)
  return { box, github, act, commit: await git('rev-parse', 'HEAD') }
}
