// Prints what the test cluster's gateway needs. Usage: node gateway.mjs crds|gateway
// The CRDs are small stand-ins for the Gateway API's: they take any field, and fill in the defaults that Traefik reads.
const group = 'gateway.networking.k8s.io'

const fields = (properties) => ({ type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties })
const list = (items, more) => ({ type: 'array', items, 'x-kubernetes-list-type': 'atomic', ...more })
const text = (byDefault) => ({ type: 'string', default: byDefault })

const everyPath = { type: 'PathPrefix', value: '/' }
const route = {
  parentRefs: list(fields({ group: text(group), kind: text('Gateway') })),
  rules: list(
    fields({
      matches: list(
        fields({ path: { ...fields({ type: text(everyPath.type), value: text('/') }), default: everyPath } }),
        { default: [{ path: everyPath }] }
      ),
      backendRefs: list(fields({ group: text(''), kind: text('Service'), weight: { type: 'integer', default: 1 } }))
    })
  )
}
const allowedRoutes = { ...fields(), default: { namespaces: { from: 'Same' } } }

const crd = (kind, plural, spec, scope = 'Namespaced') => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved, for tests' } },
  spec: {
    group,
    scope,
    names: { kind, plural },
    versions: ['v1', 'v1beta1'].map((name) => ({
      name,
      served: true,
      storage: name === 'v1',
      subresources: { status: {} },
      schema: { openAPIV3Schema: { type: 'object', properties: { spec: fields(spec), status: fields() } } }
    }))
  }
})

const lists = {
  crds: [
    crd('GatewayClass', 'gatewayclasses', undefined, 'Cluster'),
    crd('Gateway', 'gateways', { listeners: list(fields({ allowedRoutes })) }),
    crd('HTTPRoute', 'httproutes', route),
    crd('GRPCRoute', 'grpcroutes'),
    crd('TLSRoute', 'tlsroutes'),
    crd('ReferenceGrant', 'referencegrants'),
    crd('BackendTLSPolicy', 'backendtlspolicies')
  ],
  gateway: [
    {
      apiVersion: `${group}/v1`,
      kind: 'GatewayClass',
      metadata: { name: 'traefik' },
      spec: { controllerName: 'traefik.io/gateway-controller' }
    },
    {
      apiVersion: `${group}/v1`,
      kind: 'Gateway',
      metadata: { name: 'gateway', namespace: 'default' },
      spec: {
        gatewayClassName: 'traefik',
        listeners: [{ name: 'http', protocol: 'HTTP', port: 80, allowedRoutes: { namespaces: { from: 'All' } } }]
      }
    }
  ]
}

console.log(JSON.stringify({ apiVersion: 'v1', kind: 'List', items: lists[process.argv[2]] }))
