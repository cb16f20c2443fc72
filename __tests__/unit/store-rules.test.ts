import { isLastHeldBy, isLocked, lockedRevision, lastHeartbeat } from '../../src/lock/lock-state.ts'
import { mustRead } from '../../src/store/rules/stored-release.ts'
import { planTidying } from '../../src/store/rules/tidying.ts'
import { revisionOf } from '../support/decisions.ts'

const ours = (status) => revisionOf(9, status)
const helms = (status, description = '') => ({ number: 9, status, description })

test.each([
  ['the latest', 'failed', [], true],
  ['one behind a good revision of ours', 'superseded', [ours('deployed')], false],
  ['a failed one behind it', 'failed', [ours('deployed')], false],
  ['one that is still marked deployed', 'deployed', [ours('deployed')], true],
  ['one that a killed run left', 'pending-upgrade', [ours('deployed')], true],
  ['one of unknown status', 'unknown', [ours('deployed')], true],
  ['one that may be the last good one', 'superseded', [ours('failed')], true],
  ['a failed one on the way to that', 'failed', [ours('failed')], false],
  [
    'one behind a failure that Helm superseded',
    'superseded',
    [helms('superseded', 'Upgrade "a" failed'), ours('failed')],
    true
  ],
  ["one behind Helm's good revision and our failed one", 'superseded', [helms('deployed'), ours('failed')], false],
  ["one behind Helm's revisions alone", 'failed', [helms('deployed')], true],
  ['the one that a pending revision started from', 'failed', [ours('pending-upgrade')], true],
  ['the one before that', 'failed', [ours('failed'), ours('pending-upgrade')], false],
  ['one from before an uninstall', 'superseded', [ours('uninstalled')], false]
])('reading a record: %s', (_name, status, later, expected) => {
  expect(mustRead(status, later)).toBe(expected)
})

const indexed = (number, suffix = '') => ({ name: `v${number}${suffix}`, labels: { version: String(number) } })

/** The last status is the latest revision's. An `unread` record is only in the index. */
function tidy(statuses, { most = 10, attachments = [], parts, data } = {}) {
  const all = statuses.map((status, index) => ({ ...revisionOf(index + 1, status, [], data?.[index + 1]), parts }))
  const index = { records: all.map(({ number }) => indexed(number)), attachments }
  const history = all.slice(0, -1).filter(({ status }) => status !== 'unread')
  const { toDelete, newStatuses } = planTidying({ index, history }, all.at(-1), most)
  return [toDelete.map(({ name }) => name), newStatuses.map(({ record, status }) => `v${record.number} ${status}`)]
}

const unverified = { 3: { isUnverified: true, lastWorking: 1 } }

test.each([
  ['a good deploy', ['deployed', 'deployed'], {}, [], ['v1 superseded']],
  ['a failed deploy', ['deployed', 'failed'], {}, [], []],
  ['a killed run', ['deployed', 'pending-upgrade', 'failed'], {}, [], ['v2 failed']],
  ['closed records', ['superseded', 'failed', 'deployed'], {}, [], []],
  ['a history that is just full', ['unread', 'deployed', 'deployed'], { most: 3 }, [], ['v2 superseded']],
  ['one too many', ['unread', 'deployed', 'deployed'], { most: 2 }, ['v1'], ['v2 superseded']],
  ['no limit', ['unread', 'unread', 'deployed'], { most: 0 }, [], []],
  ['a record that is trimmed anyway', ['deployed', 'deployed'], { most: 1 }, ['v1'], []],
  ['failures after the last good one', ['deployed', 'unread', 'failed', 'failed'], { most: 1 }, ['v2', 'v3'], []],
  ['one that was not seen to work', ['unread', 'deployed', 'deployed'], { most: 1, data: unverified }, ['v2'], []]
])('tidying after %s', (_name, statuses, given, deleted, changed) => {
  expect(tidy(statuses, given)).toEqual([deleted, changed])
})

test("tidying leaves a later run's record alone", () => {
  const history = [revisionOf(2, 'pending-upgrade')]
  const stored = { index: { records: [indexed(1), indexed(2)], attachments: [] }, history }
  expect(planTidying(stored, revisionOf(1, 'deployed'), 1)).toEqual({ toDelete: [], newStatuses: [] })
})

