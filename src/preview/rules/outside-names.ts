import { orElse } from '../../model/collections.ts'
import { listAt, textAt } from '../../model/field-path.ts'
import { groupOf } from '../../model/identity.ts'
import { isKind } from '../../model/kinds.ts'
import type { KubeObject } from '../../model/object.ts'
import { fieldsAt } from './adapt/adaptation.ts'

// By which name a resource finds what it acts on outside its namespace. Its own name says little: a chart puts the
// release into every one. An empty text stands for a name that is not given.

const cloudGroup = /\.(cnrm\.cloud\.google\.com|services\.k8s\.aws|upbound\.io|crossplane\.io)$|^\w+\.azure\.com$/

/** Of what its controller takes over, and deletes with it. None for other kinds. */
export function managedNamesOf(object: KubeObject): string[] {
  const { kind, metadata, spec } = object
  if (isKind(object, 'HelmRelease.helm.toolkit.fluxcd.io')) return [textAt(spec, 'targetNamespace') ?? []].flat()
  if (isKind(object, 'Kustomization.kustomize.toolkit.fluxcd.io')) return [textAt(spec, 'targetNamespace') ?? '']
  if (isKind(object, 'Application.argoproj.io')) return [textAt(spec, 'destination', 'namespace') ?? '']
  if (!cloudGroup.test(groupOf(object))) return []
  const nameField = new RegExp(`^(name|resourceID|azureName|${RegExp.escape(kind)}(Name|Identifier|ID))$`, 'i')
  const stated = Object.keys(fieldsAt(spec) ?? {}).flatMap((key) =>
    nameField.test(key) ? (textAt(spec, key) ?? []) : []
  )
  return orElse(stated, textAt(metadata, 'annotations', 'crossplane.io/external-name') ?? metadata.name)
}

/** Of the target groups, DNS records or stored secrets that it writes. None for other kinds. */
export function entryNamesOf(object: KubeObject): string[] {
  const namesIn = (list: string, ...path: string[]): string[] =>
    orElse(listAt(object, 'spec', list), {}).map((item) => textAt(item, ...path) ?? '')
  if (isKind(object, 'DNSEndpoint.externaldns.k8s.io')) return namesIn('endpoints', 'dnsName')
  if (isKind(object, 'PushSecret.external-secrets.io')) return namesIn('data', 'match', 'remoteRef', 'remoteKey')
  if (!isKind(object, 'TargetGroupBinding.elbv2.k8s.aws', 'TargetGroupBinding.eks.amazonaws.com')) return []
  return [textAt(object, 'spec', 'targetGroupARN') ?? textAt(object, 'spec', 'targetGroupName') ?? '']
}
