import { sandbox } from '../../support/cluster.ts'
import { scenarios } from '../../support/scenarios.ts'

// `npm run bench:verdicts` gives each scenario a namespace and a run of its own. Here they share what they can.

/** They can only end at the timeout, so one run reports them all. */
const untilTimeout = ['secret-missing', 'probe-never-passes', 'unschedulable']

/** One run is green only if each of them is. */
const green = [
  'healthy',
  'slow-start',
  'registry-hiccup',
  'crash-once',
  'job-succeeds-and-vanishes',
  'job-changed',
  'statefulset-partition',
  'crd-with-its-resource'
]

/** Each starts from what the one before has left. */
const sequels = [
  ['crash-loop', 'fix-for-crashing-pods', 'crash-after-upgrade'],
  ['crash-in-statefulset', 'fix-for-stuck-statefulset'],
  ['selector-typo', 'target-port-renamed', 'scaled-to-zero']
]

/** These spend most of their time in a grace period, so two take one test's turn. */
const sideBySide = [
  ['answers-only-404', 'target-port-not-listening'],
  ['image-missing', 'crash-without-probe'],
  ['command-not-found', 'service-account-missing']
]

const placed = [untilTimeout, green, sequels, sideBySide].flat(2)

const named = (wanted) => scenarios.find(({ name }) => name === wanted)

const reportOf = ({ log }) => log.slice(log.indexOf('✗'))

function expectCause({ says, early, refused }, run, report = reportOf(run)) {
  expect(report).toContain(says)
  expect(report).toMatch(refused ? /k8s\.yaml:\d+: / : /\(k8s\.yaml:\d+\)[^]*Investigate with: kubectl/)
  expect(/(?<!did not pass )within/.test(report)).toBe(!early)
  expect(run.summary).toContain(says)
}

async function inTurn(names) {
  const box = await sandbox()
  let standing
  for (const scenario of names.map(named)) {
    const { verdict, refused, before, manifest } = scenario
    if (before() !== standing) await box.deploy((standing = before()), { timeout: '60s' })
    // A busy kubelet reports an exit seconds late, and a pod without a probe is watched for only five.
    const run = await box.expect(verdict, manifest().replace('sleep 3; echo', 'sleep 1; echo'), { timeout: '60s' })
    if (verdict === 'failed') expectCause(scenario, run)
    if (refused) expect(await box.statuses()).toEqual(['deployed'])
    else standing = manifest()
  }
}

/** As one release, in which each workload has its scenario's name. */
function together(names, part) {
  const renamed = ({ name, [part]: text }) => text()?.replace(/: (web|migrate)$/gm, `: ${name}-$1`) ?? []
  return names.map(named).flatMap(renamed).join('---\n')
}

test.concurrent.each(sequels.map((names) => [names.join(', then '), names]))(
  'the verdict is right for %s',
  (_title, names) => inTurn(names)
)

test.concurrent(`the verdict is right for ${green.join(', ')}`, async () => {
  const box = await sandbox()
  expect(green.map((name) => named(name).verdict)).toEqual(green.map(() => 'deployed'))
  await box.deploy(together(green, 'before'))
  await box.deploy(together(green, 'manifest'))
})

test.concurrent(`the timeout names the cause of ${untilTimeout.join(', ')}`, async () => {
  const box = await sandbox()
  const run = await box.fail(together(untilTimeout, 'manifest'), { timeout: '30s' })
  const entries = reportOf(run).split('✗')
  for (const name of untilTimeout)
    expectCause(named(name), run, entries.find((entry) => entry.startsWith(` Deployment/${name}-web`)) ?? '')
})

test.concurrent.each(
  [...sideBySide, ...scenarios.filter(({ name }) => !placed.includes(name)).map(({ name }) => [name])].map((names) => [
    names.join(' and '),
    names
  ])
)('the verdict is right for %s', async (_title, names) => {
  await Promise.all(names.map((name) => inTurn([name])))
})
