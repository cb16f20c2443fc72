import { query } from './query.mjs'
import { serve } from './serve.mjs'

serve(8080, async ({ method }) => {
  if (method === 'POST') await query('INSERT INTO orders DEFAULT VALUES')
  const [{ orders }] = await query('SELECT count(*) AS orders FROM orders')
  return JSON.stringify({ version: process.env.VERSION, orders })
})
