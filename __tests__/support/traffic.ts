import { visit } from './gateway.ts'
import { eventually } from './processes.ts'

export interface Visit {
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
  /** Waits until a request sent from now on meets this version. */
  meets: (version: string) => Promise<void>
  stop: () => Promise<Visit[]>
}

/** Once the gateway serves `host`, sends it requests at a steady rate, however long the answers take. */
export async function startTraffic(host: string, perSecond = 20): Promise<Traffic> {
  await eventually(async () => (await visit(host)).status === 200)
  const visits: Visit[] = []
  const sent: Promise<Visit>[] = []
  const send = async (): Promise<Visit> => {
    const at = performance.now()
    const { status, body } = await visit(host)
    const answered = { status, body, version: /^v\d+/.exec(body)?.[0], at }
    visits.push(answered)
    return answered
  }
  const timer = setInterval(() => sent.push(send()), 1000 / perSecond).unref()
  return {
    visits,
    async next(count) {
      const first = sent.length
      await eventually(() => sent.length >= first + count)
      return Promise.all(sent.slice(first, first + count))
    },
    async meets(version) {
      const now = performance.now()
      await eventually(() => visits.some((one) => one.at > now && one.version === version))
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
