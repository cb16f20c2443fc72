import type { Fields } from '../../src/model/object.ts'
import { toYaml } from './cluster.ts'
import { secretsInput, teamImages, type teamExample } from './team-example.ts'
import type { Service } from './walk-plan.ts'

export type Shop = Awaited<ReturnType<typeof teamExample>>['production']

/** What a deploy gives the shop. All but `size`, which is web's, can be read from its answers. */
export interface Version {
  web: number
  api: number
  name: number
  key: number
  size: number
}

export const badMark = 'bad version of'

const asModule = (script: string): string[] => ['node', '--input-type=module', '-e', script]

/** Ready, since `serve` answers the probe by itself. */
const badCommand = (service: Service): string[] =>
  asModule(`const { serve } = await import('/app/serve.mjs')
serve(8080, () => { throw new Error('${badMark} ${service} ' + process.env.VERSION) })`)

/**
 * The API, with its key in its answers. It closes each connection, so that every request of web's goes through the
 * Service: a kept one would hide a wrong selector, and can be lost as its pod stops in any rolling update.
 */
const apiCommand = asModule(`const { subscribe } = await import('node:diagnostics_channel')
subscribe('http.server.request.start', ({ response }) => response.setHeader('connection', 'close'))
process.env.VERSION += ' key ' + /_([0-9]+)@/.exec(process.env.PAYMENTS_URL)[1]
await import('/app/api.mjs')`)

const patchOf = (name: Service, command: string[] | undefined): Fields => ({
  patch: toYaml({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    // On a busy machine a healthy pod can need more than the probe's one second.
    spec: { template: { spec: { containers: [{ name, command, readinessProbe: { timeoutSeconds: 10 } }] } } }
  })
})

/** Writes an overlay on production's, and gives the inputs that deploy it. */
export function checkOut(shop: Shop, version: Version, bad: Service[] = []): Fields {
  const commandOf = (service: Service, good?: string[]) => (bad.includes(service) ? badCommand(service) : good)
  shop.write({
    'k8s/overlays/walk/kustomization.yaml': toYaml({
      resources: ['../production'],
      configMapGenerator: [{ name: 'shop-config', behavior: 'merge', literals: [`SHOP_NAME=Shop ${version.name}`] }],
      replicas: [{ name: 'web', count: version.size }],
      patches: [patchOf('web', commandOf('web')), patchOf('api', commandOf('api', apiCommand))]
    })
  })
  return {
    manifests: 'k8s/overlays/walk',
    images: teamImages({ web: version.web, api: version.api }),
    secrets: secretsInput({ PAYMENTS_KEY: `pk_live_${version.key}` }),
    checks: ['Service/web:80/', 'Service/api:80/orders'],
    'stable-for': '0s'
  }
}

/** The part of a service's answer that tells its versions apart. */
export const signatureOf = (service: Service, { web, api, name, key }: Version): string =>
  service === 'web' ? `Shop ${name}: web ${web},` : `"${api} key ${key}"`

export const podsDiffer = (service: Service, one: Version, other: Version): boolean =>
  one.name !== other.name || signatureOf(service, one) !== signatureOf(service, other)
