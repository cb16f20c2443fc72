import { listAt } from '../../../model/field-path.ts'
import { isKind, isService } from '../../../model/kinds.ts'
import { isFields, type Fields, type KubeObject } from '../../../model/object.ts'
import { containersOf, podSpecsOf } from '../../../model/pod-spec.ts'
import { fieldsAt, remove, removeWhere, type Adaptation } from './adaptation.ts'

const serviceSpecOf = (object: KubeObject): Fields | undefined =>
  isService(object) ? fieldsAt(object, 'spec') : undefined

const annotationsOf = (object: KubeObject): Fields | undefined => fieldsAt(object, 'metadata', 'annotations')

export const noLoadBalancers: Adaptation = {
  summary: 'A LoadBalancer is a ClusterIP',
  prepare: () => (object) => {
    const spec = serviceSpecOf(object)
    if (spec?.type !== 'LoadBalancer') return
    spec.type = 'ClusterIP'
    // The API server refuses these beside a ClusterIP.
    removeWhere(spec, (key) => /loadBalancer|^(externalTrafficPolicy|healthCheckNodePort)$/i.test(key))
  }
}

export const noFixedNodePorts: Adaptation = {
  summary: 'Fixed node ports are cleared',
  prepare: () => (object) => {
    for (const port of listAt(serviceSpecOf(object), 'ports').filter(isFields)) remove(port, 'nodePort')
  }
}

/** By which the clouds, MetalLB, Cilium, kube-vip and Tailscale give out an address or a load balancer that exists. */
const addressAnnotation =
  /static-ip-name|eip-allocations|pip-(name|prefix-id)|dns-label-name|shared-ip|sharing-key|private-ipv4-addresses|load-?balancer[-/]?(name|id|hostname|ips?|ipv[46]|ip-address(es)?)$|^load-balancer\.hetzner\.cloud\/(name|hostname)$|^(lbipam\.cilium\.io\/|io\.cilium\/lb-ipam-)ips$|^tailscale\.com\/hostname$/i

export const noFixedAddresses: Adaptation = {
  summary: 'Fixed addresses and names of load balancers are cleared',
  harm: 'asks for a fixed address or load balancer',
  prepare:
    ({ isOwn }) =>
    (object) => {
      const spec = serviceSpecOf(object)
      if (listAt(spec, 'externalIPs').length > 0) remove(spec, 'externalTrafficPolicy')
      removeWhere(spec, (key, value) => {
        const isSet = [value].flat().some((address) => address && address !== 'None')
        return /^(clusterIPs?|externalIPs|loadBalancerIP)$/.test(key) && isSet
      })
      if (isKind(object, 'Gateway.gateway.networking.k8s.io')) remove(fieldsAt(object, 'spec'), 'addresses')
      for (const annotations of [annotationsOf(object), fieldsAt(object, 'spec', 'infrastructure', 'annotations')])
        removeWhere(annotations, (key, value) => {
          const text = String(value)
          // A network endpoint group with a name is a backend of a load balancer that was made by hand.
          const isFixed = addressAnnotation.test(key) || (key === 'cloud.google.com/neg' && text.includes('"name"'))
          return isFixed && (/^[\d.,\s]+$/.test(text) || !isOwn(text))
        })
    }
}

/** Any member can change the settings of the group's one load balancer. A patch may name a group for previews. */
export const noLoadBalancerGroups: Adaptation = {
  summary: "Ingresses leave the environment's load balancer group",
  prepare: () => (object) =>
    removeWhere(annotationsOf(object), (key) => key.startsWith('alb.ingress.kubernetes.io/group.'))
}

/** Each holds a list of hosts that the object then answers for. */
export const hostAnnotation =
  /^(external-dns\.(alpha\.)?kubernetes\.io\/(internal-)?hostname|nginx\.ingress\.kubernetes\.io\/server-alias)$/

export const hostsInList = (list: unknown): string[] =>
  String(list)
    .split(/[\s,]+/)
    .filter(Boolean)

export const noFixedDnsNames: Adaptation = {
  summary: "Annotations that ask for the environment's DNS names are removed",
  harm: 'asks for a fixed DNS name',
  prepare:
    ({ isOwn }) =>
    (object) =>
      removeWhere(annotationsOf(object), (key, value) => hostAnnotation.test(key) && !hostsInList(value).every(isOwn))
}

export const noHostPorts: Adaptation = {
  summary: "Host ports and the host's network are cleared",
  harm: "listens on the node's own ports",
  prepare: () => (object) => {
    for (const spec of podSpecsOf(object)) {
      if (spec.hostNetwork) delete spec.hostNetwork
      for (const port of containersOf(spec).flatMap((container) => listAt(container, 'ports').filter(isFields)))
        if (port.hostPort) remove(port, 'hostPort', 'hostIP')
    }
  }
}

const replicationAnnotation =
  /^(reflector\.v1\.k8s\.emberstack\.com\/reflection-auto-enabled|replicator\.v1\.mittwald\.de\/replicate-to(-matching)?|kubed\.appscode\.com\/sync)$/

export const noReplication: Adaptation = {
  summary: 'Nothing is replicated into other namespaces',
  harm: 'is replicated into other namespaces',
  prepare: () => (object) => {
    for (const annotations of [annotationsOf(object), fieldsAt(object, 'spec', 'secretTemplate', 'annotations')])
      removeWhere(annotations, (key, value) => replicationAnnotation.test(key) && value !== 'false')
  }
}
