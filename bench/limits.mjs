// How quickly, and in how much memory, input past each limit is refused.
import { sandbox, toYaml } from '../__tests__/support/cluster.ts'
import { configMap } from '../__tests__/support/objects.ts'
import { printTable } from './table.mjs'

const MiB = 2 ** 20
const head = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n'
const levels = Array.from(
  { length: 12 },
  (_item, level) => `l${level + 1}: &l${level + 1} [${`*l${level},`.repeat(9)}]\n`
)
const list = (length) =>
  `apiVersion: v1\nkind: List\nitems:\n${'- {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n'.repeat(length)}`
const inputs = {
  'a file of 65 MiB': () => `${head}data: {a: ${'x'.repeat(65 * MiB)}}\n`,
  '500,000 documents': () => `${toYaml(configMap('a'))}---\n`.repeat(500_000),
  'a List of 10,001 objects': () => list(10_001),
  'a List of 110,000 objects': () => list(110_000),
  'a List of a million objects': () => list(1_000_000),
  '100 Lists of 9,000 objects': () => `${list(9000)}---\n`.repeat(100),
  'a document of 30 million values': () => `${head}data: [${'1,'.repeat(30_000_000)}]\n`,
  'aliases that expand to 9¹² values': () => `${head}l0: &l0 x\n${levels.join('')}`,
  'a 1 MiB string aliased 100,000 times': () => `${head}a: &a ${'x'.repeat(MiB)}\nb: [${'*a,'.repeat(100_000)}]\n`,
  '900,000 open brackets': () => `${head}data: ${'['.repeat(900_000)}\n`
}

const reportPeak = 'data:text/javascript,process.on("exit",()=>console.log(`peak ${process.resourceUsage().maxRSS}`))'
const box = await sandbox()
const rows = []
for (const [name, make] of Object.entries(inputs)) {
  const { log, seconds } = await box.fail(make(), {}, { nodeArgs: ['--import', reportPeak] })
  rows.push([
    name,
    `${seconds.toFixed(1)} s`,
    `${Math.round(/peak (\d+)/.exec(log)[1] / 1024)} MiB`,
    /✗ (.*)/.exec(log)[1]
  ])
}
printTable(['input', 'refused after', 'peak memory', 'message'], rows)
