import { mustBe } from '../../support/action.ts'
import { decodeRecord, sandbox, toYaml, unique } from '../../support/cluster.ts'
import { faultProxy, killAfter } from '../../support/fault-proxy.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap, failing, idle, secret, service } from '../../support/objects.ts'

/** Each kill costs several runs, so the suite makes only the most telling ones unless this is set. */
const killsAtEveryWrite = Boolean(process.env.KUBE_RELEASE_ALL_KILLS)

// Each kill gets a release of its own, and they share a namespace, which is costly to delete.
const own = (name) => `\${release.name}-${name}`

const upgrade = [
  configMap(own('stays')),
  configMap(own('changes'), { a: '2' }),
  secret(own('added'), { key: 'hunter22' }),
  service(own('web')),
  idle(own('web'), { run: 'true' })
]
const files = {
  'before.yaml': toYaml([...['stays', 'changes', 'dropped'].map((name) => configMap(own(name))), idle(own('web'))]),
  'upgrade.yaml': toYaml(upgrade),
  'bad.yaml': toYaml([configMap(own('stays')), configMap(own('changes'), { a: '2' }), failing(own('bad'))]),
  'after.yaml': toYaml([configMap(own('stays')), configMap(own('changes'), { a: '3' }), idle(own('web'))])
}

const deploy = (name, inputs) => ({ manifests: `${name}.yaml`, ...inputs })

const converged = {
  recovery: deploy('after'),
  recovered: ['deployed'],
  state: { objects: ['changes', 'stays', 'web'], value: '3', open: ['deployed'] }
}
const nothing = { objects: [], value: undefined, open: [] }

const commands = [
  {
    name: 'an install',
    setup: [],
    killed: deploy('upgrade'),
    // An object that only the dead run knew of has to be pruned.
    telling: /^\w+ \S+\/secrets\/\w+-added/,
    uncut: 'deployed',
    least: 7,
    ...converged
  },
  {
    name: 'an upgrade',
    setup: ['before'],
    killed: deploy('upgrade'),
    // Between the commit and the end of the prune.
    telling: /^DELETE \S+-dropped/,
    uncut: 'deployed',
    least: 9,
    ...converged
  },
  {
    name: 'a failed upgrade and its rollback',
    setup: ['before'],
    killed: deploy('bad', { 'rollback-on-failure': true }),
    // Two records are open at once.
    telling: /^POST .*"sh\.helm\.release\.v1\.\w+\.v3"/,
    uncut: 'rolled-back',
    least: 8,
    ...converged
  },
  {
    name: 'a rollback',
    setup: ['before', 'upgrade'],
    killed: { command: 'rollback' },
    telling: /^PATCH \S+-changes/,
    uncut: 'rolled-back',
    least: 8,
    recovery: { command: 'rollback', revision: 1 },
    recovered: ['rolled-back', 'unchanged'],
    state: { objects: ['changes', 'dropped', 'stays', 'web'], value: '1', open: ['deployed'] }
  },
  {
    name: 'an uninstall',
    setup: ['before'],
    killed: { command: 'uninstall' },
    telling: /^DELETE /,
    uncut: 'uninstalled',
    least: 7,
    recovery: { command: 'uninstall' },
    recovered: ['uninstalled'],
    state: nothing
  }
]

async function stateOf(box, release) {
  const all = (await box.list('configmap,secret,service,deployment')).filter(({ metadata }) =>
    metadata.name.includes(release)
  )
  const { records = [], objects = [] } = Object.groupBy(all, ({ metadata }) =>
    metadata.labels.owner === 'helm' ? 'records' : 'objects'
  )
  const named = (name) => objects.find(({ metadata }) => metadata.name === `${release}-${name}`)
  return {
    uid: named('stays')?.metadata.uid,
    objects: objects.map(({ metadata }) => metadata.name.replace(`${release}-`, '')).sort(),
    value: named('changes')?.data.a,
    open: records.map((one) => decodeRecord(one).info.status).filter((one) => one !== 'failed' && one !== 'superseded')
  }
}

/** Kills a run just after the first write that `isLast` picks has reached the server. */
async function killedRun(prepare, number, isLast) {
  const proxy = await faultProxy()
  const { running, recover } = await prepare(proxy.kubeconfig(), number)
  killAfter(proxy, running, (request) => isLast(request, proxy.writes().length))
  const run = await running.ended
  proxy.close()
  return { run, recover, writes: proxy.writes().length }
}

/**
 * Kills a run just after its first write, the next after its second, and so on until one ends by itself.
 * A kill just before a write leaves the same cluster as one just after the write before.
 */
async function killAtEveryWrite({ uncut, least }, prepare) {
  const recoveries = []
  for (let atWrite = 1; ; atWrite++) {
    const { run, recover, writes } = await killedRun(prepare, atWrite, (_request, nth) => nth === atWrite)
    if (run.code !== null) {
      expect(writes).toBeLessThan(atWrite)
      for (const error of await Promise.all(recoveries)) if (error) throw error
      mustBe(uncut, run)
      expect(recoveries.length).toBeGreaterThanOrEqual(least)
      return
    }
    recoveries.push(recover().catch((error) => new Error(`Killed at write ${atWrite}: ${error.message}`)))
  }
}

async function killAtTellingWrite({ telling }, prepare) {
  const { run, recover } = await killedRun(prepare, 1, ({ method, url, body }) =>
    telling.test(`${method} ${url} ${body}`)
  )
  expect(run).toMatchObject({ code: null })
  await recover()
}

const sweep = killsAtEveryWrite ? killAtEveryWrite : killAtTellingWrite

test.concurrent.each(commands)(
  'killed at a write of $name, the next run converges',
  async ({ setup, killed, recovery, recovered, state, ...kills }) => {
    const box = await sandbox()
    box.write(files)
    await sweep(kills, async (kubeconfig) => {
      const release = unique('r')
      for (const name of setup) await box.deploy(null, deploy(name, { release }))
      const before = setup.length > 0 && state !== nothing ? await stateOf(box, release) : undefined
      const recover = async () => {
        await box.expireLock(release)
        await box.expect(recovered, null, { ...recovery, release })
        const { uid, ...after } = await stateOf(box, release)
        expect(after).toEqual(state)
        if (before) expect(uid).toBe(before.uid)
      }
      return { running: box.start(null, { ...killed, release, kubeconfig }), recover }
    })
  },
  480_000
)

test.concurrent(
  "killed at a write of a preview's teardown, the next teardown leaves nothing",
  async () => {
    const [github, release] = [await loopbackGitHub(`acme/${unique('shop')}`), unique('shop')]
    await sweep({ telling: /^DELETE /, uncut: 'uninstalled', least: 4 }, async (kubeconfig, pull) => {
      const name = `${release}-pr-${pull}`
      const box = await sandbox({ exists: false, namespace: name })
      const inputs = { ...github.inputs, release, namespace: '', preview: true, comment: false, timeout: '3m' }
      await box.deploy([configMap('a'), idle('web')], inputs, github.run({ pull }))
      github.pulls.set(pull, 'closed')
      const closed = github.run({ pull, action: 'closed', number: 2 })
      const recover = async () => {
        await box.expireLock(name)
        const { log } = await box.expect('uninstalled', null, inputs, closed)
        if (await box.get('namespace', name)) throw new Error(`The namespace is still there:\n${log}`)
      }
      return { running: box.start(null, { ...inputs, kubeconfig }, closed), recover }
    })
  },
  480_000
)
