// Counts the requests that meet a bad version, and times its removal. docs/benchmarks.md has the method.
import pLimit from 'p-limit'
import { mustBe } from '../__tests__/support/action.ts'
import { deleteSandboxes, sandbox, toolEnv, toYaml } from '../__tests__/support/cluster.ts'
import { start } from '../__tests__/support/processes.ts'
import { checked, frontFor, fronts, hostOf, served } from '../__tests__/support/rollouts.ts'
import { startTraffic } from '../__tests__/support/traffic.ts'
import { serviceFor, spoil, versionedApp } from '../__tests__/support/versioned-app.ts'
import { printTable } from './table.mjs'

const replicas = 2

const helmTimeout = '40s'

const action = (inputs) => (box) => box.start(null, { manifests: 'chart/templates', timeout: '5m', ...inputs }).ended

const tools = {
  'Helm `--rollback-on-failure`': (box) => {
    const args = ['upgrade', '--install', 'shop', './chart', '--rollback-on-failure', `--timeout=${helmTimeout}`]
    return start('helm', ['-n', box.namespace, ...args], { cwd: box.cwd, env: toolEnv }).ended
  },
  '`rolling`, the default': action(checked),
  '`canary`': action({ ...checked, strategy: 'canary' }),
  '`blue-green`': action({ ...checked, strategy: 'blue-green' })
}

const isBad = ({ status, version }) => status !== 200 || version !== 'v1'

/** From the start of the bad deploy until 2 s after its end. */
async function exposure(tool, mode) {
  const box = await sandbox()
  const deploy = (version, options) => {
    const manifests = [
      versionedApp('web', version, { replicas, ...options }),
      serviceFor('web'),
      frontFor(box, 'Ingress')
    ]
    box.write({
      'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'chart/templates/all.yaml': toYaml(manifests)
    })
    return tool(box)
  }
  const first = await deploy('v1')
  if (first.code !== 0) throw new Error(`The good version was not deployed:\n${first.log}`)
  using traffic = await startTraffic(hostOf(box))
  const { code } = await deploy('v2', { mode })
  await traffic.next(20)
  const isStillBad = (await traffic.next(20)).every(isBad)
  const visits = await traffic.stop()
  await box.kubectl('delete', 'namespace', box.namespace, '--wait=false')
  const notes = [code === 0 && 'reported as a success', isStillBad && 'still serving'].filter(Boolean)
  return `${visits.filter(isBad).length} of ${visits.length}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`
}

/** From before the order to go bad is sent until the last request that the stable version did not answer. */
async function secondsToTakeOut(front, strategy) {
  using release = await served(front)
  const { box, app, traffic } = release
  const steps = strategy === 'canary' ? '50% 2m' : '100% 2m'
  const cells = []
  for (const [version, mode] of Object.entries({ v2: 'wrong', v3: 'crashing' })) {
    const running = box.start(app(version), { ...checked, strategy, steps, timeout: '5m' })
    await traffic.meets(version)
    const began = performance.now()
    await spoil(box, version, mode)
    mustBe('rolled-back', await running.ended)
    if ((await traffic.next(20)).some(isBad)) throw new Error(`${version} was not taken out.`)
    const last = Math.max(began, ...traffic.visits.filter(isBad).map(({ at }) => at))
    cells.push(`${((last - began) / 1000).toFixed(1)} s`)
  }
  await box.kubectl('delete', 'namespace', box.namespace, '--wait=false')
  return [`\`${strategy}\` behind an ${front}`, ...cells]
}

try {
  const exposures = await pLimit(2).map(Object.entries(tools), async ([name, tool]) => [
    name,
    ...(await Promise.all(['wrong', 'crashing'].map((mode) => exposure(tool, mode))))
  ])
  printTable(['Requests that met a bad version', 'ready, but answers wrongly', 'crashes'], exposures)

  const rollouts = ['canary', 'blue-green'].flatMap((strategy) => fronts.map((front) => [front, strategy]))
  printTable(
    ['Time to take out a version that goes bad in a step', 'starts to answer wrongly', 'crashes'],
    await pLimit(2).map(rollouts, (one) => secondsToTakeOut(...one))
  )
} finally {
  await deleteSandboxes()
}
