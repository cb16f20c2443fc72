import { actIn } from '../../support/act.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { documentedRules } from '../../support/roles.ts'
import { teamExample, teamImages, teamSecrets } from '../../support/team-example.ts'

test('through the example workflows: a gate, a rollback and a hold, a held push, a hotfix, and a freeze', async () => {
  const [{ production }, github] = [await teamExample(), await loopbackGitHub()]
  const secrets = Object.entries({
    ...teamSecrets,
    READER_KUBECONFIG: btoa(
      await production.account(documentedRules('reader'), { inCluster: documentedRules('shop-production-reader') })
    )
  }).flatMap(([name, value]) => ['-s', `${name}=${value}`])
  const { act, git } = await actIn(production, github)
  const run = (file, name, inputs) => act(file, name, inputs && { inputs }, secrets)
  let head = github.history.commit(undefined, await git('rev-parse', 'HEAD'))
  const merge = async (number, title) => {
    await git('commit', '--allow-empty', '-qm', title)
    head = github.history.squash(head, number, { title, sha: await git('rev-parse', 'HEAD') })
  }
  const served = async () =>
    (await production.get('deployment', 'web')).spec.template.spec.containers[0].image.split(':')[1]

  const first = head
  for (const [index, title] of ['Add coupons', 'Fix the total', 'Cache the page'].entries())
    await merge(11 + index, title)
  const installed = { ...production.inputs, commit: first, images: teamImages({ web: first, api: first }) }
  await production.deploy(null, installed)

  const [plan, approved] = (await run('gate.yml', 'push')).split(/plan-digest: /)
  expect(plan).toMatch(/Ships: 3 pull requests: #13 Cache the page, #12 Fix the total, #11 Add coupons · compare/)
  const images = teamImages({ api: first.slice(0, 12), web: first.slice(0, 12) }).map(
    (old) => `${old} → ${head.slice(0, 12)}`
  )
  expect(/Images: (.*)/.exec(plan)[1].split(', ').sort()).toEqual(images)
  expect(plan).toMatch(/may restart StatefulSet\/db [^]*because this account can only read/)
  expect(plan).not.toContain('::warning')
  expect([approved, await production.page('/')]).toEqual([
    expect.stringContaining('Shipped: 3 pull requests'),
    expect.stringContaining(head)
  ])

  expect(await run('rollback.yml', 'workflow_dispatch', { hold: 'Totals are wrong' })).toContain(
    'Took back: 3 pull requests'
  )
  await merge(14, 'Fix the total again')
  await expect(run('gate.yml', 'push')).rejects.toThrow(
    /Held: Totals are wrong[^]*Plan: shop[^]*Stopped by a hold: shop/
  )
  expect([await served(), (await production.records()).length]).toEqual([first, 3])

  expect(await run('gate.yml', 'workflow_dispatch', { hotfix: 'true' })).toContain('Shipped: 4 pull requests')
  expect(await served()).toBe(head)
  const onCall = (command) => run('hold.yml', 'workflow_dispatch', { command })
  expect(await onCall('status')).toMatch(/\(ignored the hold\)[^]*Held: Totals are wrong[^]*Serving: revision 4/)
  expect(await onCall('resume')).toContain('This hold has ended: Totals are wrong')
  await production.expect('unchanged', null, production.inputs)

  expect(await run('freeze.yml', 'schedule')).toMatch(/Held: Weekend freeze\. .*, until 20\d\d-/)
  await production.expect('held', null, production.inputs)
  expect(github.violations).toEqual([])
}, 900_000)
