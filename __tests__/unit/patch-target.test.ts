import { readTarget } from '../../src/manifest/patches/target.ts'
import { configMap } from '../support/objects.ts'

test.each([{ name: '' }, { kind: 'CronJob', name: null }, { labelSelector: '' }])(
  'the target %j is refused',
  (target) => {
    expect(() => readTarget(target)).toThrow('is empty')
  }
)

test('the core group has an empty name', () => {
  expect(readTarget({ group: '', kind: 'ConfigMap' }).matches(configMap('a'), 'shop')).toBe(true)
})
