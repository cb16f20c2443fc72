import { sandbox, toYaml, unique } from '../../support/cluster.ts'
import { configMap, definition, deployment, envFrom, idle, job, secret } from '../../support/objects.ts'

const chart = (objects) => ({
  'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  'chart/templates/all.yaml': toYaml(objects)
})

describe.each([
  ['Helm 4', 'helm'],
  ['Helm 3', process.env.HELM3]
])('%s', (_name, program) => {
  test.concurrent('reads, rolls back, upgrades and uninstalls our release, and we deploy after each', async () => {
    const box = await sandbox()
    const helm = (...args) => box.helm(args, program)
    const value = async () => (await box.get('configmap', 'a')).data
    const login = secret('login', { password: '${random:16}' }, { mode: 'create-only' })
    const others = [
      job('seed-', 'true', { spec: { completions: 0 } }),
      login,
      secret('url', { url: 'db://${ref:Secret/login:data.password}' })
    ]
    const app = (data, ...more) => [configMap('a', data), idle('web'), ...others, ...more]
    await box.deploy(app({ a: 'yes' }))
    const password = await box.secretValue('login', 'password')
    await box.deploy(app({ a: '2', b: '2' }, configMap('newer')))

    expect(JSON.parse(await helm('list', '-o', 'json'))).toMatchObject([
      { name: 'shop', revision: '2', status: 'deployed' }
    ])
    expect(JSON.parse(await helm('history', 'shop', '-o', 'json'))).toMatchObject([
      { status: 'superseded' },
      { status: 'deployed' }
    ])
    expect((await helm('get', 'manifest', 'shop')).match(/^kind: .*/gm)).toEqual([
      'kind: ConfigMap',
      'kind: Deployment',
      'kind: Secret',
      'kind: ConfigMap'
    ])

    await helm('rollback', 'shop', '1')
    expect([await value(), await box.secretValue('url', 'url')]).toEqual([{ a: 'yes' }, `db://${password}`])
    await box.deploy(app({ c: '4' }))
    expect([await value(), (await box.names('job')).length]).toEqual([{ c: '4' }, 1])

    box.write(chart([configMap('a', { d: '5' }), configMap('from-helm')]))
    await helm('upgrade', 'shop', './chart')
    await box.deploy(app({ e: '6' }))
    expect([await value(), await box.names('configmap')]).toEqual([{ e: '6' }, ['a']])
    expect((await box.statuses()).filter((status) => status === 'deployed')).toHaveLength(1)

    await helm('uninstall', 'shop')
    expect(await box.names('configmap,deployment,secret')).toEqual(['login'])
    await box.deploy(login)
    expect(await box.secretValue('login', 'password')).toBe(password)
  })

  test.concurrent('has its release adopted in place: no pod restarts, and dropped fields and objects go', async () => {
    const box = await sandbox()
    const web = deployment('web', { container: { env: [envFrom('configMap', 'a', 'a')] } })
    box.write(chart([configMap('a', { a: '1', old: '1' }), configMap('dropped'), web]))
    await box.helm(['install', 'shop', './chart', '--wait'], program)
    const pods = await box.podUids('web')
    expect((await box.fail([configMap('a'), web])).log).toContain('was installed by Helm. Set adopt: true')
    expect((await box.plan([configMap('a'), web], { adopt: true })).log).toMatch(/- +old: /)
    await box.deploy([configMap('a'), web], { adopt: true })
    expect([(await box.get('configmap', 'a')).data, await box.names('configmap'), await box.podUids('web')]).toEqual([
      { a: '1' },
      ['a'],
      pods
    ])
    await box.expect('unchanged', [configMap('a'), web])
    await box.rollback({ revision: 1 })
    expect([await box.names('configmap'), await box.podUids('web')]).toEqual([['a', 'dropped'], pods])
  })
})

test.concurrent('helm uninstall leaves our CRDs alone', async () => {
  const box = await sandbox()
  const group = `${unique('g')}.example.com`
  await box.deploy([definition(group), configMap('a')])
  await box.helm(['uninstall', 'shop'])
  expect((await box.get('crd', `widgets.${group}`)).kind).toBe('CustomResourceDefinition')
})
