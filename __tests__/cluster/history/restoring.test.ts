import { mustBe } from '../../support/action.ts'
import { deny } from '../../support/admission.ts'
import { byHand, ownedBy } from '../../support/by-hand.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { claim, configMap, definition, idle, pending, widget } from '../../support/objects.ts'
import { eventually, sleep } from '../../support/processes.ts'
import { doomed } from '../../support/stand-ins.ts'
import { storageClassWithVolume } from '../../support/volumes.ts'

const undo = { 'rollback-on-failure': true }

const at = (a) => configMap('a', { a })

/** Holds back the answer to the creation of revision 3 for longer than the time between two heartbeats. */
async function slowAtRollback() {
  let held
  const proxy = await faultProxy((request) => {
    if (request.method === 'POST' && request.body.includes('"sh.helm.release.v1.shop.v3"'))
      request.onAnswer = () => (held ??= sleep(7000))
  })
  return { kubeconfig: proxy.kubeconfig(), wasHeld: () => held !== undefined }
}

test.concurrent.each(['main', 'post'])(
  "the %s step's rollback survives a heartbeat of the failed revision just after its own record is made",
  async (step) => {
    const [box, { kubeconfig, wasHeld }] = [await sandbox(), await slowAtRollback()]
    await box.deploy(at('1'))
    const running = box.start([at('2'), pending('gate', { 'depends-on': 'ConfigMap/a' })], { ...undo, kubeconfig })
    await box.appears('configmap', 'gate')
    if (step === 'main') {
      await box.settle('gate', 'bad')
      mustBe('rolled-back', await running.ended)
    } else {
      running.child.kill('SIGINT')
      await (await running.ended).post()
    }
    expect([wasHeld(), await box.value('a'), await box.names('configmap')]).toEqual([true, '1', ['a']])
    expect(await box.statuses()).toEqual(['superseded', 'failed', 'deployed'])
  }
)

test.concurrent(
  'a rollback, automatic or asked for, keeps and names a claim that has grown, and restores the rest',
  async () => {
    const [box, proxy] = [await sandbox(), await faultProxy()]
    const names = ['alone', 'asked', 'automatic']
    const classes = await Promise.all(names.map(() => storageClassWithVolume(box)))
    const claims = (...grown) =>
      names.map((name, index) =>
        claim(name, {
          storageClassName: classes[index],
          resources: { requests: { storage: grown.includes(name) ? '2Gi' : '1Gi' } }
        })
      )
    const bad = doomed('web', {
      run: 'bad',
      notes: { 'depends-on': names.map((name) => `PersistentVolumeClaim/${name}`).join(', ') }
    })
    const restoresAllBut = async (name, { warnings }) => {
      expect(warnings).toMatch(new RegExp(`PersistentVolumeClaim/${name}.*storage`))
      expect((await box.get('pvc', name)).spec.resources.requests.storage).toBe('2Gi')
      const { command } = (await box.get('deployment', 'web')).spec.template.spec.containers[0]
      expect([command.at(-1), await box.value('a')]).toEqual(['good', '1'])
    }
    const good = [at('1'), idle('web', { run: 'good' })]
    await box.deploy([...claims(), ...good])
    await eventually(async () => (await box.list('pvc')).every(({ status }) => status.phase === 'Bound'))

    // Where the claim is the one difference, nothing is written.
    await box.deploy([...claims('alone'), ...good])
    await restoresAllBut('alone', await box.rollback({ kubeconfig: proxy.kubeconfig() }))
    expect(proxy.writes().filter(({ url }) => !url.includes('/secrets'))).toEqual([])

    await box.fail([...claims('alone', 'asked'), at('2'), bad])
    await restoresAllBut('asked', await box.rollback())
    expect((await box.statuses()).slice(2)).toEqual(['superseded', 'failed', 'deployed'])

    // A revision that was restored in part is the one that the next failure goes back to.
    await restoresAllBut('automatic', await box.expect('rolled-back', [...claims(...names), at('3'), bad], undo))
    expect((await box.statuses()).slice(4)).toEqual(['superseded', 'failed', 'deployed'])
    await box.expect('rolled-back', [...claims(...names), at('4'), bad], undo)
    const sizes = (await box.list('pvc')).map(({ spec }) => spec.resources.requests.storage)
    expect([await box.value('a'), sizes]).toEqual(['1', ['2Gi', '2Gi', '2Gi']])
  }
)

