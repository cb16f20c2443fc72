import { chartFiles, configMapTemplate, helms, packedChart } from '../../support/charts.ts'
import { sandbox, toYaml, unique } from '../../support/cluster.ts'
import { configMap, definition, envFrom, idle, job, widget } from '../../support/objects.ts'

const hookJob = (name, events, run = 'true') => job(name, run, { notes: { 'helm.sh/hook': events } })

const login = 'apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {token: {{ quote .Values.token }} }'

const madeOnce = `{{ if not (lookup "v1" "Secret" .Release.Namespace "db") }}
apiVersion: v1
kind: Secret
metadata: {name: db, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}
stringData: {password: {{ randAlpha 16 }} }
{{ end }}`

test.concurrent(
  "either Helm reads the stored values and keeps them, and a hook's password outlives deploys",
  async () => {
    const box = await sandbox()
    const chart = await packedChart(box, {
      ...chartFiles({
        'values.yaml': 'colour: red\nsize: 1',
        'templates/a.yaml': configMapTemplate('a', { all: 'list .Values.colour .Values.size .Values.tag' }),
        'templates/db.yaml': madeOnce,
        'templates/login.yaml': login
      }),
      'prod.yaml': 'colour: blue\nunused: {a: [1]}'
    })
    const inputs = {
      chart,
      values: 'prod.yaml',
      set: ['size=2', 'token=${secrets.TOKEN}'],
      'set-string': 'tag=7',
      secrets: 'TOKEN=hunter22'
    }
    const stored = async (program) => JSON.parse(await box.helm(['get', 'values', 'shop', '-o', 'json'], program))
    const config = { colour: 'blue', unused: { a: [1] }, size: 2, token: 'hunter22', tag: '7' }
    const runs = [await box.deploy(null, inputs)]
    const password = await box.secretValue('db', 'password')
    for (const [, program] of helms) expect(await stored(program)).toEqual(config)
    // A value that changes no object must be stored all the same.
    runs.push(await box.deploy(null, { ...inputs, 'set-string': ['tag=7', 'spare=1'] }))
    for (const [, program] of helms) expect(await stored(program)).toEqual({ ...config, spare: '1' })
    runs.push(await box.deploy(null, { ...inputs, values: '' }))
    expect(await box.secretValue('db', 'password')).toBe(password)

    for (const [index, [, program]] of helms.entries()) {
      runs.push(await box.rollback({ revision: 1 }))
      if (index === 0) runs.push(await box.expect('deployed', null, { command: 'status' }))
      expect(await stored(program)).toEqual(config)
      await box.helm(['upgrade', 'shop', './chart'], program)
      expect([(await box.get('configmap', 'a')).data.all, await box.secretValue('login', 'token')]).toEqual([
        '[blue 2 7]',
        'hunter22'
      ])
    }
    const shown = runs.map(({ everything }) => everything.replace(/^::add-mask.*/gm, '')).join()
    expect(shown).not.toMatch(/hunter22|aHVudGVyMjI|Helm deployed this release/)
  }
)

test.concurrent('hooks: false runs no hook with any command, and gets past a pre-delete hook that fails', async () => {
  const box = await sandbox()
  const events = ['install', 'upgrade', 'rollback', 'delete'].flatMap((action) => [`pre-${action}`, `post-${action}`])
  const chart = await packedChart(
    box,
    chartFiles({
      'templates/a.yaml': configMapTemplate('a', { version: '.Values.version' }),
      'templates/hook.yaml': toYaml([
        hookJob('refuse', events.join(), 'false'),
        configMap('b', {}, { 'helm.sh/hook': events.join() })
      ])
    })
  )
  for (const version of [1, 2]) await box.deploy(null, { chart, set: `version=${version}`, hooks: false })
  await box.rollback({ hooks: false })
  expect(await box.names('job,configmap')).toEqual(['a'])
  expect((await box.fail(null, { command: 'uninstall' })).log).toContain('hooks: false')
  await box.uninstall({ hooks: false })
  expect([await box.get('configmap', 'a'), await box.records()]).toEqual([undefined, []])
})

test.concurrent(
  'test hooks run only with test: true, on an unchanged deploy too, and one that fails is rolled back',
  async () => {
    const box = await sandbox()
    const check = job('check', 'echo found $COLOUR; test $COLOUR = blue', {
      container: { env: [envFrom('configMap', 'a', 'colour')] },
      notes: { 'helm.sh/hook': 'test' }
    })
    const chart = await packedChart(
      box,
      chartFiles({
        'templates/a.yaml': configMapTemplate('a', { colour: '.Values.colour' }),
        'templates/tests/check.yaml': toYaml(check)
      })
    )
    const inputs = { chart, set: 'colour=blue' }
    await box.deploy(null, inputs)
    expect(await box.names('job')).toEqual([])
    expect((await box.expect('unchanged', null, { ...inputs, test: true })).log).toContain('found blue')
    const failed = await box.expect('rolled-back', null, {
      ...inputs,
      set: 'colour=red',
      test: true,
      'rollback-on-failure': true
    })
    expect([failed.log, (await box.get('configmap', 'a')).data]).toEqual([
      expect.stringContaining('found red'),
      { colour: 'blue' }
    ])
  }
)

