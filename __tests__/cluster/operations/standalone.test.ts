import { cpSync, globSync } from 'node:fs'
import { join, relative } from 'node:path'
import { sandbox } from '../../support/cluster.ts'
import { idle, object } from '../../support/objects.ts'
import { mustRun, root, scratchFolder } from '../../support/processes.ts'

// command-line.test.ts installs the command line from a tarball and from a git URL. These cover what is loaded on demand.

test.concurrent('the action and its module parser run from a copy of action.yml and dist/ alone', async () => {
  const [box, actionPath] = [await sandbox(), scratchFolder()]
  for (const part of ['action.yml', 'dist']) cpSync(join(root, part), join(actionPath, part), { recursive: true })
  box.write({ 'hello.ts': "export default (): void => console.log('hello')" })
  const tools = object('kube-release/v1', 'ScriptBundle', 'tools', { spec: { functions: { hello: 'hello.ts' } } })
  await box.deploy([tools, idle('web', { notes: { scripts: 'tools' } })], {}, { actionPath })
  expect(await box.list('configmap')).toContainEqual(
    expect.objectContaining({ data: expect.objectContaining({ hello: expect.stringContaining('hello.ts') }) })
  )
})

test.concurrent('the packed tarball holds every file of dist/', async () => {
  const home = scratchFolder()
  const flags = ['--dry-run', '--json', '--offline', '--no-update-notifier']
  const [{ files }] = JSON.parse(await mustRun('npm', ['pack', root, ...flags], { cwd: home, env: { HOME: home } }))
  const built = globSync(join(root, 'dist/**/*.*')).map((path) => relative(root, path))
  expect(built).toContain('dist/cli.js')
  expect(files.map(({ path }) => path)).toEqual(expect.arrayContaining(built))
})
