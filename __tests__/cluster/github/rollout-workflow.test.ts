import { readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { withAct } from '../../support/act.ts'
import { toYaml } from '../../support/cluster.ts'
import { idle } from '../../support/objects.ts'
import { root } from '../../support/processes.ts'
import { serviceFor, versionedApp } from '../../support/versioned-app.ts'

const examples = join(root, 'examples/workflows')

test('act runs the canary workflow: a first install, a rejected canary and an approved one', async () => {
  const { box, github, act } = await withAct()
  const push = (version: string, file = 'canary.yml'): Promise<string> => {
    // The test cluster cannot pull the workflow's image, so that goes to a Deployment without pods.
    const worker = idle('worker', { container: { image: 'ghcr.io/acme/shop' } })
    box.write({ 'k8s/web.yaml': toYaml([versionedApp('web', version), serviceFor('web'), worker]) })
    return act(file, 'push', {}, ['--var', 'CANARY_STEP=1s'])
  }
  const running = async (): Promise<string[]> =>
    (await box.list('deployment')).flatMap(({ spec }) => spec.template.spec.containers[0].env?.[0].value ?? [])
  await push('v1')

  // act has no reviewers. On GitHub a rejection fails the job before its first step, as this step does.
  const workflow = readFileSync(join(examples, 'canary.yml'), 'utf8')
  box.write({ 'rejected.yml': workflow.replace(/(\n {2}promote:[^]*? {4}steps:\n)/, '$1      - run: exit 1\n') })
  const rejected = relative(examples, join(box.cwd, 'rejected.yml'))
  await expect(push('v2', rejected)).rejects.toThrow(/Paused[^]*Canary\/abort.*Job succeeded/)
  expect(await running()).toEqual(['v1'])

  expect(await push('v3')).toMatch(/Paused[^]*Canary\/promote.*Promoted: shop/)
  expect(await running()).toEqual(['v3'])
  expect(await box.statuses()).toEqual(['superseded', 'failed', 'superseded', 'deployed'])
  expect([github.states().at(-1).at(-1), github.violations]).toEqual(['success', []])
  expect(github.states().map((states) => states.at(-1))).not.toContain('in_progress')
})
