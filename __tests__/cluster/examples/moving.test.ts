import { join } from 'node:path'
import { load } from 'js-yaml'
import { chartFiles } from '../../support/charts.ts'
import { kubeconfig, sandbox, toYaml } from '../../support/cluster.ts'
import { readPage, samplesIn } from '../../support/manual.ts'
import { envFrom, idle, object } from '../../support/objects.ts'
import { mustRun, scratchFolder, writeFiles } from '../../support/processes.ts'
import { openHost, pullSecret, pushedApp, pushVersion, registryEnv } from '../../support/registry.ts'
import { serviceFor } from '../../support/versioned-app.ts'

const { page, text } = readPage('docs/moving.md')

/** A section's commands and its step, as they are printed, in a sandbox with a repository of its own. */
async function section(heading) {
  const box = await sandbox()
  const repository = `${openHost}/${box.namespace}/shop`
  const own = text.split(/^## /m).find((part) => part.startsWith(`${heading}\n`))
  const sampleIn = (language) =>
    samplesIn({ page, text: own.replaceAll('ghcr.io/acme/shop', repository) }, language)[0].sample
  box.write({ kubeconfig: kubeconfig({ namespace: box.namespace }) })
  const access = { KUBECONFIG: join(box.cwd, 'kubeconfig'), HOME: scratchFolder() }

  const before = (sha, secrets = {}) =>
    mustRun('sh', ['-ec', sampleIn('sh')], { cwd: box.cwd, env: { ...access, ...secrets, GITHUB_SHA: sha } })
  const after = (status, sha, secrets = {}) => {
    const evaluate = (value) =>
      String(value).replace(/\$\{\{ (github|secrets)\.(\w+) \}\}/g, (_all, from, name) =>
        from === 'github' ? sha : secrets[name]
      )
    const [inputs, env] = ['with', 'env'].map((field) =>
      Object.fromEntries(
        Object.entries(load(sampleIn('yaml'))[0][field] ?? {}).map(([name, value]) => [name, evaluate(value)])
      )
    )
    const options = { env: { ...registryEnv(), ...env, KUBECONFIG: access.KUBECONFIG } }
    return box.expect(status, null, { kubeconfig: '', namespace: '', ...inputs }, options)
  }
  const podSpec = async () => (await box.get('deployment', 'web')).spec.template.spec
  return { box, repository, before, after, podSpec }
}

test.concurrent('kubectl apply with sed or envsubst', async () => {
  const { box, repository, before, after, podSpec } = await section('kubectl apply with sed or envsubst')
  const app = pushedApp('web', `${repository}:latest`, {
    spec: { replicas: '${REPLICAS}' },
    container: { env: [{ name: 'HOST', value: '__HOST__' }] }
  })
  const checkout = { 'k8s/web.yaml': toYaml(app) }
  await Promise.all(['one', 'two'].map((sha) => pushVersion(`${repository}:${sha}`, sha)))
  box.write(checkout)
  await before('one')
  const pods = await box.podUids('web')

  box.write(checkout)
  await after('deployed', 'one')
  expect(await box.podUids('web')).toEqual(pods)
  await after('deployed', 'two')
  expect((await podSpec()).containers).toMatchObject([
    { image: `${repository}:two`, env: [{ value: 'shop.example.com' }] }
  ])
})

test.concurrent('a patch in place of sed on a namespace, and a file that kubectl create wrote', async () => {
  const box = await sandbox()
  const { sample } = samplesIn({ page, text }, 'yaml partial').find(({ sample }) => sample.startsWith('patches-yaml'))
  const temporary = scratchFolder()
  const made = await box.kubectl(
    'create',
    'secret',
    'generic',
    'env',
    '--from-literal=A=hush-hush',
    '--dry-run=client',
    '-o=yaml'
  )
  writeFiles(temporary, { 'secret.yaml': made })
  const settings = object('v1', 'ConfigMap', 'settings', { metadata: { namespace: 'demo' }, data: { a: 'demo' } })
  const run = await box.deploy(settings, { ...load(sample), manifests: ['k8s.yaml', join(temporary, 'secret.yaml')] })
  expect([await box.value('settings'), await box.secretValue('env', 'A')]).toEqual(['demo', 'hush-hush'])
  expect(run.everything).not.toContain('hush')
})

test.concurrent('kubectl set image', async () => {
  const { box, repository, before, after, podSpec } = await section('kubectl set image')
  await box.apply(idle('web'))
  await before('one')
  await after('deployed', 'two')
  expect((await podSpec()).containers).toMatchObject([{ image: `${repository}:two` }])
})

test.concurrent('kubectl create secret', async () => {
  const { box, before, after } = await section('kubectl create secret')
  box.write({ 'k8s/web.yaml': toYaml(idle('web', { container: { env: [envFrom('secret', 'db', 'password')] } })) })
  const secrets = { DB_PASSWORD: 'hush: "one"\n#two', GHCR_TOKEN: 'hush-token' }
  const held = async () => [
    await box.secretValue('db', 'password'),
    JSON.parse(await box.secretValue('ghcr', '.dockerconfigjson'))
  ]
  await before('one', secrets)
  const byKubectl = await held()

  const run = await after('deployed', 'one', secrets)
  expect(await held()).toEqual(byKubectl)
  const rotated = await after('deployed', 'one', { ...secrets, DB_PASSWORD: 'hush-three' })
  expect(rotated.log).toContain('restarts because Secret/db changed')
  expect(run.everything + rotated.everything).not.toContain('hush')
})

test.concurrent('kubectl rollout restart', async () => {
  const { box, repository, before, after, podSpec } = await section('kubectl rollout restart')
  const image = `${repository}:latest`
  box.write({ 'k8s/web.yaml': toYaml(pushedApp('web', image)) })
  await pushVersion(image, 'one')
  await before('one')
  const pods = await box.podUids('web')

  await after('deployed', 'one')
  expect(await box.podUids('web')).toEqual(pods)
  const digest = await pushVersion(image, 'two')
  await after('deployed', 'two')
  expect((await podSpec()).containers).toMatchObject([{ image: `${image}@${digest}` }])
})

test.concurrent('helm upgrade', async () => {
  const { box, before, after, podSpec } = await section('helm upgrade')
  const login = 'apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: {{ .Values.db.password }} }'
  box.write(
    chartFiles({
      'templates/web.yaml': toYaml(idle('web')).replace(':1', ':{{ .Values.image.tag }}'),
      'templates/db.yaml': login
    })
  )
  await before('one', { HELM_VALUES: 'db:\n  password: hush-one' })

  const run = await after('deployed', 'two', { HELM_VALUES: 'db:\n  password: hush-two' })
  expect([run.outputs.revision, await box.secretValue('db', 'password')]).toEqual(['2', 'hush-two'])
  expect((await podSpec()).containers).toMatchObject([{ image: 'registry.test/app:two' }])
  expect(run.everything).not.toContain('hush')
})

test.concurrent('Azure/k8s-deploy', async () => {
  const { box, repository, after, podSpec } = await section('Azure/k8s-deploy')
  const app = (image) => [
    pushedApp('web', image, { container: { ports: [{ name: 'http', containerPort: 8080 }] } }),
    serviceFor('web')
  ]
  await Promise.all(['one', 'two'].map((sha) => pushVersion(`${repository}:${sha}`, sha)))
  box.write({ 'k8s/web.yaml': toYaml(app(repository)) })
  await box.apply([pullSecret('ghcr'), ...app(`${repository}:one`)])

  await after('deployed', 'one')
  await after('paused', 'two')
  await box.deploy(null, { command: 'promote' })
  expect(await podSpec()).toMatchObject({
    imagePullSecrets: [{ name: 'ghcr' }],
    containers: [{ image: `${repository}:two` }]
  })
})
