// Takes a release through its life once for each seed, with a tenth of the requests faulted. Usage: faults.mjs [SEEDS]
import pLimit from 'p-limit'
import { lifeUnderFaults } from '../__tests__/support/fault-run.ts'
import { printTable } from './table.mjs'

const seeds = Array.from({ length: Number(process.argv[2] ?? 100) }, (_item, index) => index + 1)
const results = await pLimit(12).map(seeds, async (seed) => {
  const result = await lifeUnderFaults(seed).catch((error) => ({ wrong: [error.message], requests: 0, faults: 0 }))
  for (const text of result.wrong) console.log(`Seed ${seed}: ${text}`)
  return result
})
const total = (field) => results.reduce((sum, result) => sum + result[field], 0)
const failures = results.filter(({ wrong }) => wrong.length > 0).length
printTable(
  ['seeds', 'requests', 'faulted', 'seeds with anything wrong'],
  [[seeds.length, total('requests'), total('faults'), failures]]
)
process.exitCode = failures > 0 ? 1 : 0
