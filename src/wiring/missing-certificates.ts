import type { ResourceChange } from '../changes/change.ts'
import { isDenied } from '../kube/api-error.ts'
import { knownTypes } from '../kube/known-types.ts'
import type { LiveState } from '../kube/live-state.ts'
import { isDeferred } from '../manifest/deferred.ts'
import { listAt, textAt } from '../model/field-path.ts'
import { displayName, type KindId, type ObjectId } from '../model/identity.ts'
import { isKind, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'
import { problemAt, refuseIfAny, type Problem } from '../model/problem.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { mayMakeSecret } from '../secrets/secret-makers.ts'
import { warn, type ReleaseAccess } from '../session/session.ts'
import { adviceOnBreak } from './rules/broken-links.ts'
import { isIssuedFor } from './rules/certificates.ts'

/** Kinds whose controllers make Secrets, and which a platform's team may have put into the namespace. */
const secretMakers: KindId[] = [
  { apiVersion: 'cert-manager.io/v1', kind: 'Certificate' },
  { apiVersion: 'external-secrets.io/v1', kind: 'ExternalSecret' },
  { apiVersion: 'bitnami.com/v1alpha1', kind: 'SealedSecret' }
]

async function isMissing(state: LiveState, { changes }: Snapshot, id: ObjectId): Promise<boolean> {
  const { name, namespace } = id
  if (changes.some(({ body, resource }) => resource.id.namespace === namespace && mayMakeSecret(body, name)))
    return false
  // What may not be read may well be there.
  if (await state.get(knownTypes.secret, id).then(Boolean, isDenied)) return false
  const lists = secretMakers.map((kind) => state.allOf(kind, [namespace]))
  return !(await Promise.all(lists)).some((makers) => makers?.some((maker) => mayMakeSecret(maker, name)))
}

/** Whether the live Ingress serves one of these hosts with a certificate. */
async function hasCertificateFor(state: LiveState, live: KubeObject | undefined, hosts: unknown[]): Promise<boolean> {
  const now = listAt(live, 'spec', 'tls').find((tls) => listAt(tls, 'hosts').some((host) => hosts.includes(host)))
  const name = textAt(now, 'secretName')
  if (!name) return false
  const id = { apiVersion: 'v1', kind: 'Secret', namespace: live?.metadata.namespace ?? '', name }
  return state.get(knownTypes.secret, id).then(Boolean, () => false)
}

/** Warns of each TLS Secret of an Ingress that does not exist and that nothing will make. Refuses if it replaces one that does. */
export async function withMissingCertificates(
  access: ReleaseAccess,
  state: LiveState,
  snapshot: Snapshot
): Promise<Snapshot> {
  const refusals: Problem[] = []
  const examine = async (change: ResourceChange): Promise<ResourceChange> => {
    const { resource, body, live } = change
    const isIssued = isIssuedFor(body)
    const missingCertificates: string[] = []
    for (const [index, tls] of (isKind(body, Kind.ingress) && !isIssued ? listAt(body, 'spec', 'tls') : []).entries()) {
      const name = textAt(tls, 'secretName')
      if (!name || isDeferred(name)) continue
      const id = { apiVersion: 'v1', kind: 'Secret', namespace: resource.id.namespace, name }
      if (name.includes('/') || !(await isMissing(state, snapshot, id))) continue
      missingCertificates.push(name)
      const mayRefuse = resource.directives.wait && !snapshot.desired.restores && !snapshot.desired.rollout?.resumed
      const isBreak = mayRefuse && (await hasCertificateFor(state, live, listAt(tls, 'hosts')))
      const advice = isBreak
        ? adviceOnBreak(body)
        : 'Create the Secret, name it in copy, or have cert-manager issue it.'
      const message = `${displayName(resource.id, access.release)} names the TLS Secret ${name}, which does not exist and which nothing in the release creates. Browsers will refuse https for it. ${advice}`
      const problem = problemAt(resource.origin, message, ['spec', 'tls', index, 'secretName'])
      if (isBreak) refusals.push(problem)
      else warn(access, problem)
    }
    return missingCertificates.length > 0 ? { ...change, missingCertificates } : change
  }
  const changes = await Promise.all(snapshot.changes.map(examine))
  refuseIfAny(refusals)
  return { ...snapshot, changes }
}
