import { visit } from './gateway.ts'
import { eventually } from './processes.ts'

export interface Visit {
  host: string
  /** 0 where no answer came. */
  status: number
  body: string
  /** Absent where the gateway answered by itself. */
  version?: string
  /** When it was sent, by `performance.now()`. */
  at: number
}

export interface Traffic extends Disposable {
  /** Those that have been answered so far. */
  visits: Visit[]
  /** Waits for the answers to this many more requests, and gives them. */
  next: (count: number) => Promise<Visit[]>
  /** Waits until a request sent from now on meets this version: at this host, or else at each. */
  meets: (version: string, host?: string) => Promise<void>
  stop: () => Promise<Visit[]>
}

/** Once the gateway serves the hosts, sends them requests in turn at a steady rate, however long the answers take. */
export async function startTraffic(to: string | string[], perSecond = 20): Promise<Traffic> {
  const hosts = [to].flat()
  for (const host of hosts) await eventually(async () => (await visit(host)).status === 200)
  const visits: Visit[] = []
  const sent: Promise<Visit>[] = []
  const send = async (host: string): Promise<Visit> => {
    const at = performance.now()
    const { status, body } = await visit(host)
    const answered = { host, status, body, version: /^v\d+/.exec(body)?.[0], at }
    visits.push(answered)
    return answered
  }
  const timer = setInterval(() => sent.push(send(hosts[sent.length % hosts.length])), 1000 / perSecond).unref()
  return {
    visits,
    async next(count) {
      const first = sent.length
      await eventually(() => sent.length >= first + count)
      return Promise.all(sent.slice(first, first + count))
    },
    async meets(version, only) {
      const now = performance.now()
      for (const host of only ? [only] : hosts)
        await eventually(() => visits.some((one) => one.at > now && one.host === host && one.version === version))
    },
    stop() {
      clearInterval(timer)
      return Promise.all(sent)
    },
    [Symbol.dispose]: () => clearInterval(timer)
  }
}

/** The different answers among them, such as `200 v1`. */
export const answersOf = (visits: Visit[]): string[] =>
  [...new Set(visits.map(({ status, body }) => `${status} ${body}`))].sort()
