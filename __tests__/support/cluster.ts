import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { dump, load } from 'js-yaml'
import { mustBe, startAction } from './action.ts'
import { apiOf, isCommonKind } from './api.ts'
import { eventually, mustRun, scratchFolder, writeFiles } from './processes.ts'

export const kubeconfigPath = process.env.TEST_KUBECONFIG
if (!kubeconfigPath) throw new Error('This needs the throwaway cluster. Run it through npm, or scripts/with-cluster.')

export const clusterFolder = dirname(kubeconfigPath)
const adminConfig = load(readFileSync(kubeconfigPath, 'utf8'))
export const admin = { cluster: adminConfig.clusters[0].cluster, user: adminConfig.users[0].user }

const api = apiOf(admin)

export const unique = (prefix) => `${prefix}${randomBytes(4).toString('hex')}`

export function kubeconfig({ cluster = {}, user = admin.user, namespace } = {}) {
  return dump({
    ...adminConfig,
    clusters: [{ name: 'test', cluster: { ...admin.cluster, ...cluster } }],
    users: [{ name: 'admin', user }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'admin', ...(namespace && { namespace }) } }]
  })
}

export const toolEnv = { KUBECONFIG: kubeconfigPath, HOME: join(clusterFolder, 'home') }

export const kubectl = (args, input) => mustRun('kubectl', args, { env: toolEnv, input })

export const toYaml = (manifests) =>
  typeof manifests === 'string'
    ? manifests
    : [manifests]
        .flat()
        .map((object) => dump(object, { noRefs: true }))
        .join('---\n')

export const decodeRecord = (secret) => JSON.parse(gunzipSync(Buffer.from(atob(secret.data.release), 'base64')))

export const encodeRecord = (record) => btoa(gzipSync(JSON.stringify(record)).toString('base64'))

/** The sandboxes' namespaces, and whether each must be deleted: its name is used again, or it owns something. */
const namespaces = new Map()

/** What keeps the node, the gateway or a controller busy, and the records, which a command may list everywhere. */
const kindsToEnd = 'hpa cronjob deployment statefulset daemonset job pod ingress httproute service pvc secret'.split(
  ' '
)

/**
 * Ends what would slow down the tests that follow. The rest is left to go with the cluster, because to delete a
 * namespace takes the API server over a hundred requests.
 */
export async function deleteSandboxes() {
  const ended = new Map(namespaces)
  namespaces.clear()
  if (ended.size === 0) return
  for (const kind of kindsToEnd) {
    const left = (await api.metadataOfAll(kind)).filter(
      ({ namespace, ownerReferences, deletionTimestamp }) =>
        ended.get(namespace) === false && !ownerReferences && !deletionTimestamp
    )
    // An admission policy of the test may refuse, and then the namespace goes with it.
    await Promise.all(
      left.map(({ namespace, name }) => api.delete(kind, namespace, name).catch(() => ended.set(namespace, true)))
    )
  }
  await Promise.all([...ended].map(([name, mustGo]) => mustGo && api.delete('namespace', '', name)))
}

globalThis.afterAll?.(deleteSandboxes)

