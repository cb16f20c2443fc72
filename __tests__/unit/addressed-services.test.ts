import { spareAddressedServices } from '../../src/deletion/rules/guards/addressed-service.ts'
import { entryFor } from '../../src/history/inventory.ts'
import { configMap, deployment, secret, service, statefulSet } from '../support/objects.ts'
import { release, resourcesOf } from '../support/resources.ts'

const db = deployment('db')
const withUrl = (url) => [db, configMap('config', { url })]

test.each([
  ['a URL', withUrl('http://db:5432'), 'protect'],
  ['a URL without a port', withUrl('upstream: http://db/query'), 'protect'],
  ['a host and its port', withUrl('db.ns:5432'), 'protect'],
  ['a full name', withUrl('db.ns.svc.cluster.local'), 'protect'],
  ['a login in a Secret', [db, secret('login', { url: 'postgres://me:pw@db/shop' })], 'protect'],
  ['a variable', [db, deployment('api', { container: { env: [{ name: 'DB_HOST', value: 'db' }] } })], 'protect'],
  ['an argument', [db, deployment('api', { container: { args: ['--database=db:5432'] } })], 'protect'],
  ['a serviceName', [statefulSet('db', { spec: { serviceName: 'db' } })], 'protect'],
  ['a URL, when its pods go too', withUrl('http://db:5432').slice(1), 'delete'],
  ['other hosts', withUrl('http://db-2:5432 http://db.example.com old-db:5432 db.other.svc'), 'delete'],
  ['its name as a word or an image', withUrl('db db:17'), 'delete']
])('a Service that left the manifests, beside %s', (_name, staying, action) => {
  const [gone, ...others] = resourcesOf([service('db', { ports: [{ port: 5432 }] }), ...staying])
  const decide = (allowDataLoss) =>
    spareAddressedServices(
      [{ entry: entryFor(gone), live: gone.object, action: 'delete' }],
      others.map(({ object }) => object),
      { release, isUninstall: false, allowDataLoss }
    )[0].action
  expect([decide(false), decide(true)]).toEqual([action, 'delete'])
})
