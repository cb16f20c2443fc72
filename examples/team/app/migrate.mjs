import { setTimeout as sleep } from 'node:timers/promises'
import { query } from './query.mjs'

const { VERSION, MIGRATION_PAUSE_SECONDS } = process.env

while (!(await query('SELECT 1').catch(() => false))) {
  console.log('Waiting for the database')
  await sleep(1000)
}
await query('CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, shipped DEFAULT 0, format)')

// One row at a time, with a pause, so that the shop stays quick meanwhile.
for (const { id } of await query('SELECT id FROM orders WHERE format IS NOT ?', VERSION)) {
  await query('UPDATE orders SET format = ? WHERE id = ?', VERSION, id)
  console.log(`Migrated order ${id}`)
  await sleep(1000 * MIGRATION_PAUSE_SECONDS)
}
console.log(`All orders have the format of ${VERSION}`)
