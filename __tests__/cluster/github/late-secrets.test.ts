import { mustBe } from '../../support/action.ts'
import { sandbox } from '../../support/cluster.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { deployment, envFrom, job, pending, secret } from '../../support/objects.ts'

const value = 'made-by-the-operator'

const notes = { 'depends-on': 'ConfigMap/gate' }

const byVariable = { notes, container: { env: [envFrom('secret', 'late', 'key')] } }

const byVolume = {
  notes,
  container: { volumeMounts: [{ name: 'late', mountPath: '/late' }] },
  pod: { volumes: [{ name: 'late', secret: { secretName: 'late' } }] }
}

const printing = (source) => `echo "key=${source}"; sleep 1; exit 1`

test.concurrent.each([
  ['creates', 'a crashing pod', deployment('web', { ...byVariable, run: printing('$KEY') })],
  ['creates', 'a Job', job('leak', printing('$(cat /late/key)'), byVolume)],
  ['changes', 'a Job', job('leak', printing('$KEY'), byVariable)]
])('a Secret that an operator %s during the deploy is hidden when %s prints it', async (verb, _name, workload) => {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  if (verb === 'changes') await box.apply(secret('late', { key: 'the-value-before' }))
  const inputs = { ...github.inputs, comment: 'with-logs', timeout: '3m' }
  const running = box.start([pending('gate'), workload], inputs, github.run({ pull: 7 }))
  await box.appears('configmap', 'gate')
  const create = () => box.apply(secret('late', { key: value }))
  if (verb === 'changes') await create()
  await box.settle('gate', 'good')
  await box.appears(workload.kind, workload.metadata.name)
  if (verb === 'creates') await create()
  const run = mustBe('failed', await running.ended)
  // The runner is told what to mask by a command that it does not show.
  const shown = [run.everything.replace(/^::add-mask::.*/gm, ''), ...github.edits].join('\n')
  expect(shown).not.toContain(value)
  for (const text of [run.log, github.comments[0].body]) expect(text).toContain('key=***')
})
