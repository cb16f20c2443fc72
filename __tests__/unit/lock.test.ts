import { setImmediate } from 'node:timers/promises'
import { Lock, lockTiming } from '../../src/lock/lock.ts'

/** A clock that moves only when it is told to. */
function manualClock() {
  let [time, sleepers] = [0, []]
  return {
    now: () => time,
    sleep: (ms, signal) =>
      new Promise((resolve, reject) => {
        sleepers.push({ at: time + ms, resolve })
        signal.addEventListener('abort', () => reject(signal.reason))
      }),
    async advance(ms) {
      for (const end = time + ms; time < end;) {
        time += 100
        for (const { at, resolve } of sleepers) if (at <= time) resolve()
        sleepers = sleepers.filter(({ at }) => at > time)
        await setImmediate()
      }
    }
  }
}

/** The lock's own storage interface, in memory. `before` and `after` may hold a call up, or fail it. */
function world({ isLarge = false } = {}) {
  const records = new Map()
  const uids = new Map()
  const calls = []
  const hooks = { before: () => {}, after: () => {} }
  const methods = {
    list: () =>
      [...records].map(([number, { mark }]) => ({ number, mark, version: `${number} ${uids.get(number)} ${mark}` })),
    create({ number, status }, mark) {
      if (!records.has(number)) {
        records.set(number, { mark, status })
        uids.set(number, calls.length)
      }
    },
    update(number, from, mark, revision) {
      if (records.get(number)?.mark !== from) return new Error('the test failed')
      records.set(number, { mark, status: revision?.status ?? records.get(number).status })
    },
    heartbeat(number, mark, mustTest) {
      if ((mustTest || !isLarge) && records.get(number)?.mark !== mark) throw new Error('the test failed')
      return mustTest || !isLarge
    },
    delete: (number) => void records.delete(number)
  }
  const call =
    (name) =>
    async (...args) => {
      calls.push([name, ...args])
      const result = (await hooks.before(name)) ?? methods[name](...args)
      return (await hooks.after(name)) ?? result
    }
  const storage = Object.fromEntries(Object.keys(methods).map((name) => [name, call(name)]))
  const clock = manualClock()
  return {
    records,
    calls,
    hooks,
    clock,
    methods,
    latest: () => methods.list().at(-1),
    lock: (holder) => new Lock(storage, clock, holder)
  }
}

const revision = (number, status = 'pending') => ({ number, status })
const signal = new AbortController().signal

async function held(options) {
  const all = world(options)
  const lock = all.lock('a')
  expect(await lock.take(revision(1), undefined)).toBe(true)
  return { ...all, own: lock }
}

test('of two runs that take the same revision, one holds it', async () => {
  const { lock } = world()
  expect(await Promise.all(['a', 'b'].map((holder) => lock(holder).take(revision(1), undefined)))).toEqual([
    true,
    false
  ])
})

test('a record that was made on a history that has gone is taken back', async () => {
  const { lock, records } = world()
  expect(await lock('a').take(revision(4), { number: 3, version: 'uninstalled since' })).toBe(false)
  expect(records.size).toBe(0)
})

test.each([
  ['an uninstall, after which a repeated request makes it anew', (records) => records.clear(), []],
  ['a takeover', (records) => records.set(2, { mark: 'b/0' }), [1, 2]]
])('a record whose answer is slow is not held after %s', async (_name, change, left) => {
  const { lock, clock, hooks, records, methods, latest } = world()
  records.set(1, { mark: 'earlier/released' })
  hooks.after = (name) =>
    name === 'create' ? clock.sleep(1000, signal).then(() => methods.create(revision(2), 'a/0')) : undefined
  const taking = lock('a').take(revision(2), latest())
  await clock.advance(500)
  change(records)
  await clock.advance(1000)
  expect([await taking, [...records.keys()]]).toEqual([false, left])
})

