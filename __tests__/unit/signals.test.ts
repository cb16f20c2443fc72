import { getEventListeners } from 'node:events'
import { until, whenAborted } from '../../src/system/signals.ts'

test('an abort reaches those that still listen, through one listener of the signal', () => {
  const controller = new AbortController()
  const heard = []
  const stops = ['a', 'b', 'c'].map((name) => whenAborted(controller.signal, () => heard.push(name)))
  stops[1]()
  expect([heard, getEventListeners(controller.signal, 'abort').length]).toEqual([[], 1])
  controller.abort()
  whenAborted(controller.signal, () => heard.push('late'))
  expect(heard).toEqual(['a', 'c', 'late'])
})

test('a wait ends with the work, or with the reason of the abort', async () => {
  const controller = new AbortController()
  const [done, endless] = [Promise.resolve('done'), new Promise(() => {})].map((work) => until(work, controller.signal))
  expect(await done).toBe('done')
  controller.abort(new Error('cancelled'))
  await expect(endless).rejects.toThrow('cancelled')
})
