import { byHand } from '../../support/by-hand.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { httpRoute, ingress } from '../../support/gateway.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap, idle, object, service } from '../../support/objects.ts'

/** Production in a sandbox, and previews beside it in the same namespace or in their own. */
async function besideProduction() {
  const [box, github] = [await sandbox(), await loopbackGitHub(`acme/${unique('shop')}`)]
  const release = unique('shop')
  const preview = (status, manifests, inputs = {}, env = {}) => {
    const options = github.run({ pull: 7 })
    const all = { ...github.inputs, release, preview: true, ...inputs }
    return box.expect(status, manifests, all, { ...options, env: { ...options.env, ...env } })
  }
  return { box, preview, release, host: `${box.namespace}.test` }
}

test.concurrent('a preview that has a fixed host or leaves its namespace is refused before any write', async () => {
  const { box, preview, release, host } = await besideProduction()
  const elsewhere = configMap('b')
  elsewhere.metadata.namespace = 'default'
  const strays = [elsewhere, object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'r')]
  const routes = [ingress('web', host), httpRoute('api', `shop7.${host}`), ingress('any', undefined)]
  const { log } = await preview('failed', [configMap('a'), ...strays, ...routes], { namespace: '' })
  expect(log).toMatch(/ConfigMap\/b is in namespace default[^]*ClusterRole\/r belongs to the whole cluster/)
  for (const claim of [`Ingress/web serves ${host}/`, `HTTPRoute/api serves shop7.${host}/`, 'Ingress/any serves */'])
    expect(log).toContain(`${claim} for every pull request`)
  expect(await box.get('namespace', `${release}-pr-7`)).toBeUndefined()
})

test.concurrent('a host, a path or a header that depends on the pull request is its own', async () => {
  const { preview, host } = await besideProduction()
  const matching = (name, match) => {
    const route = httpRoute(name, host)
    route.spec.rules[0].matches = [match]
    return route
  }
  const routes = [
    ingress('number', `shop\${release.pr}.${host}`),
    ingress('name', `\${release.name}.${host}`),
    ingress('branch', `new-basket.${host}`),
    matching('path', { path: { value: '/${release.pr}' } }),
    matching('header', { headers: [{ name: 'x-preview', value: '${release.pr}' }] })
  ]
  await preview('planned', routes, { 'dry-run': true }, { GITHUB_HEAD_REF: 'feature/New_basket' })
})

test.concurrent('a deploy warns once when it claims what another route serves, and a preview is refused', async () => {
  const { box, preview, host } = await besideProduction()
  const other = await sandbox()
  await byHand(other).create(httpRoute('old', `shop-7.${host}`))
  const app = (a) => [configMap('a', { a }), ingress('web', `shop-7.${host}`), ingress('free', `pr-7.${host}`)]
  const claimed = `Ingress/web claims shop-7.${host}/, which HTTPRoute/${other.namespace}/old serves already`
  expect((await preview('failed', app('1'))).log).toContain(claimed)
  const { warnings } = await box.deploy(app('1'))
  expect([warnings.includes(claimed), warnings.includes('Ingress/free claims')]).toEqual([true, false])
  expect((await box.deploy(app('2'))).warnings).not.toContain('claims')
})

test.concurrent("in a shared namespace, neither release's selectors may reach the other's pods", async () => {
  const { box, preview, release } = await besideProduction()
  const labelled = (labels) => {
    const web = idle('${release.name}', { spec: { selector: { matchLabels: labels } } })
    web.spec.template.metadata.labels = labels
    return [web, service('${release.name}', { selector: labels })]
  }
  const [plain, apart] = [{ app: 'web' }, { app: 'web', instance: '${release.name}' }].map(labelled)
  const reaching = [apart[0], plain[1]]
  await box.deploy(reaching)
  expect((await preview('failed', apart)).log).toContain(
    `Service/shop of release shop selects the pods of Deployment/${release}-pr-7`
  )
  expect(await box.names('deployment')).toEqual(['shop'])

  await box.deploy(apart)
  const denyAll = object('networking.k8s.io/v1', 'NetworkPolicy', 'deny', { spec: { podSelector: {} } })
  expect((await preview('failed', [...apart, denyAll])).log).toContain(
    'NetworkPolicy/deny also selects the pods of Deployment/shop of release shop'
  )
  await preview('deployed', apart)
  expect((await box.plan(reaching)).warnings).toContain(
    `Service/shop also selects the pods of Deployment/${release}-pr-7`
  )
})
