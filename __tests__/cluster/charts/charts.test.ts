import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { sandbox, toYaml, unique } from '../../support/cluster.ts'
import { configMap, definition, widget } from '../../support/objects.ts'
import { mustRun } from '../../support/processes.ts'
import { serve } from '../../support/servers.ts'

const chart = (templates, more = '') => ({
  'chart/Chart.yaml': `apiVersion: v2\nname: demo\nversion: 1.2.3\n${more}`,
  'chart/values.yaml': 'colour: red\ntoken: none\n',
  ...Object.fromEntries(Object.entries(templates).map(([name, text]) => [`chart/${name}`, text]))
})

const settings = `apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  colour: {{ .Values.colour | quote }}
  version: {{ .Capabilities.KubeVersion.Minor | quote }}
  hasApi: {{ .Capabilities.APIVersions.Has "batch/v1/CronJob" | quote }}
  literal: "\${vars.COLOUR}"
`

const login = `{{- $old := lookup "v1" "Secret" .Release.Namespace "login" }}
apiVersion: v1
kind: Secret
metadata: {name: login}
data:
  password: {{ if .Release.IsUpgrade }}{{ $old.data.password }}{{ else }}{{ randAlphaNum 16 | b64enc }}{{ end }}
  token: {{ .Values.token | b64enc }}
`

test.concurrent.each([
  ['Helm 4', () => mustRun('sh', ['-c', 'command -v helm'])],
  ['Helm 3', () => process.env.HELM3]
])(
  'with %s a chart sees the cluster, keeps its password, brings its CRDs and notes, and no secret is on a command line',
  async (_name, find) => {
    const box = await sandbox()
    const group = `${unique('g')}.example.com`
    box.write({
      ...chart({
        'templates/settings.yaml': settings,
        'templates/login.yaml': login,
        'templates/w.yaml': toYaml(widget(group, 'w')),
        'templates/NOTES.txt': 'Painted {{ .Values.colour }}.',
        'crds/w.yaml': toYaml(definition(group))
      }),
      'prod.yaml': 'colour: ${vars.COLOUR}\n',
      'bin/helm': `#!/bin/sh\necho "$@" >>${box.cwd}/commands\nexec ${(await find()).trim()} "$@"\n`
    })
    const inputs = {
      chart: 'chart',
      values: 'prod.yaml',
      set: 'token=${secrets.TOKEN}',
      vars: 'COLOUR=blue',
      secrets: 'TOKEN=hunter22,x'
    }
    const options = { env: { PATH: `${box.cwd}/bin:${process.env.PATH}` } }
    expect((await box.deploy(configMap('beside'), inputs, options)).outputs.notes).toBe('Painted blue.')
    expect((await box.get('configmap', 'settings')).data).toEqual({
      colour: 'blue',
      version: '34',
      hasApi: 'true',
      literal: '${vars.COLOUR}'
    })
    expect(await box.secretValue('login', 'token')).toBe('hunter22,x')
    await box.expect('unchanged', configMap('beside'), inputs, options)
    expect(readFileSync(join(box.cwd, 'commands'), 'utf8')).not.toContain('hunter22')
    expect(JSON.parse(await box.helm(['list', '-o', 'json']))[0].chart).toBe('demo-1.2.3')
    // As with Helm, releases share what stands in crds/.
    const other = await sandbox()
    await other.deploy(null, { chart: join(box.cwd, 'chart') }, options)
  }
)

test.concurrent(
  'a chart that puts a secret outside a Secret is refused; one that only spells the same word is not',
  async () => {
    const box = await sandbox()
    box.write(chart({ 'templates/settings.yaml': settings, 'templates/login.yaml': login }))
    const leaking = await box.fail(null, { chart: 'chart', set: 'colour=${secrets.TOKEN}', secrets: 'TOKEN=hunter22' })
    expect(leaking.log).toContain('The chart puts a secret into ConfigMap/settings')
    await box.deploy(null, { chart: 'chart', set: 'token=${secrets.TOKEN}', secrets: 'TOKEN=colour' })
  }
)

test.concurrent('adopting a Helm release warns of stored values that are not given', async () => {
  const box = await sandbox()
  box.write(chart({ 'templates/settings.yaml': settings }))
  await box.helm(['install', 'shop', './chart', '--set', 'colour=green,db.password=hunter22'])
  const { log } = await box.plan(null, { chart: 'chart', adopt: true, set: 'colour=green' })
  expect(log).toMatch(/::warning::Helm deployed this release with values that are not given now.*: db\.password\./)
  expect(log).not.toContain('hunter22')
})

test.concurrent(
  'a chart comes from a repository, a package, or a folder whose dependency is not built yet',
  async () => {
    const box = await sandbox()
    box.write({
      ...chart({ 'templates/settings.yaml': settings }),
      'parent/Chart.yaml':
        'apiVersion: v2\nname: parent\nversion: 1.0.0\ndependencies: [{name: demo, version: 1.2.3, repository: "file://../chart"}]\n'
    })
    const { address } = await serve((request, response) =>
      response.end(readFileSync(join(box.cwd, 'repo', request.url)))
    )
    await box.helm(['package', 'chart', '-d', 'repo'])
    await box.helm(['repo', 'index', 'repo', '--url', address])
    await box.deploy(null, { chart: 'demo', 'chart-repo': address, 'chart-version': '1.2.3' })
    await box.expect('unchanged', null, { chart: 'repo/demo-1.2.3.tgz' })
    await box.deploy(null, { chart: 'parent', set: 'demo.colour=pink' })
    expect((await box.get('configmap', 'settings')).data.colour).toBe('pink')
  }
)

test.concurrent('a chart works for an account with edit in one namespace', async () => {
  const box = await sandbox()
  box.write(chart({ 'templates/settings.yaml': settings, 'templates/login.yaml': login }))
  const inputs = { chart: 'chart', kubeconfig: await box.account('edit') }
  await box.deploy(null, inputs)
  await box.expect('unchanged', null, inputs)
})

test.concurrent("a template's error is passed on, and a missing helm is named", async () => {
  const box = await sandbox()
  box.write(chart({ 'templates/a.yaml': '{{ required "set a size" .Values.size }}' }))
  expect((await box.fail(null, { chart: 'chart' })).log).toMatch(
    /Helm could not render the chart.*templates\/a.yaml:1.*set a size/
  )
  expect((await box.fail(null, { chart: 'chart' }, { env: { PATH: dirname(box.cwd) } })).log).toContain(
    'needs helm, which is not installed'
  )
})
