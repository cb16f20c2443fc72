import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { mustBe } from '../../support/action.ts'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { configMap, pending } from '../../support/objects.ts'
import { mustRun, root, scratchFolder } from '../../support/processes.ts'

const fixtures = join(root, '__tests__/fixtures')

// support/write-format-fixture.ts made these. Their hashes cover the namespace, so each needs its own by name.
test.concurrent.each(readdirSync(fixtures).filter((name) => name.startsWith('format-')))(
  'a stored release of %s opens whole, and so does one whose run was killed',
  async (format) => {
    const box = await sandbox({ namespace: format })
    const fixture = (name) => readFileSync(join(fixtures, format, name), 'utf8')
    const restore = (name) => box.apply(fixture(name), '--server-side', '--field-manager=helm')
    const colour = async () => (await box.get('configmap', 'settings')).data.colour
    const uninstall = async () => {
      await box.uninstall({ 'allow-data-loss': true })
      expect([await box.names('configmap,secret,deployment,pvc'), await box.records()]).toEqual([[], []])
    }
    const manifests = fixture('manifests.yaml')

    await restore('cluster.json')
    const password = await box.secretValue('login', 'password')
    const { outputs } = await box.expect('deployed', null, { command: 'status' })
    expect(JSON.parse(outputs.history)).toMatchObject([
      { revision: 1, status: 'superseded' },
      { revision: 2, status: 'deployed', commit: 'abc1234' }
    ])
    const { releases } = (await box.expect('listed', null, { command: 'list' })).outputs
    expect(JSON.parse(releases)).toMatchObject([{ revision: 2, commit: 'abc1234', managedBy: 'kube-release' }])
    await box.expect('in-sync', null, { command: 'drift' })
    const unchanged = {
      'ConfigMap/settings': 'unchanged',
      'Secret/login': 'unchanged',
      'Deployment/web': 'unchanged',
      'Job/migrate': 'unchanged',
      'PersistentVolumeClaim/data': 'kept'
    }
    expect((await box.plan(manifests)).changes).toEqual(unchanged)
    expect((await box.expect('unchanged', manifests)).changes).toEqual(unchanged)
    expect((await box.deploy(manifests.replace('blue', 'green'))).changes).toEqual({
      ...unchanged,
      'ConfigMap/settings': 'updated',
      'Deployment/web': 'updated'
    })
    await box.rollback()
    expect([await colour(), await box.secretValue('login', 'password')]).toEqual(['blue', password])
    await uninstall()

    // Here the rollback and the uninstall are the first to write.
    await restore('cluster.json')
    await box.rollback()
    expect(await colour()).toBe('red')
    await uninstall()
    await restore('cluster.json')
    await uninstall()

    await restore('killed.json')
    expect([await colour(), await box.names('configmap')]).toEqual(['green', ['gate', 'settings']])
    expect((await box.deploy(manifests)).warnings).toContain('revision 3')
    expect([await colour(), await box.names('configmap,job')]).toEqual(['blue', ['settings']])
    expect(await box.statuses()).toEqual(['superseded', 'superseded', 'failed', 'deployed'])
    await uninstall()
    await box.kubectl('delete', 'namespace', box.namespace)
  }
)

/** The last version that wrote format 1. A shallow clone lacks it. */
const commit = '11d9f08'
const git = ['-c', 'safe.directory=*']
const hasCommit = spawnSync('git', [...git, 'cat-file', '-e', `${commit}^{commit}`], { cwd: root }).status === 0

;(hasCommit ? describe : describe.skip)(`beside a run of ${commit}`, () => {
  let unpacked
  const earlierBuild = () =>
    (unpacked ??= (async () => {
      const actionPath = scratchFolder()
      await mustRun('git', [...git, 'archive', '-o', join(actionPath, 'build.tar'), commit, 'action.yml', 'dist'])
      await mustRun('tar', ['-xf', 'build.tar'], { cwd: actionPath })
      return { actionPath }
    })())

  const holding = [configMap('a', { a: 'first' }), pending('gate', { 'depends-on': 'ConfigMap/a' })]

  /** The second run has either not started, or has planned and is about to take the lock, when the first takes it. */
  async function contest(timing, first, second) {
    const [box, proxy] = [await sandbox(), await faultProxy()]
    await box.deploy(configMap('a'), {}, await earlierBuild())
    box.write({ 'second.yaml': toYaml(configMap('a', { a: 'second' })) })
    const startSecond = () => box.start(null, { manifests: 'second.yaml', kubeconfig: proxy.kubeconfig() }, second)
    const [planned, locked] = [Promise.withResolvers(), Promise.withResolvers()]
    proxy.decide = async ({ isWrite }) => {
      if (!isWrite) return
      planned.resolve()
      await locked.promise
    }
    const early = timing === 'has planned' ? startSecond() : undefined
    if (early) await planned.promise
    const holder = box.start(holding, {}, first)
    await box.appears('configmap', 'gate')
    locked.resolve()
    const objectWrites = () => proxy.writes().filter(({ url }) => url.includes('/configmaps'))
    return { box, holder, contender: early ?? startSecond(), objectWrites }
  }

  const timings = ['starts later', 'has planned']

  test.concurrent.each(timings)('a new run that %s waits for its lock', async (timing) => {
    const { box, holder, contender, objectWrites } = await contest(timing, await earlierBuild(), {})
    await contender.says('holds revision 2')
    expect(objectWrites()).toEqual([])
    await box.settle('gate', 'good')
    mustBe('deployed', await holder.ended)
    mustBe('deployed', await contender.ended)
    expect([await box.value('a'), await box.names('configmap')]).toEqual(['second', ['a']])
    expect(await box.statuses()).toEqual(['superseded', 'superseded', 'deployed'])
  })

  test.concurrent.each(timings)("a new run's lock keeps out one of it that %s", async (timing) => {
    const { box, holder, contender, objectWrites } = await contest(timing, {}, await earlierBuild())
    expect(mustBe('failed', await contender.ended).log).toContain('written by a newer kube-release')
    await box.settle('gate', 'good')
    mustBe('deployed', await holder.ended)
    expect([objectWrites(), await box.value('a')]).toEqual([[], 'first'])
    expect(await box.statuses()).toEqual(['superseded', 'deployed'])
  })
})
