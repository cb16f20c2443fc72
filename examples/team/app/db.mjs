// SQLite behind HTTP, so that the example needs no image but Node's.
import { DatabaseSync } from 'node:sqlite'
import { json } from 'node:stream/consumers'
import { serve } from './serve.mjs'

const database = new DatabaseSync('/var/lib/db/shop.sqlite')

serve(5432, async (request) => {
  if (request.headers.authorization !== `Bearer ${process.env.DB_PASSWORD}`) throw new Error('wrong password')
  const { sql, values } = await json(request)
  return JSON.stringify(database.prepare(sql).all(...values))
})
