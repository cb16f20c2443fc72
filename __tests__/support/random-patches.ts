// Objects with patches for them. Few names, so that a patch often meets an item that is there.
// What docs/patches.md lists as different from kustomize is left out.
import * as fc from 'fast-check'
import { patchedByUs } from './patches.ts'

const word = fc.constantFrom('a', 'b', 'c', 'd')
const number = fc.constantFrom(53, 80, 443)
const words = fc.uniqueArray(word, { minLength: 1, maxLength: 3 })

/** The shapes of objects, or of the partial objects that patch them. */
function shapes(isPatch) {
  const sometimes = (usual, ...rare) => (isPatch ? fc.oneof({ arbitrary: usual, weight: 6 }, ...rare) : usual)
  const removable = (value) => sometimes(value, fc.constant(null))
  const some = (fields, required = {}) => fc.record({ ...required, ...fields }, { requiredKeys: Object.keys(required) })
  const mapping = (fields) =>
    sometimes(some(fields), fc.constant({ $patch: 'delete' }), some(fields, { $patch: fc.constant('replace') }))
  const list = (keys, fields) => {
    const selector = (item) =>
      Object.keys(keys)
        .map((key) => item[key])
        .join()
    const items = (item) => fc.uniqueArray(item, { selector, minLength: 1, maxLength: 3 })
    const deletion = fc.record({ ...keys, $patch: fc.constant('delete') })
    return items(sometimes(some(fields, keys), deletion))
  }
  const replaceable = (keys, fields) =>
    sometimes(
      list(keys, fields),
      fc.constant(null),
      some(fields, keys).map((item) => [item, { $patch: 'replace' }])
    )
  const texts = fc.dictionary(word, removable(word), { minKeys: 1, maxKeys: 3 })
  const protocol = fc.constantFrom('TCP', 'UDP')
  const containers = list(
    { name: word },
    {
      image: removable(word),
      args: removable(words),
      env: replaceable({ name: word }, { value: word }),
      envFrom: words.map((names) => names.map((prefix) => ({ prefix }))),
      ports: list({ containerPort: number }, { name: word }),
      volumeMounts: replaceable({ mountPath: word }, { name: word, readOnly: fc.boolean() }),
      volumeDevices: list({ devicePath: word }, { name: word }),
      resources: mapping({ limits: texts })
    }
  )
  const pod = some({
    containers,
    initContainers: containers,
    volumes: replaceable({ name: word }, { emptyDir: mapping({ medium: word }) }),
    imagePullSecrets: list({ name: word }, {}),
    hostAliases: list({ ip: word }, { hostnames: words }),
    tolerations: words.map((keys) => keys.map((key) => ({ key }))),
    nodeSelector: removable(texts)
  })
  const template = some({ metadata: some({ annotations: texts }) }, { spec: pod })
  const metadata = some({ labels: texts, annotations: texts, finalizers: words }, { name: fc.constant('web') })
  const object = (apiVersion, kind, fields) =>
    fc.record({ apiVersion: fc.constant(apiVersion), kind: fc.constant(kind), metadata, ...fields })
  const names = words.map((all) => all.map((name) => ({ name })))
  return [
    object('apps/v1', 'Deployment', { spec: some({ replicas: removable(number) }, { template }) }),
    object('apps/v1', 'StatefulSet', { spec: fc.record({ template }) }),
    object('batch/v1', 'CronJob', { spec: template.map((one) => ({ jobTemplate: { spec: { template: one } } })) }),
    object('v1', 'Service', { spec: fc.record({ ports: list({ port: number, protocol }, { name: word }) }) }),
    object('v1', 'ServiceAccount', { secrets: names, imagePullSecrets: names }),
    object('example.com/v1', 'Widget', { spec: some({ containers: names, settings: mapping({ size: number }) }) })
  ]
}

const [objects, partials] = [shapes(false), shapes(true)]

export const partialPatchCase = fc
  .oneof(...objects.map((object, index) => fc.tuple(object, partials[index])))
  .map(([object, partial]) => ({ manifests: JSON.stringify(object), entry: { patch: JSON.stringify(partial) } }))

/** Every value in it, by a pointer that counts from the start of its list or from the end. */
function placesIn(value, pointer, fromEnd) {
  const inner = typeof value === 'object' && value !== null ? Object.entries(value) : []
  const stepTo = (key) =>
    Array.isArray(value) && fromEnd ? key - value.length : key.replace('~', '~0').replace('/', '~1')
  return [{ pointer, value }, ...inner.flatMap(([key, item]) => placesIn(item, `${pointer}/${stepTo(key)}`, fromEnd))]
}

/** An operation that fits the object, chosen by the numbers in `dice`. */
function operationOn(object, { op, dice, fromEnd, value, annotation }) {
  const pick = (choices, die) => choices[dice[die] % choices.length]
  const places = placesIn(object.spec, '/spec', fromEnd)
  const { pointer, value: found } = pick(places.slice(1), 0) ?? {}
  if (op === 'annotate' || !pointer)
    return {
      op: pick(['add', 'replace'], 0),
      path: `/metadata/annotations/${pick(['a', 'x~1y'], 1)}`,
      value: annotation
    }
  const holder = pick(
    places.filter((place) => typeof place.value === 'object'),
    1
  )
  const steps = Array.isArray(holder.value)
    ? ['-', 0, -1, holder.value.length, -holder.value.length - 1]
    : ['new', 'x~0~1y']
  const opening = `${holder.pointer}/${pick(steps, 2)}`
  return {
    add: { op, path: opening, value },
    remove: { op, path: pointer },
    replace: { op, path: pointer, value },
    test: { op, path: pointer, value: found },
    copy: { op, from: pointer, path: opening },
    move: { op, from: pointer, path: '/spec/moved' }
  }[op]
}

const choice = fc.record({
  op: fc.constantFrom('add', 'remove', 'replace', 'test', 'copy', 'move', 'annotate'),
  dice: fc.array(fc.noBias(fc.nat(999)), { minLength: 3, maxLength: 3 }),
  fromEnd: fc.boolean(),
  value: fc.oneof(word, number, words, fc.record({ name: word })),
  annotation: fc.oneof(word, number, fc.boolean())
})

export const jsonPatchCase = fc
  .tuple(
    fc.oneof(...objects).filter(({ spec }) => spec !== undefined),
    fc.array(choice, { minLength: 1, maxLength: 4 })
  )
  .map(([object, choices]) => {
    // kustomize refuses a Deployment whose fields have the wrong types.
    const manifests = JSON.stringify({ ...object, apiVersion: 'example.com/v1', kind: 'Widget' })
    const entryOf = (operations) => ({ target: { name: 'web' }, patch: JSON.stringify(operations) })
    const operations = []
    for (const one of choices) {
      const [current] = patchedByUs(JSON.stringify(entryOf(operations)), manifests).result
      operations.push(operationOn(current, one))
    }
    return { manifests, entry: entryOf(operations) }
  })