/** A workspace and a namespace of its own, for one test of the release `shop`. */
export async function sandbox({ exists = true, namespace: chosenName } = {}) {
  const namespace = chosenName ?? unique('t')
  const cwd = scratchFolder()
  const inNamespace = (args, input) => kubectl(['-n', namespace, ...args], input)
  const read = async (...args) =>
    JSON.parse(
      (await inNamespace(['get', ...args, '-o', 'json', '--ignore-not-found', '--show-managed-fields'])) || 'null'
    )
  namespaces.set(namespace, chosenName !== undefined)
  if (exists) await api.create('namespace', '', { metadata: { name: namespace } })

  const box = {
    namespace,
    cwd,
    kubectl: (...args) => inNamespace(args),
    apply: (manifests, ...flags) => inNamespace(['apply', '-f', '-', ...flags], toYaml(manifests)),
    /** Whether the server's dry run of these manifests fails with this text. */
    refuses: (manifests, text) =>
      box.apply(manifests, '--dry-run=server').then(
        () => false,
        (error) => error.message.includes(text)
      ),
    // Helm reads back the APIs that it has just cached, so it must not share that file with other tests.
    helm: (args, program = 'helm') =>
      mustRun(program, ['-n', namespace, ...args], { cwd, env: { ...toolEnv, KUBECACHEDIR: scratchFolder() } }),
    write: (files) => writeFiles(cwd, files),
    get: async (kind, name) =>
      isCommonKind(kind) ? api.get(kind, namespace, name) : ((await read(kind, name)) ?? undefined),
    async list(kind, ...flags) {
      const kinds = kind.split(',')
      const isPlain = kinds.every(isCommonKind) && (flags.length === 0 || (flags.length === 2 && flags[0] === '-l'))
      if (!isPlain) return (await read(kind, ...flags))?.items ?? []
      return (await Promise.all(kinds.map((one) => api.list(one, namespace, flags[1])))).flat()
    },
    names: async (kind) =>
      (await box.list(kind))
        .map(({ metadata }) => metadata.name)
        .filter((name) => !/^(kube-root-ca|default$|sh\.helm)/.test(name)),
    records: async () =>
      (await box.list('secret', '-l', 'owner=helm')).map(decodeRecord).sort((a, b) => a.version - b.version),
    statuses: async () => (await box.records()).map(({ info }) => info.status),
    /** Metadata for an object of the whole cluster, so that it is deleted with the sandbox. */
    async ownedByNamespace() {
      namespaces.set(namespace, true)
      const { uid } = (await box.get('namespace', namespace)).metadata
      return { ownerReferences: [{ apiVersion: 'v1', kind: 'Namespace', name: namespace, uid }] }
    },
    appears: (kind, name) => eventually(() => box.get(kind, name)),
    /** The key `a` of a ConfigMap. */
    value: async (name) => (await box.get('configmap', name))?.data.a,
    /** Ends the wait for a `pending` ConfigMap. */
    async settle(name, state) {
      const patched = await api.patch('configmap', namespace, name, { data: { state } }, 'kubectl-patch')
      if (!patched) throw new Error(`There is no ConfigMap ${name} to settle`)
    },
    /** Backdates a dead run's heartbeat, so that the next run need not wait for it to expire. */
    async expireLock(release = 'shop') {
      const annotations = { 'kube-release/heartbeat': new Date(Date.now() - 60_000).toISOString() }
      for (const { metadata } of await api.list('secret', namespace, `owner in (helm,kube-release),name=${release}`))
        await api.patch('secret', namespace, metadata.name, { metadata: { annotations } }, 'kubectl-annotate')
    },
    secretValue: async (name, key) => atob((await box.get('secret', name)).data[key]),
    podUids: async (app) =>
      (await box.list('pod', '-l', `app=${app}`))
        .filter(({ metadata }) => !metadata.deletionTimestamp)
        .map(({ metadata }) => metadata.uid)
        .sort(),

    start(manifests, inputs = {}, options = {}) {
      if (manifests) box.write({ 'k8s.yaml': toYaml(manifests) })
      const given = {
        release: 'shop',
        namespace,
        kubeconfig: kubeconfig(),
        timeout: '90s',
        ...(manifests && { manifests: 'k8s.yaml' }),
        ...inputs
      }
      return startAction(given, { cwd, ...options })
    },
    /** Runs the action, and insists on a status. */
    expect: async (status, manifests, inputs, options) =>
      mustBe(status, await box.start(manifests, inputs, options).ended),
    deploy: (manifests, inputs, options) => box.expect('deployed', manifests, inputs, options),
    fail: (manifests, inputs, options) => box.expect('failed', manifests, inputs, options),
    plan: (manifests, inputs, options) => box.expect('planned', manifests, { 'dry-run': true, ...inputs }, options),
    rollback: (inputs, options) => box.expect('rolled-back', null, { command: 'rollback', ...inputs }, options),
    uninstall: (inputs, options) => box.expect('uninstalled', null, { command: 'uninstall', ...inputs }, options),

    /** A kubeconfig for a service account that has these rules, or this ClusterRole, in the namespace, and `inCluster` everywhere. */
    async account(rules, { inCluster } = {}) {
      const name = unique('deployer-')
      const isNamed = typeof rules === 'string'
      const create = (kind, fields) => api.create(kind, namespace, { metadata: { name }, ...fields })
      const bindingTo = (kind, role) => ({
        roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind, name: role },
        subjects: [{ kind: 'ServiceAccount', name, namespace }]
      })
      await create('serviceaccount')
      if (!isNamed) await create('role', { rules })
      await create('rolebinding', isNamed ? bindingTo('ClusterRole', rules) : bindingTo('Role', name))
      if (inCluster) {
        const metadata = { name, ...(await box.ownedByNamespace()) }
        await create('clusterrole', { metadata, rules: inCluster })
        await create('clusterrolebinding', { metadata, ...bindingTo('ClusterRole', name) })
      }
      return kubeconfig({ user: { token: await api.tokenOf(namespace, name) }, namespace })
    }
  }
  return box
}
