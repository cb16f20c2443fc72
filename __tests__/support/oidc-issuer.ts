import { generateKeyPairSync, sign } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import https from 'node:https'
import { join } from 'node:path'
import { dump } from 'js-yaml'
import { clusterFolder } from './cluster.ts'

/** Where the API server finds `issuer.sock`; see scripts/cluster/cluster. */
const insideCluster = 'https://127.0.0.1:5003'

/** Makes the cluster trust this AuthenticationConfiguration, with keys of our own. Gives a function that signs a token. */
export async function trustIssuer(configuration) {
  const [{ issuer }] = configuration.jwt
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
  const documents = {
    '/.well-known/openid-configuration': { issuer: issuer.url, jwks_uri: `${insideCluster}/keys` },
    '/keys': { keys: [{ ...publicKey.export({ format: 'jwk' }), alg: 'RS256', use: 'sig' }] }
  }
  const [key, cert] = ['tls.key', 'tls.crt'].map((file) => readFileSync(join(clusterFolder, file), 'utf8'))
  const socket = join(clusterFolder, 'issuer.sock')
  rmSync(socket, { force: true })
  const server = https.createServer({ key, cert }, ({ url }, response) =>
    response
      .writeHead(200, { 'content-type': 'application/json', connection: 'close' })
      .end(JSON.stringify(documents[url]))
  )
  await once(server.listen(socket).unref(), 'listening')

  const discoveryURL = `${insideCluster}/.well-known/openid-configuration`
  Object.assign(issuer, { discoveryURL, certificateAuthority: cert })
  writeFileSync(join(clusterFolder, 'authentication.yaml'), dump(configuration))

  const encoded = (part) => Buffer.from(JSON.stringify(part)).toString('base64url')
  return (claims) => {
    const signed = `${encoded({ alg: 'RS256' })}.${encoded({ iss: issuer.url, ...claims })}`
    return `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`
  }
}
