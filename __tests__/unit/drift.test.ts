import { onlyUndoesAccepted, withoutAccepted } from '../../src/drift/rules/accepted-changes.ts'
import { addedFields } from '../../src/drift/rules/added-fields.ts'
import { driftedFields, lostFields } from '../../src/drift/rules/drifted-fields.ts'
import { withPlatformAdditions } from '../../src/drift/rules/platform-additions.ts'
import { readDirectives } from '../../src/manifest/directives.ts'
import { overlay, withMetadata } from '../../src/model/object.ts'
import { configMap, definition, deployment, object, secret } from '../support/objects.ts'

const release = { name: 'shop', namespace: 'shop' }

const managed = (live, byManager) =>
  overlay(live, {
    metadata: { managedFields: Object.entries(byManager).map(([manager, fieldsV1]) => ({ manager, fieldsV1 })) }
  })

const drifted = (declared, live) =>
  driftedFields(withoutAccepted(declared, declared), withoutAccepted(live, declared), release, false).map(
    ({ field }) => field
  )

const ignoring = (paths, one) => withMetadata(one, { annotations: { 'kube-release/ignore-drift': paths } })

describe("a ServiceAccount's pull secrets", () => {
  const account = (names, name = 'app') =>
    object('v1', 'ServiceAccount', name, names && { imagePullSecrets: names.map((one) => ({ name: one })) })
  const long = 'a'.repeat(60)

  test.each([
    [['ghcr'], ['ghcr', 'app-dockercfg-x7k2p'], false],
    [['ghcr'], ['app-dockercfg-x7k2p', 'ghcr'], false],
    [[], ['app-dockercfg-x7k2p'], false],
    [['ghcr'], ['ghcr', `${long.slice(0, 38)}-0a1b2c3d-dockercfg-x7k2p`], false, long],
    [['ghcr'], ['app-dockercfg-x7k2p'], true],
    [['ghcr'], ['other', 'app-dockercfg-x7k2p'], true],
    [['ghcr'], ['ghcr', 'app-dockercfg-x7k2p', 'other'], true],
    [['ghcr'], ['ghcr', 'builder-dockercfg-x7k2p'], true],
    [['app-dockercfg-x7k2p'], ['app-dockercfg-bbbbb'], true]
  ])('%j that became %j have drifted: %s', (declared, found, hasDrifted, name = 'app') => {
    const live = managed(account(found, name), { other: { 'f:imagePullSecrets': {} } })
    expect(drifted(account(declared, name), live).length > 0).toBe(hasDrifted)
    expect(onlyUndoesAccepted(account(declared, name), live, account(declared, name))).toBe(
      !hasDrifted && declared.length > 0
    )
  })

  test("an apply repeats OpenShift's, and only where it would remove it", () => {
    const live = account(['old', 'app-dockercfg-x7k2p'])
    expect(withPlatformAdditions(account(['new']), live)).toEqual(account(['new', 'app-dockercfg-x7k2p']))
    const silent = account(undefined)
    expect(withPlatformAdditions(silent, live)).toBe(silent)
  })
})

describe("a webhook's namespaceSelector", () => {
  const webhook = (namespaceSelector) =>
    object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'hook', {
      webhooks: [{ name: 'a.example.com', namespaceSelector }]
    })
  const notIn = (key, value) => ({ key, operator: 'NotIn', values: [value] })
  const aks = [notIn('control-plane', 'true'), notIn('kubernetes.azure.com/managedby', 'aks')]
  const [own, matchLabels] = [notIn('team', 'ops'), { checked: 'yes' }]

  test.each([
    [{ matchExpressions: [own] }, { matchExpressions: [own, ...aks] }, false],
    [{ matchExpressions: [aks[1]] }, { matchExpressions: aks }, false],
    [{ matchLabels }, { matchLabels, matchExpressions: aks }, false],
    [{}, { matchExpressions: [{ key: 'control-plane', operator: 'DoesNotExist' }] }, false],
    [{ matchExpressions: [own] }, { matchExpressions: aks }, true],
    [{ matchExpressions: [own] }, { matchExpressions: [own, ...aks, notIn('a', 'b')] }, true],
    [{ matchLabels }, { matchLabels, matchExpressions: [...aks, own] }, true],
    [{}, { matchLabels, matchExpressions: aks }, true],
    [{}, { matchExpressions: [notIn('control-plane', 'false')] }, true]
  ])('%j that became %j has drifted: %s', (declared, found, hasDrifted) => {
    const claim = { 'f:webhooks': { 'k:{"name":"a.example.com"}': { 'f:namespaceSelector': {} } } }
    expect(drifted(webhook(declared), managed(webhook(found), { other: claim })).length > 0).toBe(hasDrifted)
  })

  test("an apply repeats AKS's exclusions alone", () => {
    const live = webhook({ matchExpressions: [own, ...aks] })
    expect(withPlatformAdditions(webhook({ matchLabels }), live)).toEqual(
      webhook({ matchLabels, matchExpressions: aks })
    )
  })
})

