import { checkGate, digestOf } from '../../src/history/plan-digest.ts'
import { readSettings } from '../../src/inputs/read-settings.ts'
import { configMap } from '../support/objects.ts'

const dropped = { entry: { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'prod', name: 'b' }, action: 'delete' }

function digest({ a = '2', action = 'apply', removes = true, namespace = 'prod', number = 1 }) {
  const desired = { action, resources: [{ object: configMap('a', { a }), declaredName: 'a' }], checks: [] }
  const plan = { desired, history: [{ number, uid: `uid-${number}` }], changes: [], deletions: [dropped], removes }
  return digestOf(plan, 'a1b2c3d4', { name: 'shop', namespace })
}

test('the gate opens for the same plan', () => {
  expect(() => checkGate(digest({}), digest({}))).not.toThrow()
})

test.each([
  ['other manifests', { a: '3' }, 'is out of date: the desired objects differ'],
  ['a run that does not prune', { removes: false }, 'is out of date: the objects to delete or replace differ'],
  ['an uninstall', { action: 'delete' }, 'another release, namespace or command'],
  ['another namespace', { namespace: 'staging' }, 'another release, namespace or command'],
  ['a later revision', { number: 2 }, 'planned on revision 1, now at revision 2']
])('the gate stays shut for %s', (_name, differences, message) => {
  expect(() => checkGate(digest({}), digest(differences))).toThrow(message)
})

test('an empty expect-plan is refused', () => {
  const inputs = new Map(Object.entries({ release: 'shop', manifests: 'k8s', 'expect-plan': '' }))
  expect(() => readSettings(inputs, {})).toThrow('expect-plan is empty')
})
