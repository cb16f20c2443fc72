import { sandbox } from '../../support/cluster.ts'
import { scenarios } from '../../support/scenarios.ts'

// Those that can only end at the timeout go first, so that the others run meanwhile.
const slowestFirst = scenarios.toSorted((a, b) => Number(b.early === false) - Number(a.early === false))

test.concurrent.each(slowestFirst)(
  '$name ends as $verdict',
  async ({ name, verdict, says, early, refused, before, manifest }) => {
    const box = await sandbox()
    if (before()) await box.expect(name.startsWith('fix-') ? 'failed' : 'deployed', before(), { timeout: '60s' })
    const run = await box.expect(verdict, manifest(), { timeout: early === false ? '30s' : '60s' })
    if (verdict === 'failed') {
      const report = run.log.slice(run.log.indexOf('✗'))
      expect(report).toContain(says)
      expect(report).toMatch(refused ? /k8s\.yaml:\d+: / : /\(k8s\.yaml:\d+\)[^]*Look further: kubectl/)
      if (refused) expect(await box.statuses()).toEqual(['deployed'])
      expect(/(?<!did not pass )within/.test(report)).toBe(!early)
      expect(run.summary).toContain(says)
    }
    await box.kubectl('delete', 'namespace', box.namespace, '--wait=false')
  }
)
