import { setTimeout as sleep } from 'node:timers/promises'
import { query } from './query.mjs'

process.on('SIGTERM', () => process.exit())

for (;;) {
  const shipped = await query('UPDATE orders SET shipped = 1 WHERE NOT shipped RETURNING id').catch((error) => {
    console.error(error.message)
    return []
  })
  for (const { id } of shipped) console.log(`Shipped order ${id}`)
  await sleep(5000)
}
