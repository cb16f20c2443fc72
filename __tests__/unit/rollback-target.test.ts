import { rollbackTarget } from '../../src/history/rollback-target.ts'
import { whyOutdated } from '../../src/history/outdated-run.ts'

const run = (id, number = id) => ({
  workflow: 'deploy.yml',
  number,
  url: `https://github.example/a/b/actions/runs/${id}`
})

/** `ok` and `bad` are deploys, and `unseen` is one that did not wait; `back 2` and `auto 2` restore revision 2, by hand and after a failure. */
function historyOf(story) {
  return story.split(', ').map((word, index) => {
    const [how, restores] = word.split(' ')
    const rollback = restores && { restores: Number(restores), rolledBackFrom: index }
    const intent = { command: how === 'back' ? 'rollback' : 'deploy' }
    const data = { succeeded: how !== 'bad', isUnverified: how === 'unseen', run: run(index + 1), intent, ...rollback }
    return { number: index + 1, status: how === 'bad' ? 'failed' : 'superseded', description: '', data }
  })
}

test.each([
  ['ok, ok, ok, back 2', 1],
  ['ok, ok, bad, back 2', 1],
  ['ok, ok, ok, back 2, ok', 4],
  ['ok, ok, ok, back 2, bad', 4],
  ['ok, ok, back 1, back 2, ok', 4],
  ['ok, ok, bad, auto 2, ok', 4],
  ['ok, ok, bad, auto 2, ok, back 4', 1]
])('after %s, a rollback goes to %i', (story, number) => {
  const { number: found, warning } = rollbackTarget(historyOf(story), undefined, run(99))
  expect([found, warning]).toEqual([number, undefined])
})

test('after an automatic rollback, a rollback is refused, and names the revision further back', () => {
  expect(() => rollbackTarget(historyOf('ok, ok, bad, auto 2'), undefined, run(99))).toThrow('set revision: 1')
})

test('after its own first attempt, a rollback stays, and names the revision further back', () => {
  expect(rollbackTarget(historyOf('ok, ok, ok, back 2'), undefined, run(4))).toEqual({
    number: 4,
    warning: expect.stringContaining('set revision: 1')
  })
})

test.each([
  ['ok, unseen, ok', 1],
  ['ok, unseen, unseen, bad', 1],
  ['unseen, unseen', 1]
])('after %s, a rollback goes to %i, as unseen revisions come last', (story, number) => {
  expect(rollbackTarget(historyOf(story), undefined, run(99)).number).toBe(number)
})

test.each(['ok', 'bad'])('a re-run that has deployed again (%s) rolls back that deploy, and no more', (how) => {
  const history = historyOf(`ok, ok, back 1, ok, ${how}`)
  for (const index of [1, 2, 4]) history[index].data.run = run(2)
  const { number, warning } = rollbackTarget(history, undefined, run(2))
  expect([number, warning]).toEqual([4, undefined])
})

test('with nothing further back, a rollback is refused', () => {
  expect(() => rollbackTarget(historyOf('ok, ok, back 1'), undefined, run(99))).toThrow('no earlier good revision')
})

test.each([
  ['an earlier run', run(7), true],
  ['its second attempt', { ...run(7), attempt: 2 }, false],
  ['a later run whose numbers have started again', run(50, 1), false],
  ['a run of another workflow', { ...run(7), workflow: 'hotfix.yml' }, false]
])('whether %s gives way', (_name, current, givesWay) => {
  const deployed = [{ status: 'deployed', data: { succeeded: true, run: run(9) } }]
  expect(whyOutdated(current, deployed) !== undefined).toBe(givesWay)
})

test('a run that gives way names the one that has deployed', () => {
  const deployed = [{ status: 'deployed', data: { succeeded: true, run: run(5) } }]
  expect(whyOutdated(run(4), deployed)).toContain('run 5 of deploy')
})

test('a failed revision is refused, and the good ones are named', () => {
  expect(() => rollbackTarget(historyOf('ok, bad, bad'), 2, run(99))).toThrow('Good revisions: 1')
})
