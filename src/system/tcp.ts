import { connect, type Socket } from 'node:net'
import { hostOf } from './proxy.ts'

/** Starts a TCP connection to an https server. A fault ends the socket, and is for its next user to notice. */
export function dial(server: URL): Socket {
  return connect({ host: hostOf(server), port: Number(server.port || 443), noDelay: true }).on('error', () => undefined)
}
