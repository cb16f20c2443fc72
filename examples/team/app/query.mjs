export async function query(sql, ...values) {
  const response = await fetch(process.env.DB_URL, {
    method: 'POST',
    headers: { authorization: `Bearer ${process.env.DB_PASSWORD}` },
    body: JSON.stringify({ sql, values })
  })
  if (!response.ok) throw new Error(`The database says: ${await response.text()}`)
  return response.json()
}
