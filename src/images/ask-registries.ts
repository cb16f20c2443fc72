import { ignoring } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { foldStringData } from '../manifest/normalize.ts'
import { keyOf, type ApiType } from '../model/identity.ts'
import { namespaceOf, type KubeObject } from '../model/object.ts'
import { podSpecsOf, pullSecretNamesIn } from '../model/pod-spec.ts'
import type { Resource } from '../model/resource.ts'
import { lookUpDigests, type DigestAnswer } from '../registry/look-up-digests.ts'
import type { Session } from '../session/session.ts'
import type { TagUse } from './tag-uses.ts'

/** For all images together. */
const waitMs = 5000

/** Those that the kubelet would use. An object of this run counts as the manifests have it. */
async function pullSecretsOf(state: LiveState, resources: Resource[], workload: KubeObject): Promise<KubeObject[]> {
  const read = async (type: ApiType, name: string): Promise<KubeObject | undefined> => {
    const id = { ...type, namespace: namespaceOf(workload), name }
    const declared = resources.find(({ key, directives }) => key === keyOf(id) && directives.mode === 'owned')
    return declared ? foldStringData(declared.object) : state.get(type, id).catch(ignoring(403))
  }
  const names = podSpecsOf(workload).map(async (spec) => {
    const own = pullSecretNamesIn(spec)
    if (own.length > 0) return own
    return pullSecretNamesIn(await read(knownTypes.serviceAccount, spec.serviceAccountName || 'default'))
  })
  const secrets = (await Promise.all(names)).flat().map((name) => read(knownTypes.secret, name))
  return (await Promise.all(secrets)).filter((secret) => secret !== undefined)
}

/** What each tag stands for now. */
export async function askRegistries<Use extends TagUse>(
  { cluster, env, hideSecret, tell }: Session,
  state: LiveState,
  resources: Resource[],
  uses: Use[]
): Promise<[Use, DigestAnswer][]> {
  if (uses.length === 0) return []
  const questions = uses.map(async ({ tag, users, live }) => {
    const workloads = [...users.map(({ object }) => object), ...live]
    const pullSecrets = await Promise.all(workloads.map((one) => pullSecretsOf(state, resources, one)))
    return { image: tag, pullSecrets: pullSecrets.flat() }
  })
  const debug = (text: string): void => tell({ type: 'debug', text })
  const access = { env, signal: cluster.signal, waitMs, hideSecret, debug }
  const answers = await lookUpDigests(await Promise.all(questions), access)
  return answers.map((answer, index) => [uses[index] as Use, answer])
}

/** A node may report the digest of its own platform's manifest, and not that of the index. `ran` may be cut short. */
export async function standsFor(answer: Extract<DigestAnswer, { digest: string }>, ran: string[]): Promise<boolean> {
  const others = ran.filter((digest) => !answer.digest.startsWith(digest))
  const members = others.length > 0 ? await answer.members() : []
  return ran.length > 0 && others.every((digest) => members.some((member) => member.startsWith(digest)))
}
