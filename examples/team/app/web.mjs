import { serve } from './serve.mjs'

const { API_URL, SHOP_NAME, VERSION } = process.env

serve(8080, async ({ url }) => {
  const response = await fetch(`${API_URL}/orders`, { method: url === '/buy' ? 'POST' : 'GET' })
  if (!response.ok) throw new Error(`The API says: ${await response.text()}`)
  const { version, orders } = await response.json()
  return `${SHOP_NAME}: web ${VERSION}, api ${version}, ${orders} orders`
})