describe('ignore-drift', () => {
  const web = (image, replicas, tolerations) =>
    deployment('web', { container: { image }, pod: { tolerations }, spec: { replicas } })
  const [image, tolerations] = ['containers[name=app].image', 'tolerations'].map((end) => `spec.template.spec.${end}`)

  test.each([
    ['', [image, tolerations, 'spec.replicas']],
    ['spec.replicas', [image, tolerations]],
    [`.spec.replicas, ${image}\n${tolerations}[key=spot]`, []],
    ['spec.template.spec.containers[*].image', [tolerations, 'spec.replicas']],
    ['spec.template.spec.containers[0]', [tolerations, 'spec.replicas']],
    ['spec.template.spec.containers[name=other] spec.replicas', [image, tolerations]],
    ['spec metadata', []]
  ])('"%s" leaves %j', (paths, left) => {
    const declared = ignoring(paths, web('a:1', 1, [{ key: 'gpu' }]))
    readDirectives({ object: declared, origin: { file: 'k8s.yaml' } })
    expect(drifted(declared, ignoring(paths, web('a:2', 2, [{ key: 'spot' }, { key: 'gpu' }])))).toEqual(left)
  })

  test("takes a Secret's key by either section, and only from the manifest", () => {
    const login = (value) => object('v1', 'Secret', 'login', { data: { 'a, b.c': value } })
    const paths = 'stringData["a, b.c"]'
    expect(drifted(ignoring(paths, login('YQ==')), ignoring(paths, login('Yg==')))).toEqual([])
    expect(drifted(login('YQ=='), ignoring(paths, login('Yg==')))).toEqual(['data["a, b.c"]'])
  })

  test.each([
    ['helm', 0],
    ['by-hand', 1]
  ])('on a CRD, written by %s, leaves %s finding', (manager, findings) => {
    const annotated = { 'f:metadata': { 'f:annotations': { 'f:kube-release/ignore-drift': {} } } }
    const claims = { [manager]: annotated, operator: { 'f:spec': { 'f:versions': {} } } }
    expect(lostFields(managed(ignoring('spec.versions', definition('a.com')), claims), release)).toHaveLength(findings)
  })

  test.each([
    ['spec..replicas', 'is not a field path'],
    ['spec.template.spec.containers[name=app', 'is not a field path'],
    ['/spec/replicas', 'is not a field path'],
    ['$.spec.replicas', 'is not a field path'],
    ['- spec.replicas', 'is not a field path'],
    ['["spec.replicas"]', 'is not a field path'],
    ['*', 'is not a field path'],
    ['replicas', 'the manifest has no field replicas'],
    ['spec.replicas, spec.replcas', 'Did you mean replicas?'],
    ['spec.template.spec.containers[*].Image', 'Did you mean image?'],
    ['spec.template.spec.containers.image', 'containers is a list'],
    ['spec.template[0]', 'spec.template is not a list'],
    ['spec.replicas.count', 'spec.replicas has no fields'],
    ['metadata.annotations.example.com/note', 'Write metadata.annotations["example.com/note"]'],
    ['spec.template.metadata.labels.app.kubernetes.io/name', 'labels.app has no fields'],
    ['data.tls.crt', 'Write data["tls.crt"]', secret('tls', {})]
  ])('"%s" is refused', (paths, message, one = web('a:1', 1, [])) => {
    expect(() => readDirectives({ object: ignoring(paths, one), origin: { file: 'k8s.yaml' } })).toThrow(message)
  })
})

describe('additions', () => {
  const inPod = (fields) => ({ 'f:spec': { 'f:template': { 'f:spec': fields } } })
  const inApp = (fields) => inPod({ 'f:containers': { 'k:{"name":"app"}': fields } })
  const item = (name) => ({ [`k:{"name":"${name}"}`]: { '.': {}, 'f:name': {} } })
  const live = deployment('web', {
    container: { env: [{ name: 'A' }], envFrom: [{ prefix: 'a' }], livenessProbe: { exec: {}, periodSeconds: 1 } },
    spec: { replicas: 2 }
  })
  live.spec.template.spec.containers.push({ name: 'debug' })

  test.each([
    [inPod({ 'f:containers': item('debug') }), ['containers[name=debug]']],
    [inApp({ 'f:env': { '.': {}, ...item('A') } }), ['containers[name=app].env[name=A]']],
    [inApp({ 'f:envFrom': {} }), ['containers[name=app].envFrom']],
    [inApp({ 'f:livenessProbe': { '.': {}, 'f:periodSeconds': {} } }), ['containers[name=app].livenessProbe']],
    [inApp({ 'f:image': {}, 'f:command': {} }), []],
    [{ 'f:spec': { 'f:template': { 'f:metadata': { 'f:annotations': { '.': {} } } } } }, []]
  ])('the claim %j adds %j', (claim, paths) => {
    const found = managed(live, { helm: inApp({ '.': {}, 'f:name': {} }), hand: claim })
    expect(addedFields(deployment('web'), found, release)).toEqual(
      paths.map((path) => `spec.template.spec.${path} (by hand)`)
    )
  })

  test.each([
    ['hand', ['data.status (by hand)']],
    ['kube-controller-manager', []],
    ['helm', []]
  ])('a key by %s gives %j', (manager, added) => {
    const found = managed(configMap('a', { status: '1' }), { [manager]: { 'f:data': { '.': {}, 'f:status': {} } } })
    expect(addedFields(object('v1', 'ConfigMap', 'a'), found, release)).toEqual(added)
  })
})
