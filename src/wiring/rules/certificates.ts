import type { KubeObject } from '../../model/object.ts'

const issuerAnnotation =
  /^(cert-manager\.io\/(cluster-)?issuer|kubernetes\.io\/tls-acme|cert\.gardener\.cloud\/purpose)$/

/** Whether a controller orders the certificates that this Ingress or Gateway names. */
export const isIssuedFor = ({ metadata }: KubeObject): boolean =>
  Object.keys(metadata.annotations ?? {}).some((name) => issuerAnnotation.test(name))
