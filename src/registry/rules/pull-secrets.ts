import { textAt, valueAt } from '../../model/field-path.ts'
import { fromBase64, jsonIn } from '../../model/json.ts'
import { isFields, type KubeObject } from '../../model/object.ts'
import { dockerHub, type TagAddress } from './address.ts'
import { isUsable, passwordIn, type FoundLogins, type Login } from './login.ts'

/** What a key of a pull secret stands for: `host` may have globs and a port, and `path` is a prefix. */
interface Reach {
  host: string
  path: string
}

function entriesOf(secret: KubeObject): [string, unknown][] | undefined {
  const decoded = (key: string): unknown => jsonIn(fromBase64(textAt(secret, 'data', key) ?? ''))
  const auths =
    secret.type === 'kubernetes.io/dockercfg' ? decoded('.dockercfg') : valueAt(decoded('.dockerconfigjson'), 'auths')
  return isFields(auths) ? Object.entries(auths) : undefined
}

function reachOf(key: string): Reach {
  const [, host = '', path = ''] = /^(?:https?:\/\/)?([^/]*)(.*)$/s.exec(key) ?? []
  return { host, path: path.replace(/^\/(v[12]\/)?/, '') }
}

/** A star stays within one label, and never stands for a port. */
function covers({ host, path }: Reach, address: TagAddress): boolean {
  const portOf = (name: string): string | undefined => /:([^:\]]*)$/.exec(name)?.[1]
  const pattern = host.replace(/\*+|\W/g, (sign) => (sign.startsWith('*') ? '[^.:]*' : `\\${sign}`))
  return (
    portOf(host) === portOf(address.host) &&
    new RegExp(`^${pattern}$`).test(address.host) &&
    address.path.startsWith(path)
  )
}

/** The logins that the kubelet would try for this image, in its order: a longer path first, a glob last. */
export function pullSecretLogins(secrets: KubeObject[], address: TagAddress): FoundLogins {
  const troubles: string[] = []
  const all = secrets.flatMap((secret): (Reach & { login: Login })[] => {
    const source = `Secret/${secret.metadata.name}`
    const entries = entriesOf(secret)
    if (!entries) troubles.push(`${source} holds no Docker config`)
    return (entries ?? []).map(([key, entry]) => ({ ...reachOf(key), login: { source, ...passwordIn(entry) } }))
  })
  const nameOf = ({ host, path }: Reach): string => `${host}/${path}`
  const covering = all
    .filter((one) => covers(one, address))
    .sort((a, b) => Number(nameOf(a) < nameOf(b)) - Number(nameOf(a) > nameOf(b)))
  const fallsBackToIndex = covering.length === 0 && address.host === dockerHub
  const chosen = fallsBackToIndex ? all.filter((one) => nameOf(one) === 'index.docker.io/') : covering
  return { logins: chosen.map(({ login }) => login).filter(isUsable), troubles }
}
