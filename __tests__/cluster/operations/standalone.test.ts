import { cpSync, globSync, readdirSync } from 'node:fs'
import { join, relative } from 'node:path'
import { admin, kubeconfig, sandbox } from '../../support/cluster.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { idle, object } from '../../support/objects.ts'
import { mustRun, root, scratchFolder, start, writeFiles } from '../../support/processes.ts'
import { tunnelTo } from '../../support/servers.ts'

// command-line.test.ts installs the command line from a tarball and from a git URL. These cover what is loaded on demand.

/** A copy of action.yml and dist/, below a node_modules in which every package leaves a file when it is loaded. */
function copyBelowTraps() {
  const [parent, loaded] = [scratchFolder(), scratchFolder()]
  const installed = globSync(['[a-z]*', '@*/*'], { cwd: join(root, 'node_modules') })
  // Libraries often try these, although nothing installs them.
  for (const name of [...installed, 'supports-color', 'bufferutil', 'utf-8-validate', 'encoding', 'kerberos']) {
    const mark = JSON.stringify(join(loaded, encodeURIComponent(name)))
    writeFiles(parent, { [`node_modules/${name}/index.js`]: `require('node:fs').writeFileSync(${mark}, '')` })
  }
  const actionPath = join(parent, 'action')
  for (const part of ['action.yml', 'dist']) cpSync(join(root, part), join(actionPath, part), { recursive: true })
  return { actionPath, loaded: () => readdirSync(loaded) }
}

test.concurrent('action.yml and dist/ run alone, and load nothing from a node_modules above them', async () => {
  const [box, github, { actionPath, loaded }] = [await sandbox(), await loopbackGitHub(), copyBelowTraps()]
  const tunnel = await tunnelTo(new URL(admin.cluster.server).port)
  const behind = (proxy) => kubeconfig({ cluster: { 'proxy-url': proxy } })
  box.write({ 'hello.ts': "export default (): void => console.log('hello')" })
  const tools = object('kube-release/v1', 'ScriptBundle', 'tools', { spec: { functions: { hello: 'hello.ts' } } })
  const inputs = { ...github.inputs, manifests: '*.yaml', kubeconfig: behind(tunnel.address) }
  const options = { ...github.run({ pull: 7 }), actionPath }
  await (await box.deploy([tools, idle('web', { notes: { scripts: 'tools' } })], inputs, options)).post()
  expect(await box.list('configmap')).toContainEqual(
    expect.objectContaining({ data: expect.objectContaining({ hello: expect.stringContaining('hello.ts') }) })
  )
  // The tunnel speaks no SOCKS, so this run only loads that library and fails.
  box.write({ config: behind(tunnel.address.replace('http', 'socks5')) })
  const args = [join(actionPath, 'dist/cli.js'), 'list', '--kubeconfig', 'config', '--timeout', '1s']
  expect((await start(process.execPath, args, { cwd: box.cwd }).ended).log).toContain('Timed out')
  expect([github.comments.length, loaded()]).toEqual([1, []])
})

test.concurrent('the packed tarball holds every file of dist/', async () => {
  const home = scratchFolder()
  const flags = ['--dry-run', '--json', '--offline', '--no-update-notifier']
  const [{ files }] = JSON.parse(await mustRun('npm', ['pack', root, ...flags], { cwd: home, env: { HOME: home } }))
  const built = globSync(join(root, 'dist/**/*.*')).map((path) => relative(root, path))
  expect(built).toContain('dist/cli.js')
  expect(files.map(({ path }) => path)).toEqual(expect.arrayContaining(built))
})
