import * as fc from 'fast-check'
import { keyOf, parseObjectName } from '../../src/model/identity.ts'
import { withOwnership } from '../../src/model/ownership.ts'
import { urlOf } from '../../src/wiring/rules/url.ts'
import { decideDeletion } from '../../src/deletion/rules/object-guards.ts'
import { isGood, lastGood } from '../../src/history/revisions.ts'
import { revisionsToTrim } from '../../src/history/trim.ts'
import { rollbackTarget } from '../../src/history/rollback-target.ts'
import { entryFor, inventoryFor, isRestorable, knownInventory } from '../../src/history/inventory.ts'
import { claim, configMap, object, secret, widget } from '../support/objects.ts'
import { release, resourcesOf, targetOf } from '../support/resources.ts'

const keep = { 'helm.sh/resource-policy': 'keep' }
const finalized = { ...widget('example.com', 'w'), metadata: { name: 'w', finalizers: ['x'] } }

test.each([
  ['an ordinary object', configMap('a'), {}, 'delete'],
  ['one marked keep, whatever is allowed', configMap('a', {}, keep), { allowDataLoss: true }, 'keep'],
  [
    'one that another release has',
    configMap('a'),
    { owner: { ...release, name: 'other' }, allowDataLoss: true },
    'keep'
  ],
  ['one of a namesake in another namespace', configMap('a'), { owner: { ...release, namespace: 'other' } }, 'keep'],
  [
    'an external one that carries our tags',
    configMap('a', {}, { mode: 'external' }),
    { allowDataLoss: true },
    'forget'
  ],
  ['a patched one that carries our tags', configMap('a', {}, { mode: 'patch' }), { allowDataLoss: true }, 'forget'],
  ['a claim', claim('data'), {}, 'protect'],
  [
    'a claim that is named',
    claim('data'),
    { allowDataLoss: [parseObjectName('PersistentVolumeClaim/data')] },
    'delete'
  ],
  [
    'a claim when another is named',
    claim('data'),
    { allowDataLoss: [parseObjectName('PersistentVolumeClaim/logs')] },
    'protect'
  ],
  ['a volume', object('v1', 'PersistentVolume', 'v'), { isUninstall: true }, 'protect'],
  ['a create-only Secret', secret('s', {}, { mode: 'create-only' }), { isUninstall: true }, 'protect'],
  ['a custom resource with a finalizer', finalized, {}, 'protect'],
  ['the same in an uninstall', finalized, { isUninstall: true }, 'delete']
])('deleting %s', (_name, manifest, { owner = release, ...policy }, action) => {
  const [resource] = resourcesOf([manifest])
  expect(
    decideDeletion(entryFor(resource), withOwnership(resource.object, owner), {
      release,
      isUninstall: false,
      allowDataLoss: false,
      ...policy
    }).action
  ).toBe(action)
})

const pool = [
  configMap('a'),
  configMap('b'),
  configMap('c'),
  configMap('d'),
  claim('data'),
  configMap('kept', {}, keep),
  secret('once', {}, { mode: 'create-only' })
]

/** Plays commands through the pure planning rules. `objects` is what those rules have caused to exist. */
class Life {
  history = []
  objects = new Map()

  /** `writes` cuts the run off after that many objects, as a failure or a kill does. */
  change(desired, writes = Infinity) {
    const inventory = knownInventory(this.history, release)
    const number = (this.history.at(-1)?.number ?? 0) + 1
    const declared = new Set([...desired.resources.map(({ key }) => key), ...desired.leftAlone])
    const policy = { release, isUninstall: desired.action === 'delete', allowDataLoss: false }
    const deletions = [...inventory]
      .filter(([key]) => !declared.has(key))
      .map(([key, entry]) => ({ entry, ...decideDeletion(entry, this.objects.get(key), policy) }))
    const changes = desired.resources.map((resource) => ({
      resource,
      action: 'apply',
      outcome: this.objects.has(resource.key) ? 'updated' : 'created'
    }))
    const next = inventoryFor({ desired, inventory, deletions, changes, graph: new Map() }, number)
    for (const { key, object: body } of desired.resources.slice(0, writes))
      this.objects.set(key, withOwnership(body, release))
    const succeeded = writes === Infinity
    for (const { entry, action } of succeeded ? deletions : []) {
      if (action === 'delete') this.objects.delete(keyOf(entry))
      if (action !== 'protect') next.delete(keyOf(entry))
    }
    if (succeeded)
      for (const revision of this.history) if (revision.status === 'deployed') revision.status = 'superseded'
    const data = { inventory: [...next.values()], succeeded, rolledBackFrom: desired.restores && number - 1 }
    const status = policy.isUninstall ? 'uninstalled' : succeeded ? 'deployed' : 'failed'
    this.history = [...(policy.isUninstall ? [] : this.history), { number, status, data, resources: desired.resources }]
    const trimmed = revisionsToTrim(this.history, 2)
    this.history = this.history.filter((revision) => !trimmed.includes(revision))
  }

