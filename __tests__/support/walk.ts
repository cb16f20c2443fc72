import type { Fields } from '../../src/model/object.ts'
import { mustBe, type startAction } from './action.ts'
import { kubectl } from './cluster.ts'
import { faultProxy, killAfter } from './fault-proxy.ts'
import { sleep } from './processes.ts'
import { evict } from './rollouts.ts'
import { teamExample } from './team-example.ts'
import { answersOf, startTraffic, type Traffic, type Visit } from './traffic.ts'
import { badMark, checkOut, podsDiffer, signatureOf, type Shop, type Version } from './walk-app.ts'
import {
  hashOf,
  hasSettled,
  leftoversIn,
  podsOf,
  sizeOf,
  watchEndpoints,
  type Endpoints,
  type Moment
} from './walk-cluster.ts'
import {
  describeStep,
  kindsIn,
  pausesIn,
  services,
  type Deploy,
  type Kill,
  type Plan,
  type Service,
  type Step
} from './walk-plan.ts'

type Run = Awaited<ReturnType<typeof startAction>['ended']>

type Running = ReturnType<typeof startAction>

interface Pause {
  version: Version
  pausesLeft: number
  /** The summary of the run that paused. */
  summary: string
  /** Since then, so that its pod counts are out of date. */
  wasScaled?: boolean
}

const requestsPerSecond = 6

/** What the default strategy, with a quarter of the pods unavailable, leaves ready. */
const leastReadyOf = (size: number): number => size - Math.floor(size / 4)

function insist(isTrue: unknown, fault: string): void {
  if (!isTrue) throw new Error(fault)
}

/** For what a controller or the gateway has yet to hear of. Fails as the last attempt did. */
async function soon(attempt: () => unknown, ms = 30_000): Promise<void> {
  const deadline = Date.now() + ms
  for (;;) {
    try {
      return void (await attempt())
    } catch (error) {
      if (Date.now() > deadline) throw error
      await sleep(500)
    }
  }
}

/** Heartbeats come with time, and reviews store nothing. */
const isChange = ({ url, body }: { url: string; body: string }): boolean =>
  !url.includes('/selfsubject') &&
  !(body.startsWith('[') && body.includes('heartbeat') && !body.includes('/data/release'))

/** About how many writes a run makes for each service. The tally counts the kills that found their run ended. */
function writesOf(run: Kill['run']): number {
  if (run.kind !== 'deploy') return 16
  if (run.strategy === 'rolling') return 8
  return pausesIn(run) > 0 ? 10 : run.bad ? 18 : 26
}

