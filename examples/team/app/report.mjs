import { query } from './query.mjs'

const [{ orders, shipped }] = await query('SELECT count(*) AS orders, total(shipped) AS shipped FROM orders')
console.log(`${shipped} of ${orders} orders are shipped`)
