import { earlierImagesOf } from '../../src/history/workload-revisions.ts'
import { matchImages } from '../../src/images/rules/workload-images.ts'
import { readSettings } from '../../src/inputs/read-settings.ts'
import { parseImageRule } from '../../src/model/image.ts'
import { idle } from '../support/objects.ts'

const web = idle('web', {
  container: { image: 'r.io/shop:1' },
  pod: { initContainers: [{ name: 'migrate', image: 'r.io/shop:0' }] }
})

const matched = (...rules) => matchImages([web], rules.map(parseImageRule)).images.get(web)

test.each([
  ['r.io/shop:2', { app: 'r.io/shop:2', migrate: 'r.io/shop:2' }],
  ['app=r.io/shop:2', { app: 'r.io/shop:2' }],
  ['r.io/shop=mirror.io/shop', { app: 'mirror.io/shop:1', migrate: 'mirror.io/shop:0' }],
  ['former.io/shop=r.io/shop:2', { app: 'r.io/shop:2', migrate: 'r.io/shop:2' }]
])('%s is set on a workload', (rule, images) => {
  expect(matched(rule)).toEqual(images)
})

test.each([
  [['r.io/other:2'], 'matches no container'],
  [['ap=r.io/shop:2'], 'matches no container'],
  [['r.io/shop:2', 'app=r.io/shop:3'], 'both match the container app']
])('%j is refused', (rules, message) => {
  expect(() => matched(...rules)).toThrow(message)
})

test.each([
  [{ images: '' }, 'needs images'],
  [{ manifests: 'k8s', strategy: 'canary' }, 'cannot be used with manifests, strategy'],
  [{ preview: 'true' }, 'cannot be used with preview'],
  [{ workloads: 'Service/web' }, 'is not a Deployment, StatefulSet, DaemonSet or CronJob']
])('workloads with %j are refused', (inputs, message) => {
  const given = { release: 'shop', workloads: 'deployment.apps/web', images: 'r.io/shop:2', ...inputs }
  expect(() => readSettings(new Map(Object.entries(given)), {})).toThrow(message)
})

/** From `container: 'found>set'`. */
function revision(changes) {
  const containers = Object.entries(changes).map(([name, change]) => {
    const [found, image] = change.split('>')
    return { name, found, image }
  })
  return { data: { workloads: [{ id: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }, containers }] } }
}

test.each([
  ['what somebody else had set', [{ app: 'hotfix>2' }], false, { app: 'hotfix' }],
  ['what the revision had set, if it is named', [{ app: 'hotfix>2' }], true, { app: '1' }],
  ['what the earliest of several found', [{ app: '1>2' }, { app: '2>3' }], false, { app: '1' }],
  ['a container that was first set later', [{ app: '1>1' }, { proxy: 'a>b' }], true, { app: '1', proxy: 'a' }],
  ['nothing that no later revision changed', [{ app: 'hotfix>hotfix' }], false, {}]
])('a rollback restores %s', (_name, later, isExact, images) => {
  expect(earlierImagesOf(revision({ app: '0>1' }), later.map(revision), isExact)[0].images).toEqual(images)
})

test('a workload that the first deploy did not change is still part of revision 0', () => {
  expect(earlierImagesOf({ data: { workloads: [] } }, [revision({ app: '1>1' })], false)).toMatchObject([
    { images: {} }
  ])
})