/** A service's share in the last step up to the pause. The report names the services only where they differ. */
function reportedShare(summary: string, service: Service): string | undefined {
  const rows = [...summary.matchAll(/^\| `(?:pause|\d+%[^`]*)` \|([^|]*)\|[^|]*\|([^|]*)\|$/gm)]
  const reached = rows.slice(0, rows.findLastIndex(([, , result]) => result.includes('paused')) + 1)
  if (reached.length === 0) return undefined
  const cell = reached.map(([, share]) => share.trim()).findLast(Boolean) ?? '0%'
  return new RegExp(String.raw`(?:^|\b${service} )(\d+%(?: \([^)]*\))?)`).exec(cell)?.[1]
}

/** Takes the steps, and knows what each must leave behind. */
class Walker {
  /** The good revisions, the latest last. */
  good: { revision: number; version: Version }[] = []
  /** What runs when nothing is paused. It differs from the last good version after a failure with no rollback. */
  stable: Version
  stableHashes: Record<string, string> = {}
  pause: Pause | undefined
  lastNumber = 1

  // Of the current step.
  began = 0
  runs: Run[] = []
  notes: string[] = []
  floors: Record<string, number> = {}
  moments: Moment[] = []

  shop: Shop
  endpoints: Endpoints
  traffic: Traffic
  count: (kind: string) => void

  constructor(shop: Shop, endpoints: Endpoints, count: (kind: string) => void) {
    Object.assign(this, { shop, endpoints, count })
  }

  get lastGood(): Version {
    return this.good.at(-1).version
  }

  hostOf(service: Service): string {
    return service === 'web' ? this.shop.host : `api.${this.shop.host}`
  }

  serviceAt(host: string): Service {
    return host === this.shop.host ? 'web' : 'api'
  }

  async install(size: number): Promise<void> {
    const version = { web: 1, api: 1, name: 1, key: 1, size }
    const run = await this.run('deployed', checkOut(this.shop, version))
    await soon(async () => insist((await sizeOf(this.shop, 'api')) === 2, 'The autoscaler has not started'), 90_000)
    await this.settle()
    this.traffic = await startTraffic(
      services.map((one) => this.hostOf(one)),
      requestsPerSecond
    )
    await this.restsAt(version, run)
    this.endpoints.takeMoments()
  }

  async take(step: Step): Promise<void> {
    Object.assign(this, { began: performance.now(), notes: [], moments: [] })
    const apiSize = await sizeOf(this.shop, 'api')
    for (const service of services) {
      // Scaling shares the pods out between two versions, and may have left fewer behind a Service.
      const ready = this.endpoints.readyIn(service).length
      this.floors[service] = Math.min(ready, leastReadyOf(await sizeOf(this.shop, service)))
    }
    if (step.kind !== 'evict' && step.kind !== 'scale') {
      this.runs = []
      this.mayResizeTo(this.lastGood)
      if (this.pause) this.mayResizeTo(this.pause.version)
    }
    await this[step.kind](step)
    if (step.kind !== 'scale')
      insist((await sizeOf(this.shop, 'api')) === apiSize, `The autoscaled api no longer has its ${apiSize} replicas`)
  }

  /** What users have suffered since the last call. */
  harm(): string[] {
    const moments = this.endpoints.takeMoments()
    this.moments.push(...moments)
    const failed = this.traffic.visits.splice(0).filter(({ status }) => status !== 200)
    for (const visit of failed) if (this.isGatewayLate(visit)) this.count('request lost because the gateway was late')
    const requests = failed
      .filter((visit) => !this.isGatewayLate(visit))
      .map(({ at, host, status, body }) => {
        const what = body.includes(badMark) ? 'met a bad version' : 'failed'
        return `${this.timeOf(at)} a request to ${host} ${what}: ${status} ${body}`
      })
    const endpoints = moments.flatMap(({ at, service, pods }) => {
      const [where, floor] = [`${this.timeOf(at)} Service/${service}`, this.floors[service] ?? 0]
      return [
        ...(pods.length < floor ? [`${where} had ${pods.length} ready endpoints, and must keep ${floor}`] : []),
        ...pods.filter(this.endpoints.isBad).map((pod) => `${where} led to the bad pod ${pod}`)
      ]
    })
    return [
      ...endpoints.slice(0, 10),
      ...requests.slice(0, 10),
      ...(requests.length > 10 ? [`${requests.length} requests in all`] : [])
    ]
  }

  /**
   * On a busy machine the gateway can still use a pod that has left its Service and sat out its preStop delay, which
   * fails a plain rolling deploy too. A Service with no pods, or a route with no Service, gives other statuses.
   */
  isGatewayLate({ host, status, at }: Visit): boolean {
    const ages = this.endpoints.stopsOf(this.serviceAt(host)).map((stop) => at - stop)
    return (status === 502 || status === 0) && ages.some((ms) => ms > 4000 && ms < 20_000)
  }

  timeOf(at: number): string {
    return `At ${((at - this.began) / 1000).toFixed(1)} s`
  }

  mayResizeTo({ size }: Version): void {
    this.floors.web = Math.min(this.floors.web, leastReadyOf(size))
  }

  start(inputs: Fields): Running {
    return this.shop.start(null, { timeout: '5m', ...inputs })
  }

  async ended({ ended }: Running): Promise<Run> {
    const run = await ended
    this.runs.push(run)
    if (run.status) this.notes.push(`${run.command} ended ${run.status} after ${Math.round(run.seconds)} s`)
    return run
  }

  async run(status: string | string[], inputs: Fields): Promise<Run> {
    return this.endsAs(status, await this.ended(this.start(inputs)))
  }

  endsAs(status: string | string[], run: Run): Run {
    // The failure's message has the log already.
    mustBe(status, { ...run, log: '' })
    return run
  }

  prepare({ strategy, steps, changes, bad, rollsBack, unchecked, onPaused }: Deploy): [Version, Fields] {
    const version = { ...(onPaused ? this.pause.version : this.lastGood) }
    this.lastNumber++
    for (const change of changes) version[change] = change === 'size' ? 5 - version.size : this.lastNumber
    this.mayResizeTo(version)
    const inputs = { ...checkOut(this.shop, version, bad), strategy, steps, ...(unchecked && { checks: '' }) }
    return [version, { ...inputs, 'rollback-on-failure': strategy === 'rolling' && Boolean(rollsBack) }]
  }

  async deploy(step: Deploy): Promise<void> {
    const [version, inputs] = this.prepare(step)
    if (pausesIn(step) > 0) return this.pausesAt(version, pausesIn(step), await this.run('paused', inputs))
    if (!step.bad) return this.restsAt(version, await this.run('deployed', inputs))
    const run = await this.run(step.rollsBack ? 'rolled-back' : 'failed', inputs)
    insist(run.summary.includes(badMark), "The report does not give the bad version's answer as the cause")
    if (step.strategy !== 'rolling') return this.returnsToStable(run)
    if (step.rollsBack) return this.restsAt(this.lastGood, run)

    // A good part of a deploy that is not rolled back may have gone out or not.
    const mixed = { ...this.stable }
    for (const service of services.filter((one) => !step.bad.includes(one))) {
      const { image } = (await this.shop.get('deployment', service)).spec.template.spec.containers[0]
      if (image.split('@')[0].endsWith(`:${version[service]}`)) mixed[service] = version[service]
    }
    await this.restsAt(mixed, run)
  }

  async promote(): Promise<void> {
    const { version, pausesLeft, wasScaled } = this.pause
    if (pausesLeft > 1) return this.pausesAt(version, pausesLeft - 1, await this.run('paused', { command: 'promote' }))
    const keeping = services.filter((one) => !wasScaled && (one === 'web' || version.key === this.stable.key))
    const judged = (await Promise.all(keeping.map((one) => this.newPodsOf(one)))).flat()
    await this.restsAt(version, await this.run('deployed', { command: 'promote' }))
    const serving = services.flatMap(this.endpoints.readyIn)
    const lost = judged.filter((pod) => !serving.includes(pod))
    insist(lost.length === 0, `Promotion did not keep the pods that were judged: ${lost}`)
  }

  async abort(): Promise<void> {
    await this.returnsToStable(await this.run('rolled-back', { command: 'abort' }))
  }

  /** A rollout that ends before its promotion leaves the stable pods where they are. */
  async returnsToStable(run: Run): Promise<void> {
    const untouched = services.filter((one) => !podsDiffer(one, this.stable, this.lastGood))
    const before = { ...this.stableHashes }
    await this.restsAt(this.lastGood, run)
    for (const service of untouched)
      insist(this.stableHashes[service] === before[service], `The stable pods of ${service} were replaced`)
  }

  async rollback(): Promise<void> {
    const inputs = { command: 'rollback', 'restore-secrets': true }
    if (this.pause) return this.returnsToStable(await this.run('rolled-back', inputs))
    const kept = (await this.shop.records()).map(({ version }) => version)
    const earlier = this.good.findLast(({ revision, version }) => version !== this.lastGood && kept.includes(revision))
    // Only a long walk can have trimmed every other version from the history.
    if (!earlier) return void this.notes.push('nothing to go back to')
    this.mayResizeTo(earlier.version)
    await this.restsAt(earlier.version, await this.run('rolled-back', { ...inputs, revision: earlier.revision }))
  }

  async interrupt({ run }: { run: Deploy }): Promise<void> {
    const [version, inputs] = this.prepare(run)
    const running = this.start(inputs)
    const service = services.find((one) => podsDiffer(one, version, this.stable))
    const isNew = ({ body }): boolean => body.includes(signatureOf(service, version))
    try {
      await soon(
        async () => insist((await this.traffic.next(6)).some(isNew), 'No request met the new version'),
        120_000
      )
      await this.run('rolled-back', { command: 'abort' })
    } catch (error) {
      running.child.kill('SIGKILL')
      throw error
    } finally {
      await this.ended(running)
    }
    this.endsAs(['rolled-back', 'failed'], this.runs[1])
    await this.returnsToStable(this.runs[0])
  }

  async kill({ run, at, recovery }: Kill): Promise<void> {
    const [prepared, inputs] = run.kind === 'deploy' ? this.prepare(run) : [this.pause.version, { command: run.kind }]
    const wanted = run.bad ? this.lastGood : prepared
    const newest = (await this.shop.records()).at(-1)
    const changed = services.filter((one) => podsDiffer(one, prepared, this.stable))
    await this.killAt(inputs, 1 + Math.floor(at * changed.length * writesOf(run)))
    // What a real lock's 30 s would give the controllers time for.
    await this.settle()
    await this.traffic.next(requestsPerSecond)
    await this.shop.expireLock()

    const records = await this.shop.records()
    const revision = records.findLast(({ info }) => info.status === 'deployed')?.version
    const isCommitted = revision > this.good.at(-1).revision
    if (isCommitted) this.good.push({ revision, version: run.kind === 'abort' ? this.lastGood : wanted })
    if (recovery === 'abort')
      return this.restsAt(
        this.lastGood,
        await this.run(isCommitted ? 'unchanged' : 'rolled-back', { command: 'abort' })
      )
    if (recovery !== 'promote') {
      const steps = { rolling: [], canary: ['50%'], 'blue-green': ['100%'] }[recovery]
      const again = { ...checkOut(this.shop, wanted), strategy: recovery, steps }
      return this.restsAt(wanted, await this.run(isCommitted ? ['deployed', 'unchanged'] : 'deployed', again))
    }
    if (isCommitted)
      return this.restsAt(this.lastGood, await this.run(['deployed', 'unchanged', 'failed'], { command: 'promote' }))
    const { status } = await this.start({ command: 'status' }).ended
    const goesOn = run.kind === 'promote' || (status === 'paused' && records.at(-1).version > newest.version)
    await this.restsAt(
      goesOn ? wanted : this.lastGood,
      await this.run(goesOn ? 'deployed' : 'rolled-back', { command: 'promote' })
    )
  }

  async killAt(inputs: Fields, write: number): Promise<void> {
    const proxy = await faultProxy()
    const running = this.start({ ...inputs, kubeconfig: proxy.kubeconfig() })
    const writes: string[] = []
    killAfter(proxy, running, (request) => {
      const { method, url } = request
      return isChange(request) && writes.push(`${method} ${url.replace(/.*\/namespaces\/[^/]*\/|\?.*/g, '')}`) === write
    })
    const { code } = await this.ended(running).finally(proxy.close)
    this.notes.push(
      code === null ? `killed at write ${write}, ${writes.at(-1)}` : `ended after ${writes.length} writes`
    )
    if (code !== null) this.count('kill that came too late')
  }

  /** Only web has a budget, which is asked for every pod as in a drain. From api, which has none, one pod goes. */
  async evict({ service, first }: Extract<Step, { kind: 'evict' }>): Promise<void> {
    const before = this.endpoints.readyIn(service).length
    const pods = await podsOf(this.shop, service)
    pods.sort((a, b) => a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp))
    if (first === 'newest') pods.reverse()
    this.floors[service] = Math.min(before, await sizeOf(this.shop, service)) - 1
    const evicted: string[] = []
    for (const pod of service === 'web' ? pods : pods.slice(0, 1))
      if (await evict(this.shop, pod)) evicted.push(pod.metadata.name)
    this.notes.push(`evicted ${evicted.join(', ') || 'none'}`)
    await soon(async () => {
      const [ready, now] = [this.endpoints.readyIn(service), await podsOf(this.shop, service)]
      const isReplaced =
        now.length === pods.length && ready.length === before && !ready.some((pod) => evicted.includes(pod))
      insist(isReplaced, `Service/${service} has not got its ${before} endpoints back`)
    }, 90_000)
    await this.isAsBefore()
  }

  async scale({ service, to }: Extract<Step, { kind: 'scale' }>): Promise<void> {
    const from = await sizeOf(this.shop, service)
    const size = to !== from ? to : from === 2 ? 3 : 2
    this.notes.push(`from ${from} to ${size}`)
    this.floors[service] = Math.min(this.floors[service], leastReadyOf(size))
    await this.shop.kubectl('scale', `deployment/${service}`, `--replicas=${size}`)
    if (this.pause) this.pause.wasScaled = true
    await this.isAsBefore()
  }

  async isAsBefore(): Promise<void> {
    await this.settle()
    await (this.pause ? this.sharesAsReported() : this.restsAt(this.stable))
  }

  settle(): Promise<void> {
    return soon(async () => insist(await hasSettled(this.shop), 'Some pods have not become ready'), 120_000)
  }

  async newPodsOf(service: Service): Promise<string[]> {
    const pods = await podsOf(this.shop, service)
    return pods.filter((pod) => hashOf(pod) !== this.stableHashes[service]).map(({ metadata }) => metadata.name)
  }

  /** Nothing of a rollout is left, this version alone serves, and the run has said so. */
  async restsAt(version: Version, run?: Run): Promise<void> {
    const leftovers = await leftoversIn(this.shop)
    insist(leftovers.length === 0, leftovers.join('\n'))
    const hasOneVersion = async (): Promise<void> => {
      for (const service of services) {
        const hashes = [...new Set((await podsOf(this.shop, service)).map(hashOf))]
        insist(hashes.length === 1, `Deployment/${service} has pods of ${hashes.length} templates`)
        this.stableHashes[service] = hashes[0]
      }
    }
    // Only a run that failed may end while pods are still being replaced.
    await (run?.status === 'failed' ? soon(hasOneVersion, 90_000) : hasOneVersion())
    if (run) await this.isRecorded(version, run)
    Object.assign(this, { stable: version, pause: undefined })
    await soon(async () => {
      for (const service of services) {
        const pods = (await podsOf(this.shop, service)).map(({ metadata }) => metadata.name)
        const [ready, size] = [this.endpoints.readyIn(service), await sizeOf(this.shop, service)]
        const isWhole = ready.length === size && ready.every((pod) => pods.includes(pod))
        insist(isWhole, `Service/${service} leads to ${ready}, and not to the ${size} pods ${pods}`)
      }
      await this.answersCome({ web: [version], api: [version] })
    }, 60_000)
  }

  async isRecorded(version: Version, { status, command, outputs }: Run): Promise<void> {
    const records = await this.shop.records()
    const history = `the history is ${records.map(({ version, info }) => `${version} ${info.status}`).join(', ')}`
    const { version: revision, info } = records.at(-1)
    const isRefused = status === 'failed' && command === 'promote'
    insist(
      isRefused || Number(outputs.revision) === revision,
      `The report names revision ${outputs.revision}, but ${history}`
    )
    const hasFailed = status === 'failed' && !isRefused
    insist(info.status === (hasFailed ? 'failed' : 'deployed'), `The report says ${status}, but ${history}`)
    if (hasFailed) return
    this.good.push({ revision, version })
    if (status !== 'deployed' && status !== 'rolled-back') return
    for (const service of services) {
      const [pod] = await podsOf(this.shop, service)
      const image = pod.status.containerStatuses?.[0].imageID
      insist(
        image && outputs.images.includes(image),
        `${service} runs ${image}, but the report names ${outputs.images}`
      )
    }
  }

  async answersCome(from: Record<Service, Version[]>): Promise<void> {
    const wrong = (await this.traffic.next(8)).filter(({ host, body }) => {
      const service = this.serviceAt(host)
      return !from[service].some((version) => body.includes(signatureOf(service, version)))
    })
    insist(wrong.length === 0, `Users get ${answersOf(wrong).join(' and ')}, and should get ${JSON.stringify(from)}`)
  }

  async pausesAt(version: Version, pausesLeft: number, { summary, outputs }: Run): Promise<void> {
    this.pause = { version, pausesLeft, summary }
    const found = await this.start({ command: 'status' }).ended
    const newest = (await this.shop.records()).at(-1).version
    insist(
      found.status === 'paused' && Number(outputs.revision) === newest,
      `The report says that revision ${outputs.revision} is paused, but ${newest} is ${found.status}`
    )
    await this.sharesAsReported()
  }

  sharesAsReported(): Promise<void> {
    const { version, summary, wasScaled } = this.pause
    return soon(async () => {
      const from = { web: [this.stable], api: [this.stable] }
      for (const service of services.filter((one) => podsDiffer(one, version, this.stable))) {
        const [reported, { percent, pods }] = [reportedShare(summary, service), await this.shareOf(service)]
        insist(reported, `The report gives no share for ${service}:\n${summary}`)
        const isByPods = reported.endsWith('pods)')
        const agrees = isByPods
          ? wasScaled || reported === `${percent}% (${pods} pods)`
          : parseInt(reported) === percent
        insist(
          agrees,
          `The report gives ${service} ${reported}, but it has ${percent}%, with ${pods} pods behind its Service`
        )
        from[service] = [...(percent < 100 ? [this.stable] : []), ...(percent > 0 ? [version] : [])]
      }
      await this.answersCome(from)
    })
  }

  /** The new version's part of the requests to a host, by the route's weights and the endpoints. */
  async shareOf(service: Service): Promise<{ percent: number; pods: string }> {
    const newPods = await this.newPodsOf(service)
    const countsOf = (name: string): number[] => {
      const ready = this.endpoints.readyIn(name)
      return [ready.filter((pod) => newPods.includes(pod)).length, ready.length]
    }
    const route = await this.shop.get('httproute', service)
    let [toNew, total] = [0, 0]
    for (const { name, weight = 1 } of route?.spec.rules[0].backendRefs ?? [{ name: service }]) {
      const [fresh, all] = countsOf(name)
      if (weight > 0) toNew += (weight * fresh) / all
      total += weight
    }
    return { percent: Math.round((100 * toNew) / total), pods: countsOf(service).join(' of ') }
  }
}

/** Gives a line for each step. `count` hears of each kind of step that is taken. */
export async function walk(seed: number, { webPods, steps }: Plan, count: (kind: string) => void): Promise<string[]> {
  const { production: shop, staging, clusterRole } = await teamExample()
  using endpoints = watchEndpoints(shop)
  const walker = new Walker(shop, endpoints, count)
  const taken: string[] = []
  const judge = async (name: string, act: () => Promise<unknown>): Promise<void> => {
    const began = performance.now()
    const thrown = await act().then(
      () => [],
      (error: Error) => [error.message]
    )
    const notes = [...walker.notes, `${Math.round((performance.now() - began) / 1000)} s in all`]
    taken.push(`${taken.length}. ${name} [${notes.join('; ')}]`)
    const faults = [...(taken.length > 1 ? walker.harm() : []), ...thrown]
    if (faults.length === 0) return
    const moments = walker.moments.map(({ at, service, pods }) => `${walker.timeOf(at)} ${service}: ${pods.join(' ')}`)
    const parts = [
      [`Seed ${seed} went wrong:`, ...faults],
      ['The steps so far:', ...taken],
      [
        `To repeat them: KUBE_RELEASE_WALK_FIRST=${seed} KUBE_RELEASE_WALK_SEEDS=1 KUBE_RELEASE_WALK_STEPS=${steps.length} npm run test:walk`
      ],
      ['The ready endpoints in the last step:', ...moments],
      ...walker.runs.map(({ command, log }) => [`The log of ${command}:`, log])
    ]
    throw new Error(parts.map((lines) => lines.join('\n')).join('\n\n'))
  }
  try {
    await judge(`install with ${webPods} pods of web`, () => walker.install(webPods))
    for (const [index, step] of steps.entries()) {
      kindsIn(steps)[index].forEach(count)
      await judge(describeStep(step), () => walker.take(step))
    }
    // The last step's pods may still be stopping, and some of its requests unanswered.
    walker.notes = []
    await judge('last requests', () => walker.traffic.next(2 * requestsPerSecond).then(walker.traffic.stop))
    return taken
  } finally {
    walker.traffic?.[Symbol.dispose]()
    // Many seeds' pods would be too many to leave until the file ends.
    const own = [shop, staging].flatMap(({ namespace }) => [`namespace/${namespace}`, `pv/${namespace}`])
    await kubectl(['delete', ...own, `clusterrole/${clusterRole}`, '--wait=false', '--ignore-not-found'])
  }
}
