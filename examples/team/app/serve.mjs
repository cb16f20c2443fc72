import { createServer } from 'node:http'

/** Answers each request with the text that `answer` gives, and finishes those under way before it stops. */
export function serve(port, answer) {
  const server = createServer(async (request, response) => {
    try {
      response.end(request.url === '/healthz' ? 'ok' : await answer(request))
    } catch (error) {
      console.error(`${request.method} ${request.url}: ${error.message}`)
      response.writeHead(500).end(error.message)
    }
  }).listen(port)
  process.on('SIGTERM', () => server.close(() => process.exit()))
}