const parts = { count: 1, sha256: 'abcdef0123' }

test.each([
  ['a heartbeat', indexed(3, '.heartbeat'), { parts }, true],
  ["a later run's heartbeat", indexed(4, '.heartbeat'), { parts }, false],
  ["a later run's part", indexed(4, '.part-00000000-1'), { parts }, false],
  ['a part of the latest record', indexed(3, '.part-abcdef01-1'), { parts }, false],
  ['a part of an earlier record', indexed(2, '.part-abcdef01-1'), { parts }, false],
  ["a part of a record's earlier content", indexed(3, '.part-00000000-1'), { parts }, true],
  ['a part of a record that is whole', indexed(2, '.part-abcdef01-1'), {}, true],
  ['a part of a record that was not read', indexed(1, '.part-00000000-1'), { parts }, false],
  ['a part of a trimmed record', indexed(1, '.part-abcdef01-1'), { parts, most: 2 }, true]
])('tidying %s', (_name, attachment, given, goes) => {
  const [deleted] = tidy(['unread', 'deployed', 'deployed'], { ...given, attachments: [attachment] })
  expect(deleted.includes(attachment.name)).toBe(goes)
})

const second = (count) => new Date(count * 1000).toISOString()
const record = (status, mark, more = {}) => ({
  labels: { version: '2', status },
  annotations: mark && { 'kube-release/lock': mark, 'kube-release/heartbeat': second(5) },
  creationTimestamp: second(1),
  ...more
})
const storedWith = (...records) => ({ history: records.map((metadata) => ({ secret: { metadata } })) })

test.each([
  ['a run at work', 'pending-upgrade', 'me/3', true],
  ['a run that is still pruning', 'deployed', 'me/3', true],
  ['a run that has ended', 'deployed', 'me/released', false],
  ['a paused rollout', 'pending-upgrade', 'me/released', false],
  ['Helm at work', 'pending-install', undefined, true],
  ['Helm uninstalling', 'uninstalling', undefined, true],
  ['Helm having ended', 'failed', undefined, false]
])('the lock, with %s', (_name, status, mark, expected) => {
  const latest = record(status, mark)
  expect(isLocked(latest)).toBe(expected)
  expect(lockedRevision(storedWith(record('pending-install'), latest))?.secret.metadata).toBe(
    expected ? latest : undefined
  )
})

const heartbeat = (number, at) => ({ ...indexed(number), annotations: { 'kube-release/heartbeat': second(at) } })
const edited = { managedFields: [{ time: second(7) }, {}] }

test.each([
  ['our record', record('pending-upgrade', 'me/1'), [], 5, 30],
  ['a newer heartbeat beside it', record('pending-upgrade', 'me/1'), [heartbeat(2, 9), indexed(2)], 9, 30],
  ['an older heartbeat', record('pending-upgrade', 'me/1'), [heartbeat(2, 3)], 5, 30],
  ["another revision's heartbeat", record('pending-upgrade', 'me/1'), [heartbeat(1, 9)], 5, 30],
  ["Helm's upgrade", record('pending-upgrade', undefined, edited), [heartbeat(2, 9)], 1, 900],
  ["Helm's uninstall", record('uninstalling', undefined, edited), [], 7, 900]
])('the last sign of life: %s', (_name, metadata, attachments, at, expiry) => {
  expect(lastHeartbeat(metadata, { records: [metadata], attachments })).toEqual({
    at: at * 1000,
    expiryMs: expiry * 1000
  })
})

test.each([
  ['holds it', ['me/3'], true],
  ['has released it', ['me/released'], true],
  ['was taken over', ['me-too/0'], false],
  ['was followed by another run', ['me/released', 'you/0'], false],
  ['was followed by Helm', ['me/released', undefined], false],
  ['finds no history', [], false]
])('the last holder, for a run that %s', (_name, marks, expected) => {
  expect(isLastHeldBy(storedWith(...marks.map((mark) => record('failed', mark))), 'me')).toBe(expected)
})
