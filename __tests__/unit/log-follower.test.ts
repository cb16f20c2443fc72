import { Readable } from 'node:stream'
import { ApiError } from '../../src/kube/api-error.ts'
import { LogFollower } from '../../src/kube/log-follower.ts'
import { LogPosition, parseStamped } from '../../src/model/log-position.ts'

const at = (seconds, text) => `2026-01-01T00:00:${seconds.toFixed(9).padStart(12, '0')}Z ${text}`

test('wherever a reading breaks off, the next one goes on with the very next line', () => {
  const seconds = [0.1, 0.1, 0.1, 2.001, 1.999, 2.001, 2.5, 9, 9, 8.999, 10, 30]
  const lines = seconds.map((one, index) => parseStamped(at(one, index)))
  for (let cut = 0; cut <= lines.length; cut++) {
    const position = new LogPosition()
    const shown = lines.slice(0, cut).filter((line) => position.take(line) === 'new')
    const since = Date.parse(position.rewind() ?? 0)
    const again = lines.filter(({ stamp }) => Date.parse(stamp) >= since)
    expect([...shown, ...again.filter((line) => position.take(line) === 'new')]).toEqual(lines)
  }
})

const [a, b, c] = ['a', 'b', 'c'].map((text, index) => `${at(index / 10, text)}\n`)

const reset = new Error('reset')

const half = (line) => line.replace(/.\n/, 'half')

/** Each answer is what one request gets: an error, or chunks that an error may end. The last is given from then on. */
test.concurrent.each(
  [
    [
      'a reset within a line',
      [
        [a, half(b), reset],
        [a, b, c]
      ],
      'a b c'
    ],
    [
      'a clean end within a line',
      [
        [a, half(b)],
        [a, b, c]
      ],
      'a b c'
    ],
    ['resets before it has caught up', [[a, b, reset], [a, reset], [a], [], [a, b, c]], 'a b c'],
    ['errors before the first line', [new ApiError(500), reset, [a]], 'a'],
    [
      "the kubelet's own error",
      [
        [a, 'failed to create fsnotify watcher'],
        [a, b]
      ],
      'a b'
    ],
    ['a last line without a break', [[a, b.trimEnd()]], 'a b'],
    ['carriage returns', [[`${at(0, 'a\rb\r')}\n`]], 'a b'],
    [
      'the end of a line from before the resumption',
      [
        [a, reset],
        ['rest of a long line\n', a, b]
      ],
      'a b'
    ],
    [
      'a node that stamps nothing',
      [
        ['a\n', 'a\n', reset],
        ['a\n', 'a\n', 'a\n']
      ],
      'a a a'
    ],
    ['a restart', [[a, reset], [c], [a, b], [c]], 'a b c'],
    ['a restart after its end', [[a, b.trimEnd()], [a, b.trimEnd()], [c]], 'a b c', 2],
    ['a rotation', [[a, reset], [c], new ApiError(400), [c]], 'a (rotated) c'],
    ['a pod that goes while it is broken', [[a, reset], new ApiError(404)], 'a (gone)'],
    ['a pod that goes after its end', [[a], new ApiError(404)], 'a'],
    ['a log that goes while it is broken', [[a, reset], ['unable to retrieve container logs for x']], 'a (no longer)'],
    ['a container that never had a log', [['unable to retrieve container logs for x']], '']
  ].map(([name, answers, expected, runs = 1]) => ({ name, answers, expected, runs }))
)('a log with $name', async ({ answers, expected, runs }) => {
  async function* chunksOf(answer) {
    for (const chunk of answer) {
      if (chunk instanceof Error) throw chunk
      yield chunk
    }
  }
  const stream = async () => {
    const answer = answers.length > 1 ? answers.shift() : answers[0]
    if (answer instanceof Error) throw answer
    return { body: Readable.from(chunksOf(answer), { highWaterMark: 0 }) }
  }
  const seen = []
  const follower = new LogFollower({ signal: new AbortController().signal, connection: { stream } }, {}, 1000, {
    onLine: (text) => seen.push(text),
    onGap: (reason) => seen.push(`(${/rotated|gone|no longer/.exec(reason)})`)
  })
  follower.hasEnded = true
  for (let run = 0; run < runs; run++) await follower.follow()
  expect(seen.join(' ')).toBe(expected)
})
