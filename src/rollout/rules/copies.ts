import { listAt, mapStrings, textAt, valueAt } from '../../model/field-path.ts'
import { keyOf } from '../../model/identity.ts'
import { hashOf } from '../../model/json.ts'
import { omit, withMetadata, type Fields, type KubeObject } from '../../model/object.ts'
import { defaultDirectives, type Directives, type Resource } from '../../model/resource.ts'

// The objects that exist only while a new version is tried.

/** Services have the shortest names. */
export function copyName(name: string, revision: number): string {
  const suffix = `-canary-${revision}`
  const room = 63 - suffix.length
  return (
    (name.length <= room ? name : `${name.slice(0, room - 9).replace(/[.-]+$/, '')}-${hashOf(name).slice(0, 8)}`) +
    suffix
  )
}

/** A pod template that reads copies of ConfigMaps and Secrets. `names` goes from an original's key to its copy's name. */
export function withConfigCopies(object: KubeObject, names: Record<string, string>): KubeObject {
  const namespace = object.metadata.namespace ?? ''
  return mapStrings(object, (text, path) => {
    const [holder, field] = path.slice(-2)
    const source = /^(configMap|secret)(KeyRef|Ref)?$/.exec(typeof holder === 'string' ? holder : '')?.[1]
    if (!source || (field !== 'name' && field !== 'secretName')) return text
    return (
      names[keyOf({ apiVersion: 'v1', kind: source === 'secret' ? 'Secret' : 'ConfigMap', namespace, name: text })] ??
      text
    )
  })
}

/** It goes with its owner, so that it cannot outlive a `helm uninstall`. */
function copyOf(resource: Resource, revision: number, fields: Fields, owner: KubeObject | undefined): Resource {
  const { apiVersion, kind, metadata } = resource.object
  const id = { ...resource.id, name: copyName(resource.id.name, revision) }
  const ownerReferences = owner && [
    { apiVersion: owner.apiVersion, kind: owner.kind, name: owner.metadata.name, uid: owner.metadata.uid ?? '' }
  ]
  // No annotation or finalizer comes along: each could keep the copy, or make a controller act on it.
  const object = {
    ...fields,
    apiVersion,
    kind,
    metadata: {
      name: id.name,
      namespace: id.namespace,
      labels: metadata.labels,
      ...(ownerReferences && { ownerReferences })
    }
  }
  const { readyWhen, failedWhen } = resource.directives
  const directives: Directives = { ...defaultDirectives(), restartOnConfigChange: false, readyWhen, failedWhen }
  return {
    ...resource,
    object,
    id,
    key: keyOf(id),
    stage: 'main',
    declaredName: id.name,
    directives,
    copyOf: resource.key
  }
}

export const configCopy = (resource: Resource, revision: number, owner: KubeObject | undefined): Resource =>
  copyOf(resource, revision, resource.object, owner)

/** These ask a controller for an address, a name or a certificate, or speak to Helm or to us. Proxies read the others. */
const notForCopies =
  /^(kube-release|helm\.sh|meta\.helm\.sh)\/|external-dns|load-?balancer|metallb|lbipam|tailscale\.com|serving-cert|cloud\.google\.com\/neg/i

/** Its selector gets the new pods' hash once that is known. */
export function serviceCopy(resource: Resource, revision: number, owner: KubeObject): Resource {
  const { object } = resource
  const ports = listAt(object, 'spec', 'ports').map((port) => omit(port as Fields, (field) => field === 'nodePort'))
  const clusterIP = textAt(object, 'spec', 'clusterIP') === 'None' ? { clusterIP: 'None' } : {}
  const spec = { ...clusterIP, ports, selector: valueAt(object, 'spec', 'selector') }
  const copy = copyOf(resource, revision, { spec }, owner)
  const annotations = omit(object.metadata.annotations, (name) => notForCopies.test(name))
  return { ...copy, object: withMetadata(copy.object, { annotations }) }
}
