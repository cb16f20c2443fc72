import { sandbox } from '../support/cluster.ts'
import { loopbackGitHub } from '../support/github.ts'
import { configMap } from '../support/objects.ts'

test('a recreated workflow deploys although its run numbers start again; an older run is skipped with a warning', async () => {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  const run = (status, number, id) => {
    const { env, event } = github.run({ number })
    return box.expect(status, configMap('a', { a: id }), {}, { event, env: { ...env, GITHUB_RUN_ID: id } })
  }
  await run('deployed', 500, '7000')
  await run('deployed', 1, '8000')
  expect((await run('skipped', 501, '7001')).warnings).toMatch(/Nothing was deployed.*Re-run this job/)
  expect(await box.value('a')).toBe('8000')
})
