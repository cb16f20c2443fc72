import { randomInt } from 'node:crypto'
import { ApiError } from '../../kube/api-error.ts'
import type { Discovery } from '../../kube/discovery.ts'
import { toResources } from '../../manifest/resources.ts'
import { typesDefinedBy } from '../../model/crd.ts'
import type { ApiType, KindId } from '../../model/identity.ts'
import type { KubeObject } from '../../model/object.ts'
import { refuseIfAny, type Problem } from '../../model/problem.ts'
import type { Manifest, Resource } from '../../model/resource.ts'
import { learnManifests, type Session } from '../../session/session.ts'

const kindKey = ({ apiVersion, kind }: KindId): string => `${apiVersion} ${kind}`

/** Kubernetes' own alphabet for generated names, which spells no words. */
const alphabet = 'bcdfghjklmnpqrstvwxz2456789'

const nameSuffix = (): string => Array.from({ length: 5 }, () => alphabet[randomInt(alphabet.length)]).join('')

/** Looks up each manifest's kind on the server. */
export async function typedResources(
  session: Session,
  discovery: Discovery,
  manifests: Manifest[],
  labels: Record<string, string>,
  problems: Problem[]
): Promise<Resource[]> {
  const kinds = new Map(manifests.map(({ object }) => [kindKey(object), object]))
  const defined = new Set(manifests.flatMap(({ object }) => typesDefinedBy(object)).map(kindKey))
  const lookUp = async ([key, id]: [string, KindId]): Promise<[string, ApiType | string]> => {
    try {
      return [key, (await discovery.exact(id)) ?? (defined.has(key) ? '' : await discovery.whyMissing(id))]
    } catch (error) {
      if (!(error instanceof ApiError)) throw error
      return [key, `The API ${id.apiVersion} does not answer: ${error.message}`]
    }
  }
  const types = new Map(await Promise.all([...kinds].map(lookUp)))
  const objects = manifests.map(({ object }) => object)
  learnManifests(session, objects)
  const setting = {
    release: session.release,
    labels,
    restartOnConfigChange: session.settings.restartOnConfigChange,
    nameSuffix,
    findType: (id: KindId) => types.get(kindKey(id)) ?? ''
  }
  return toResources(manifests, setting, problems)
}

/** For objects that are made from live ones. What those hold must not be exempt from redaction. */
export async function resourcesFromLive(
  session: Session,
  discovery: Discovery,
  objects: KubeObject[],
  revision: number
): Promise<Resource[]> {
  const problems: Problem[] = []
  const manifests = objects.map((object) => ({ object, origin: { file: `revision ${revision}` } }))
  const resources = await typedResources(
    { ...session, showOpenly: () => undefined },
    discovery,
    manifests,
    {},
    problems
  )
  refuseIfAny(problems)
  return resources
}
