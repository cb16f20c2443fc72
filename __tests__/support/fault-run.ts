import { mustBe } from './action.ts'
import { sandbox } from './cluster.ts'
import { faultProxy } from './fault-proxy.ts'
import { broken, configMap, deployment, image, job, secret } from './objects.ts'

/** A small seeded generator (mulberry32). */
function generator(seed) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1)
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61)
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32
  }
}

/** Takes a release through its life with a tenth of the requests faulted, and returns what went wrong. */
export async function lifeUnderFaults(seed) {
  const random = generator(seed)
  let faults = 0
  const proxy = await faultProxy(({ isWatch }) => {
    if (random() >= 0.1) return undefined
    faults++
    const kinds = ['reset', 'stall', 429, 500, 503, isWatch ? 'expire-watch' : 'lose-answer']
    return kinds[Math.floor(random() * kinds.length)]
  })
  const box = await sandbox()
  const wrong = []
  const check = (what, actual, expected) =>
    JSON.stringify(actual) === JSON.stringify(expected) || wrong.push(`${what}: ${JSON.stringify(actual)}`)
  const step = async (expected, manifests, inputs) => {
    const run = await box.start(manifests, { kubeconfig: proxy.kubeconfig(), timeout: '4m', ...inputs }).ended
    try {
      mustBe(expected, run)
    } catch (error) {
      wrong.push(error.message)
    }
    return run
  }
  const state = async () => [
    await box.names('configmap'),
    (await box.get('configmap', 'a'))?.data.a,
    await box.statuses()
  ]
  const common = [
    secret('login', { password: '${random:16}' }, { mode: 'create-only' }),
    job('migrate', 'true', { spec: { ttlSecondsAfterFinished: 0 }, notes: { phase: 'before' } })
  ]

  await step('deployed', [...common, configMap('a'), configMap('old'), deployment('web')])
  const password = await box.secretValue('login', 'password')
  await step('deployed', [...common, configMap('a', { a: '2' }), configMap('new'), deployment('web')])
  check('after the upgrade', await state(), [['a', 'new'], '2', ['superseded', 'deployed']])
  const bad = [...common, configMap('a', { a: '3' }), configMap('new'), configMap('stray'), broken('web')]
  await step('rolled-back', bad, { 'rollback-on-failure': true })
  const earlier = ['superseded', 'superseded', 'failed']
  check('after the automatic rollback', await state(), [['a', 'new'], '2', [...earlier, 'deployed']])
  check('the image that runs', (await box.get('deployment', 'web')).spec.template.spec.containers[0].image, image)
  const failure = await step('failed', bad)
  check('the cause is named', failure.log.includes('invalid image name'), true)
  await step('rolled-back', null, { command: 'rollback', revision: 1 })
  check('after the rollback', await state(), [['a', 'old'], '1', [...earlier, 'superseded', 'failed', 'deployed']])
  check('the password is the first', (await box.secretValue('login', 'password')) === password, true)
  await step('uninstalled', null, { command: 'uninstall', 'allow-data-loss': true })
  check('after the uninstall', [await box.names('configmap,secret,deployment,job'), await box.records()], [[], []])
  const runs = (await box.list('event')).filter(
    ({ reason, involvedObject }) => reason === 'SuccessfulCreate' && involvedObject.kind === 'Job'
  )
  check('runs of the Job', runs.length, 1)
  proxy.close()
  return { wrong, faults, requests: proxy.requests.length }
}