  rollBack() {
    if (!this.history.slice(0, -1).some(isGood)) return
    const restores = rollbackTarget(this.history, this.history.filter(isGood)[0].number)
    const leftAlone = new Set(
      [...knownInventory(this.history, release)].filter(([, entry]) => !isRestorable(entry)).map(([key]) => key)
    )
    this.change({
      action: 'rollback',
      restores,
      leftAlone,
      resources: restores.resources.filter((resource) => isRestorable(entryFor(resource)))
    })
  }
}

test('over any sequence of deploy, fail, rollback and uninstall, nothing is orphaned and nothing protected is lost', async () => {
  const command = fc.record({
    name: fc.constantFrom('deploy', 'fail', 'fail', 'rollback', 'uninstall'),
    objects: fc.shuffledSubarray(pool, { minLength: 1 }),
    writes: fc.nat(7)
  })
  const names = (keys) => [...keys].map((key) => key.split('/').pop()).sort()
  const isPrecious = (name) => ['data', 'kept', 'once'].includes(name)
  await fc.assert(
    fc.property(fc.array(command, { maxLength: 14, size: 'max' }), (commands) => {
      const life = new Life()
      for (const { name, objects, writes } of commands) {
        const [before, good] = [names(life.objects.keys()), lastGood(life.history)]
        if (name === 'rollback') life.rollBack()
        else
          life.change(
            name === 'uninstall' ? targetOf([], 'delete') : targetOf(objects),
            name === 'fail' ? writes : Infinity
          )

        const now = names(life.objects.keys())
        expect(now).toEqual(expect.arrayContaining(name === 'fail' ? before : before.filter(isPrecious)))
        expect(names(knownInventory(life.history, release).keys())).toEqual(
          expect.arrayContaining(now.filter((one) => one !== 'kept'))
        )
        expect(life.history.length).toBeLessThanOrEqual(2)
        if (name === 'fail') expect(lastGood(life.history)).toBe(good)
        const { status, resources = [] } = life.history.at(-1) ?? {}
        if (status !== 'failed')
          expect(now.filter((one) => !isPrecious(one))).toEqual(
            names(resources.map(({ key }) => key)).filter((one) => !isPrecious(one))
          )
      }
    }),
    { seed: 1, numRuns: 300 }
  )
})

const revision = (status, more) => ({ status, description: '', data: { succeeded: status !== 'failed', ...more } })

test.each([
  ['the one before', [revision('superseded'), revision('deployed')], 1],
  ['the good one before two bad', [revision('deployed'), revision('failed'), revision('failed')], 1],
  [
    'not one that was rolled back from',
    [revision('superseded'), revision('superseded'), revision('deployed', { rolledBackFrom: 2 })],
    1
  ],
  [
    'not a failure that Helm superseded',
    [
      revision('superseded'),
      { status: 'superseded', description: 'Upgrade "shop" failed: timeout' },
      revision('deployed')
    ],
    1
  ]
])('rollback goes to %s', (_name, revisions, number) => {
  expect(rollbackTarget(revisions.map((one, index) => ({ ...one, number: index + 1 }))).number).toBe(number)
})

const balanced = { loadBalancer: { ingress: [{ hostname: 'lb.example' }] } }

test.each([
  [
    object('networking.k8s.io/v1', 'Ingress', 'i', {
      spec: { rules: [{ host: '*.a.example' }, { host: 'b.a.example' }], tls: [{ hosts: ['*.a.example'] }] }
    }),
    'https://b.a.example'
  ],
  [object('networking.k8s.io/v1', 'Ingress', 'i', { spec: {}, status: balanced }), 'http://lb.example'],
  [
    object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'r', { spec: { hostnames: ['a.example'] } }),
    'https://a.example'
  ],
  [object('v1', 'Service', 's', { spec: { ports: [{ port: 8080 }] }, status: balanced }), 'http://lb.example:8080'],
  [object('v1', 'Service', 's', { spec: { ports: [{ port: 80 }] } }), undefined]
])('the address: %#', (live, address) => {
  expect(urlOf([live])).toBe(address)
})