test('it is renewed until it is released', async () => {
  const { own, clock, calls, records } = await held()
  const heartbeats = () => calls.filter(([name]) => name === 'heartbeat').length
  await clock.advance(3 * lockTiming.renewMs)
  await own.release(revision(1, 'deployed'))
  await clock.advance(3 * lockTiming.renewMs)
  expect([heartbeats(), own.isHeld, records.get(1)]).toEqual([3, false, { mark: 'a/released', status: 'deployed' }])
})

test.each([
  ['deleted', (records) => records.delete(1), 'was deleted'],
  ['taken over', (records) => records.set(1, { mark: 'taken-over/released' }), 'took over revision 1'],
  ['followed by one of Helm', (records) => records.set(2, {}), 'revision 2 was written']
])('the next heartbeat finds that its record was %s, and nothing more is written', async (_name, change, reason) => {
  for (const isLarge of [false, true]) {
    const { own, clock, records } = await held({ isLarge })
    change(records)
    await clock.advance(lockTiming.renewMs)
    await expect(own.mayWrite(signal)).rejects.toThrow(reason)
  }
})

test('writes wait while the heartbeat is overdue, and only a tested one lets them go on', async () => {
  const { own, clock, hooks, calls } = await held({ isLarge: true })
  hooks.before = (name) => (name === 'heartbeat' ? Promise.reject(new Error('reset')) : undefined)
  await clock.advance(lockTiming.silenceMs)
  let mayWrite = false
  void own.mayWrite(signal).then(() => (mayWrite = true))
  await clock.advance(3000)
  expect(mayWrite).toBe(false)
  hooks.before = () => {}
  await clock.advance(3000)
  expect([mayWrite, calls.findLast(([name]) => name === 'heartbeat')[3]]).toEqual([true, true])
})

test('a heartbeat beside the record that arrives too late does not count', async () => {
  const { own, clock, hooks, records } = await held({ isLarge: true })
  hooks.before = (name) => (name === 'heartbeat' ? clock.sleep(lockTiming.silenceMs - 3000, signal) : undefined)
  await clock.advance(lockTiming.silenceMs + 3000)
  records.set(1, { mark: 'taken-over/released' })
  const writing = own.mayWrite(signal).catch((error) => error.message)
  await clock.advance(lockTiming.silenceMs)
  expect(await writing).toContain('took over')
})

test.each(['create', 'list', 'update'])(
  'a heartbeat right after the %s of a handover does not lose the lock',
  async (slow) => {
    const { own, clock, hooks, records } = await held()
    hooks.after = (name) => {
      if (name !== slow) return undefined
      hooks.after = () => {}
      return clock.sleep(2 * lockTiming.renewMs, signal)
    }
    const handing = own.handOver(revision(1, 'failed'), revision(2))
    await clock.advance(4 * lockTiming.renewMs)
    await handing
    await own.release(revision(2, 'deployed'))
    expect([own.lost.aborted, ...records.values()]).toEqual([
      false,
      { mark: 'a/released', status: 'failed' },
      { mark: 'a/released', status: 'deployed' }
    ])
  }
)

test('a write whose first attempt arrived is not repeated, and one that is refused for good ends', async () => {
  const { own, hooks, calls } = await held()
  const updates = () => calls.filter(([name]) => name === 'update').length
  hooks.after = (name) => (name === 'update' ? new Error('the test failed') : undefined)
  await own.save(revision(1))
  expect(updates()).toBe(1)
  hooks.after = () => {}
  hooks.before = (name) => (name === 'update' ? new Error('denied by a policy') : undefined)
  await expect(own.save(revision(1))).rejects.toThrow('denied by a policy')
  expect(updates()).toBe(4)
})

test('a claim takes the lock from a holder that is alive, once, and not after a later revision', async () => {
  const { own, lock, latest, clock, records } = await held()
  const seen = latest()
  const post = lock('post')
  expect([await post.claim(seen), await lock('late').claim(seen)]).toEqual([true, false])
  await clock.advance(lockTiming.renewMs)
  expect([own.lost.aborted, post.lost.aborted]).toEqual([true, false])
  await post.release()
  const paused = latest()
  records.set(2, { mark: 'next/0' })
  expect([await lock('promote').claim(paused), records.get(1).mark]).toEqual([false, 'promote/released'])
})
