import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { mustBe } from '../../support/action.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { root } from '../../support/processes.ts'

const fixtures = join(root, '__tests__/fixtures')

// support/write-format-fixture.ts made these. Their hashes cover the namespace, so each needs its own by name.
test.concurrent.each(readdirSync(fixtures).filter((name) => name.startsWith('format-')))(
  'a stored release of %s opens whole, and its lock holds until its run is found dead',
  async (format) => {
    const [box, proxy] = [await sandbox({ namespace: format }), await faultProxy()]
    const fixture = (name) => readFileSync(join(fixtures, format, name), 'utf8')
    const restore = (text) => box.apply(text, '--server-side', '--field-manager=helm')
    const colour = async () => (await box.get('configmap', 'settings')).data.colour
    const uninstall = async () => {
      await box.uninstall({ 'allow-data-loss': true })
      expect([await box.names('configmap,secret,deployment,pvc'), await box.records()]).toEqual([[], []])
    }
    const [manifests, stored] = [fixture('manifests.yaml'), fixture('cluster.json')]

    await restore(stored)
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
    await restore(stored)
    await box.rollback()
    expect(await colour()).toBe('red')
    await uninstall()
    await restore(stored)
    await uninstall()

    // With a heartbeat that cannot have expired, the killed run looks like one that is still at work.
    const later = new Date(Date.now() + 600_000).toISOString()
    await restore(fixture('killed.json').replace(/(?<="kube-release\/heartbeat": ")[^"]+/g, later))
    expect([await colour(), await box.names('configmap')]).toEqual(['green', ['gate', 'settings']])
    const next = box.start(manifests, { kubeconfig: proxy.kubeconfig() })
    await next.says('holds revision 3')
    const early = proxy.writes()
    await box.expireLock()
    expect(mustBe('deployed', await next.ended).warnings).toContain('revision 3')
    expect(early).toEqual([])
    expect([await colour(), await box.names('configmap,job')]).toEqual(['blue', ['settings']])
    expect(await box.statuses()).toEqual(['superseded', 'superseded', 'failed', 'deployed'])
    await uninstall()
    await box.kubectl('delete', 'namespace', box.namespace, '--wait=false')
  }
)
