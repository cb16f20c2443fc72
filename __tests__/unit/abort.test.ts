import { fateOf, whatToAbort } from '../../src/history/abort-target.ts'
import { displacedRollouts } from '../../src/history/displaced.ts'
import { isStartedLater, whyOutdated } from '../../src/history/outdated-run.ts'
import { stubManifest } from '../../src/manifest/stored.ts'
import type { Run } from '../../src/model/revision.ts'
import { planTidying } from '../../src/store/rules/tidying.ts'
import { revisionOf } from '../support/decisions.ts'

const made = (command: string, number: number, status: string, data = {}) =>
  revisionOf(number, status, [], { intent: { command }, ...data })
const deploy = (number: number, status: string, data = {}) => made('deploy', number, status, data)
const undo = (command: string, status: string) => made(command, 3, status, { restores: 1, rolledBackFrom: 2 })
const stable = { ...deploy(1, 'deployed'), manifest: 'stable' }
const paused = { ...deploy(2, 'pending-upgrade', { isPaused: true }), description: 'Paused at 10%', manifest: 'held' }
const helms = { number: 3, status: 'deployed', description: 'Rollback to 1', manifest: 'restored' }

test.each([
  ['no release', [], false, undefined],
  ['a finished deploy', [stable], false, undefined],
  ['a failed deploy', [stable, deploy(2, 'failed')], false, undefined],
  ['a pause', [stable, paused], false, 'paused'],
  ['a running deploy', [stable, deploy(2, 'pending-upgrade')], false, 'running'],
  ['a running first install', [deploy(1, 'pending-install')], false, 'running'],
  ['a running rollback', [stable, undo('rollback', 'pending-rollback')], false, undefined],
  ['a running automatic rollback', [stable, undo('deploy', 'pending-rollback')], false, undefined],
  ['a running uninstall', [stable, made('uninstall', 2, 'pending-upgrade')], false, undefined],
  ['a kill before the commit', [stable, deploy(2, 'failed')], true, 'unfinished'],
  ['a kill after the commit', [stable, deploy(2, 'deployed')], true, 'promoted'],
  ['a kill late in an abort', [stable, undo('abort', 'deployed')], true, 'unfinished'],
  ['a kill late in an automatic rollback', [stable, undo('deploy', 'deployed')], true, 'unfinished'],
  ['helm rollback during a pause', [stable, paused, helms], true, 'unfinished'],
  ['leftovers with nothing to go back to', [deploy(1, 'failed')], true, undefined]
])('what there is to abort: %s', (_name, history, hasLeftovers, expected) => {
  expect(whatToAbort(history, hasLeftovers)).toBe(expected)
})

test.each([
  ['finished', [deploy(2, 'deployed')], 'deployed'],
  ['finished, and was followed', [deploy(2, 'superseded'), deploy(3, 'deployed')], 'deployed'],
  ['failed', [deploy(2, 'failed')], 'stopped'],
  ['paused', [paused], 'stopped'],
  ['rolled back', [deploy(2, 'failed'), undo('deploy', 'deployed')], 'rolled-back'],
  ['rolled back, and was trimmed', [undo('deploy', 'deployed'), deploy(4, 'pending-upgrade')], 'rolled-back'],
  ['could not roll back', [deploy(2, 'failed'), undo('deploy', 'failed')], 'stopped'],
  ['failed, and was followed', [deploy(2, 'failed'), deploy(3, 'pending-upgrade')], 'replaced']
])('a deploy that was asked to stop, and %s', (_name, revisions, expected) => {
  expect(fateOf(2, [stable, ...revisions]).is).toBe(expected)
})

const run = (id: number, more: Run = {}): Run => ({
  repository: 'acme/shop',
  workflow: 'deploy',
  url: `https://github.example/acme/shop/actions/runs/${id}`,
  ...more
})

test.each([
  ['a greater id', run(10), run(9), true],
  ['a greater id in another workflow', run(10, { workflow: 'hotfix' }), run(9), true],
  ['the same run', run(9), run(9, { attempt: 2 }), false],
  ['a smaller id', run(8), run(9), false],
  ['another repository', run(10, { repository: 'acme/other' }), run(9), false],
  ['a rollout from a command line', { repository: 'acme/shop' }, run(9), false],
  ['an abort from a command line', run(10), { repository: 'acme/shop' }, false],
  ['Helm', undefined, run(9), false]
])('started later: %s', (_name, rollout, abort, expected) => {
  expect(isStartedLater(rollout, abort)).toBe(expected)
})

test('an abort does not hold back an earlier run of its workflow', () => {
  const after = (command: string) => whyOutdated(run(5), [made(command, 3, 'deployed', { run: run(6) })])
  expect([after('abort'), after('deploy')]).toEqual([undefined, expect.stringContaining('A newer run')])
})

test.each([
  ['an abort', [stable, paused], undo('abort', 'deployed'), 'Aborted at 10%', 'stable'],
  ['a deploy', [stable, paused], deploy(3, 'failed'), 'Replaced by revision 3 while paused at 10%', 'stable'],
  [
    'helm rollback',
    [paused, helms],
    made('abort', 4, 'deployed'),
    'Replaced by revision 3 while paused at 10%',
    'restored'
  ],
  ['a large release', [{ ...stable, isStub: true }, paused], undo('abort', 'deployed'), 'Aborted at 10%', stubManifest]
])('closing a paused record after %s', (_name, history, latest, description, manifest) => {
  const { newStatuses } = planTidying({ index: { records: [], attachments: [] }, history }, latest, 10)
  expect(newStatuses.flatMap(({ pause }) => pause ?? [])).toEqual([{ description, manifest }])
})

test('a promotion does not displace its own pause', () => {
  expect(displacedRollouts([stable, paused], deploy(2, 'deployed'))).toEqual([])
})
