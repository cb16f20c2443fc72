import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { unique } from './cluster.ts'
import { deployment, object, secret, service } from './objects.ts'
import { mustRun } from './processes.ts'

const apiVersion = 'admissionregistration.k8s.io/v1'

const inNamespace = ({ namespace }) => ({ matchLabels: { 'kubernetes.io/metadata.name': namespace } })

/** Has a policy refuse an operation in the sandbox, with 422, unless `unless` holds. It takes a moment to apply. */
export async function deny(box, { group = '', resource, operation, message, unless = 'false' }) {
  const name = unique('policy')
  const matchConstraints = {
    namespaceSelector: inNamespace(box),
    resourceRules: [{ apiGroups: [group], apiVersions: ['*'], resources: [resource], operations: [operation] }]
  }
  const metadata = await box.ownedByNamespace()
  await box.apply([
    object(apiVersion, 'ValidatingAdmissionPolicy', name, {
      metadata,
      spec: { matchConstraints, validations: [{ expression: unless, message }] }
    }),
    object(apiVersion, 'ValidatingAdmissionPolicyBinding', name, {
      metadata,
      spec: { policyName: name, validationActions: ['Deny'] }
    })
  ])
  return { lift: () => box.kubectl('delete', 'validatingadmissionpolicybinding', name) }
}

const program = `
const patch = btoa(JSON.stringify([{ op: 'add', path: '/metadata/labels/admitted', value: 'yes' }]))
const tls = { key: process.env.KEY, cert: process.env.CERT }
https.createServer(tls, async (request, answer) => {
  const { apiVersion, kind, request: { uid } } = await require('stream/consumers').json(request)
  answer.setHeader('content-type', 'application/json')
  answer.end(JSON.stringify({ apiVersion, kind, response: { uid, allowed: true, patchType: 'JSONPatch', patch } }))
}).listen(8443)
process.on('SIGTERM', process.exit)`

/** Manifests of a webhook that labels ConfigMaps `admitted: yes`, if their label `checked` is its name. */
export async function markingWebhook(box) {
  const [name, host] = [unique('hook'), `hook.${box.namespace}.svc`]
  const request = ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes']
  const names = ['-subj', '/CN=hook', '-addext', `subjectAltName=DNS:${host}`]
  await mustRun('openssl', [...request, ...names, '-keyout', 'key', '-out', 'cert'], { cwd: box.cwd })
  const [KEY, CERT] = ['key', 'cert'].map((file) => readFileSync(join(box.cwd, file), 'utf8'))
  const hook = {
    name: 'check.example.com',
    sideEffects: 'None',
    admissionReviewVersions: ['v1'],
    timeoutSeconds: 5,
    rules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['configmaps'], operations: ['CREATE'] }],
    objectSelector: { matchLabels: { checked: name } },
    clientConfig: { service: { namespace: box.namespace, name: 'hook', port: 443 }, caBundle: btoa(CERT) }
  }
  const container = {
    image: 'registry.test/node:24',
    command: ['node', '-e', program],
    envFrom: [{ secretRef: { name: 'tls' } }],
    readinessProbe: { periodSeconds: 1, tcpSocket: { port: 8443 } }
  }
  return {
    name,
    registration: [
      service('hook', { ports: [{ port: 443, targetPort: 8443 }] }),
      object(apiVersion, 'MutatingWebhookConfiguration', name, { webhooks: [hook] })
    ],
    server: [secret('tls', { KEY, CERT }), deployment('hook', { container })]
  }
}