test.concurrent(
  'a rollback goes round what is now immutable, in use, refused by a policy, no longer served or owned by another release',
  async () => {
    const box = await sandbox()
    const group = `${unique('g')}.example.com`
    const crd = definition(group, { versions: ['v2', 'v1'] })
    const hand = byHand(box)
    await hand.define(crd)
    const mounted = (a) => ({ ...configMap('mounted', { a }, { replace: 'true' }), immutable: true })
    const policed = (a) => configMap('policed', { a, policed: 'yes' })
    await box.deploy([at('1'), configMap('frozen'), mounted('1'), policed('1'), configMap('moved'), widget(group, 'w')])
    await box.deploy([
      at('2'),
      { ...configMap('frozen', { a: '2' }), immutable: true },
      mounted('2'),
      policed('2'),
      { ...widget(group, 'w', { size: 2 }), apiVersion: `${group}/v2` }
    ])
    await hand.create(ownedBy('other', box, configMap('moved', { a: 'theirs' })))
    await hand.createPod('theirs', { pod: { volumes: [{ name: 'config', configMap: { name: 'mounted' } }] } })
    crd.spec.versions[1].served = false
    await hand.patch('crd', crd.metadata.name, crd)
    const unless = "!('policed' in object.data) || object.data.a != '1'"
    await deny(box, { resource: 'configmaps', operation: 'UPDATE', message: 'too old', unless })
    await eventually(() => box.refuses(policed('1'), 'too old'))

    const { warnings } = await box.rollback()
    for (const name of ['ConfigMap/frozen', 'ConfigMap/mounted', 'ConfigMap/policed', 'ConfigMap/moved', 'Widget/w'])
      expect(warnings).toContain(name)
    expect(await Promise.all(['a', 'frozen', 'mounted', 'policed', 'moved'].map(box.value))).toEqual([
      '1',
      '2',
      '2',
      '2',
      'theirs'
    ])
    expect((await box.get(`widgets.v2.${group}`, 'w')).spec.size).toBe(2)

    // What could not go back is still the release's own.
    await hand.delete('pod', 'theirs')
    await box.uninstall()
    expect([await box.names('configmap'), await box.names(`widgets.v2.${group}`)]).toEqual([['moved'], []])
    await hand.delete('crd', crd.metadata.name)
  }
)

test.concurrent(
  'what a write creates only after its run was killed, cleaned up or rolled back is deleted later',
  async () => {
    const box = await sandbox()
    const delayed = new Map()
    const proxy = await faultProxy((request) => {
      const name = request.isWrite && /\/configmaps\/(late-\w+)/.exec(request.url)?.[1]
      if (!name) return undefined
      if (delayed.has(name)) return 403
      delayed.set(name, request)
      return name === 'late-killed' ? 'stall' : 'reset'
    })
    const kubeconfig = proxy.kubeconfig()
    const deletedBy = async (running) => {
      for (const request of delayed.values()) expect(await proxy.deliver(request)).toBe(201)
      const { changes } = await running()
      for (const name of delayed.keys()) expect(changes[`ConfigMap/${name}`]).toBe('deleted')
      delayed.clear()
      return box.names('configmap')
    }
    await box.deploy(at('1'))
    const killed = box.start([at('1'), configMap('late-killed')], { kubeconfig })
    await eventually(() => delayed.size > 0)
    killed.child.kill('SIGKILL')
    await killed.ended
    await box.expireLock()
    await box.deploy(at('2'))
    await box.expect('rolled-back', [at('2'), configMap('late-undone')], { ...undo, kubeconfig })
    await box.fail([at('2'), configMap('late-cleaned')], { 'cleanup-on-fail': true, kubeconfig })
    expect(await deletedBy(() => box.deploy(at('2')))).toEqual(['a'])

    await box.expect('rolled-back', [at('2'), configMap('late-again')], { ...undo, kubeconfig })
    expect(await deletedBy(box.uninstall)).toEqual([])
  }
)
