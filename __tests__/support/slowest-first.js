import Sequencer from '@jest/test-sequencer'

/** Files that mostly wait for pods and timeouts. Started late, one of them would end the run alone on an idle machine. */
const slow =
  /cluster\/(rollout|waiting|examples|checks|order)\/|team-previews|crash-sweep|faults|storage\.test|helm-agreement/

const rankOf = ({ path }) => (path.includes('/unit/') ? 2 : slow.test(path) ? 0 : 1)

/** Jest's own order goes by the files' sizes until it has timed them, which in CI it never has. */
export default class SlowestFirst extends Sequencer {
  sort(tests) {
    const sorted = super.sort(tests)
    const [slowFiles, others, units] = [0, 1, 2].map((rank) => sorted.filter((test) => rankOf(test) === rank))
    // Mixed with others, or their pods would all start at once and miss their timeouts. Unit tests fill the last gaps.
    return [...slowFiles.flatMap((test) => [test, ...others.splice(0, 1)]), ...others, ...units]
  }

  /** Deals the files out like cards, so that each shard gets its part of the slow ones. */
  shard(tests, { shardIndex, shardCount }) {
    return tests
      .toSorted((a, b) => rankOf(a) - rankOf(b) || a.path.localeCompare(b.path, 'en'))
      .filter((_test, index) => index % shardCount === shardIndex - 1)
  }
}
