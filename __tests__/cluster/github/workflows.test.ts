import { globSync } from 'node:fs'
import { withAct } from '../../support/act.ts'
import { toYaml } from '../../support/cluster.ts'
import { idle } from '../../support/objects.ts'
import { root, start } from '../../support/processes.ts'

test('every workflow passes actionlint', async () => {
  const files = globSync(['examples/workflows/*.yml', '.github/workflows/*.yml'], { cwd: root })
  expect(files).toEqual(expect.arrayContaining(['examples/workflows/push.yml', '.github/workflows/ci.yml']))
  expect(await start('actionlint', files).ended).toMatchObject({ code: 0, log: '' })
})

test.concurrent('act runs the push, gate and rollback workflows', async () => {
  const { box, github, act, commit } = await withAct()
  const imageNow = async () => (await box.get('deployment', 'web')).spec.template.spec.containers[0].image
  github.pulls.set(3, 'closed')
  await act('push.yml', 'push')
  expect([await imageNow(), github.comments.length, github.states()]).toEqual([
    `ghcr.io/acme/shop:${commit}`,
    1,
    [['in_progress', 'success']]
  ])
  box.write({ 'k8s/web.yaml': toYaml(idle('web', { run: 'v2', container: { image: 'ghcr.io/acme/shop' } })) })
  expect(await act('gate.yml', 'push')).toMatch(/plan-digest: \S+[^]*✓ Deployed: shop in \w+, revision 2/)
  expect(await act('rollback.yml', 'workflow_dispatch')).toContain('Rolled back to revision 1.')
  expect(github.violations).toEqual([])
})

test.concurrent('act runs the preview workflow: opened, closed and the nightly sweep', async () => {
  const { box, github, act } = await withAct()
  const exists = async (pull) => (await box.get('namespace', `shop-pr-${pull}`)) !== undefined
  for (const pull of [41, 42]) await act('preview.yml', 'pull_request', github.run({ pull, action: 'opened' }).event)
  expect([await exists(41), await exists(42)]).toEqual([true, true])
  for (const pull of [41, 42]) github.pulls.set(pull, 'closed')
  await act('preview.yml', 'pull_request', github.run({ pull: 41, action: 'closed' }).event)
  expect([await exists(41), await exists(42)]).toEqual([false, true])
  await act('preview.yml', 'schedule')
  expect([
    await exists(42),
    github.comments.map(({ body }) => body.includes('**Removed**')),
    github.violations
  ]).toEqual([false, [true, true], []])
})