const keptPassword = `{{- $old := lookup "v1" "Secret" .Release.Namespace "login" }}
apiVersion: v1
kind: Secret
metadata: {name: login}
data: {password: {{ if .Release.IsUpgrade }}{{ $old.data.password }}{{ else }}{{ randAlpha 16 | b64enc }}{{ end }} }`

test.concurrent(
  'with edit in one namespace, hooks and random Secrets unsettle no plan or release; other random values warn',
  async () => {
    const box = await sandbox()
    const early = { 'helm.sh/hook': 'pre-install', 'helm.sh/hook-delete-policy': 'hook-succeeded' }
    const check = toYaml(hookJob('NAME', 'test-success')).replace('name: NAME', 'name: check-{{ randAlpha 5 | lower }}')
    const chart = await packedChart(
      box,
      chartFiles({
        // A hook may share its name with an object.
        'templates/a.yaml': toYaml([configMap('a', { as: 'hook' }, early), configMap('a', { as: 'object' })]),
        'templates/b.yaml': configMapTemplate('b', { fixed: '1', seed: '.Values.seed | default (randAlpha 12)' }),
        'templates/check.yaml': check.replaceAll('NAME', 'check'),
        'templates/login.yaml': keptPassword,
        'templates/migrate.yaml': toYaml(hookJob('migrate', 'pre-upgrade'))
      })
    )
    expect((await box.plan(null, { chart })).warnings.split('\n')).toEqual([
      expect.stringContaining('ConfigMap/b comes out differently each time the chart is rendered, in data.seed.')
    ])
    const inputs = { chart, set: 'seed=1', kubeconfig: await box.account('edit') }
    const { outputs, warnings } = await box.plan(null, inputs)
    expect(warnings).toBe('')
    await box.deploy(null, { ...inputs, 'expect-plan': outputs['plan-digest'] })
    await box.expect('unchanged', null, inputs)
    const { data, metadata } = await box.get('configmap', 'a')
    expect([data, metadata.annotations['helm.sh/hook'], await box.names('job')]).toEqual([
      { as: 'object' },
      undefined,
      []
    ])
  }
)

test.concurrent(
  "an account with one namespace upgrades a chart whose CRDs an administrator's run installed",
  async () => {
    const box = await sandbox()
    const group = `${unique('g')}.example.com`
    const chart = await packedChart(
      box,
      chartFiles({
        'crds/w.yaml': toYaml(definition(group)),
        'templates/w.yaml': toYaml(widget(group, 'w', { size: 'is {{ .Values.size }}' }))
      })
    )
    await box.deploy(null, { chart, set: 'size=1' })
    const kubeconfig = await box.account([{ apiGroups: ['', group], resources: ['*'], verbs: ['*'] }])
    await box.deploy(null, { chart, set: 'size=2', kubeconfig })
    expect((await box.get(`widgets.${group}`, 'w')).spec.size).toBe('is 2')
    await box.rollback({ kubeconfig })
    await box.uninstall({ kubeconfig })
    await box.kubectl('delete', 'crd', `widgets.${group}`, '--wait=false')
  }
)

test.concurrent('a chart that renders nothing is a release, but empties one only with allow-data-loss', async () => {
  const box = await sandbox()
  const chart = await packedChart(
    box,
    chartFiles({ 'templates/a.yaml': `{{ if .Values.on }}\n${toYaml(configMap('a'))}{{ end }}` })
  )
  await box.deploy(null, { chart })
  await box.deploy(null, { chart, set: 'on=true' })
  expect((await box.fail(null, { chart })).log).toContain('everything in it would be deleted')
  await box.deploy(null, { chart, 'allow-data-loss': true })
  expect(await box.names('configmap')).toEqual([])
})

test.concurrent('restart-on-config-change: false is the default for workloads without the annotation', async () => {
  const box = await sandbox()
  const container = { env: [envFrom('configMap', 'a', 'a')] }
  const workloads = [
    idle('plain', { container }),
    idle('eager', { container, notes: { 'restart-on-config-change': 'true' } })
  ]
  const inputs = { 'restart-on-config-change': false }
  await box.deploy([configMap('a', { a: '1' }), ...workloads], inputs)
  const { changes } = await box.deploy([configMap('a', { a: '2' }), ...workloads], inputs)
  expect([changes['Deployment/plain'], changes['Deployment/eager']]).toEqual(['unchanged', 'updated'])
})
