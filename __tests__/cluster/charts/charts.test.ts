import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import {
  chartFiles,
  configMapTemplate,
  encodingPipelines,
  helms,
  packedChart,
  usingHelm
} from '../../support/charts.ts'
import { sandbox, toYaml, unique } from '../../support/cluster.ts'
import { configMap, definition, widget } from '../../support/objects.ts'
import { serve } from '../../support/servers.ts'

const demo = (files) => chartFiles({ 'values.yaml': 'colour: red\ntoken: none\n', ...files })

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

test.concurrent.each(helms)(
  'with %s a chart sees the cluster, keeps its password, brings its CRDs and notes, and no secret is on a command line',
  async (_name, program) => {
    const box = await sandbox()
    const group = `${unique('g')}.example.com`
    const chart = await packedChart(box, {
      ...demo({
        'templates/settings.yaml': settings,
        'templates/login.yaml': login,
        'templates/w.yaml': toYaml(widget(group, 'w')),
        'templates/NOTES.txt': 'Painted {{ .Values.colour }}.',
        'crds/w.yaml': toYaml(definition(group))
      }),
      'prod.yaml': 'colour: ${vars.COLOUR}\n'
    })
    const inputs = {
      chart,
      values: 'prod.yaml',
      set: 'token=${secrets.TOKEN}',
      vars: 'COLOUR=blue',
      secrets: 'TOKEN=hunter22,x'
    }
    const { options, commands } = usingHelm(box, program)
    expect((await box.deploy(configMap('beside'), inputs, options)).outputs.notes).toBe('Painted blue.')
    expect((await box.get('configmap', 'settings')).data).toEqual({
      colour: 'blue',
      version: '34',
      hasApi: 'true',
      literal: '${vars.COLOUR}'
    })
    expect(await box.secretValue('login', 'token')).toBe('hunter22,x')
    await box.expect('unchanged', configMap('beside'), inputs, options)
    expect(commands()).not.toContain('hunter22')
    expect(JSON.parse(await box.helm(['list', '-o', 'json']))[0].chart).toBe('demo-1.2.3')
  }
)

test.concurrent('a chart that puts a secret outside a Secret is refused, however it encodes it', async () => {
  const box = await sandbox()
  const pipelines = Object.entries({ plain: '.Values.password', ...encodingPipelines })
  const templates = pipelines.map(([name, login]) => [`templates/${name}.yaml`, configMapTemplate(name, { login })])
  const chart = await packedChart(box, chartFiles(Object.fromEntries(templates)))
  const { log } = await box.fail(null, { chart, set: 'password=${secrets.PW}', secrets: 'PW=Tr0ub4dor&horse' })
  for (const [name] of pipelines) expect(log).toContain(`The chart puts a secret into ConfigMap/${name} (`)
})

test.concurrent('crds creates, updates or skips, once for two aliases and not for a subchart that is off', async () => {
  const [box, other] = [await sandbox(), await sandbox()]
  const [group, unused] = [`${unique('g')}.example.com`, `${unique('g')}.example.com`]
  const dependencies = [
    { name: 'sub', version: '1.2.3', alias: 'one' },
    { name: 'sub', version: '1.2.3', alias: 'two' },
    { name: 'spare', version: '1.2.3', condition: 'spare.enabled' }
  ]
  const subchart = (name, crd) =>
    chartFiles(
      { 'crds/all/w.yaml': `---\n# Source: demo/templates/w.yaml\n${toYaml(crd)}`, 'crds/README.md': 'Not YAML: [' },
      { folder: `chart/charts/${name}`, name }
    )
  const write = (versions) =>
    packedChart(box, {
      ...chartFiles(
        { 'templates/a.yaml': configMapTemplate('a', {}), 'values.yaml': 'spare: {enabled: false}' },
        { more: `dependencies: ${JSON.stringify(dependencies)}` }
      ),
      ...subchart('sub', definition(group, { versions })),
      ...subchart('spare', definition(unused))
    })
  const served = async (name = group) =>
    (await box.get('crd', `widgets.${name}`))?.spec.versions.map(({ name }) => name)
  const chart = await write(['v1'])
  await box.deploy(null, { chart, crds: 'skip' })
  expect(await served()).toBeUndefined()
  await box.deploy(null, { chart })
  await write(['v1', 'v2'])
  await box.expect(['deployed', 'unchanged'], null, { chart })
  // As with Helm, releases share what stands in crds/.
  await other.deploy(null, { chart })
  expect([await served(), await served(unused)]).toEqual([['v1'], undefined])
  await box.deploy(null, { chart, crds: 'update' })
  expect(await served()).toEqual(['v1', 'v2'])
  await write(['v1', 'v2', 'v3'])
  await other.deploy(null, { chart, crds: 'update' })
  await box.uninstall()
  await other.uninstall()
  expect(await served()).toEqual(['v1', 'v2', 'v3'])
  await box.kubectl('delete', 'crd', `widgets.${group}`, '--wait=false')
})

test.concurrent(
  'a chart comes from a repository, a package, or a folder whose dependency is not built yet',
  async () => {
    const box = await sandbox()
    box.write({
      ...demo({ 'templates/settings.yaml': settings, 'templates/login.yaml': login }),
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
    // A secret that only spells the same word as the chart is no leak.
    const set = ['demo.colour=pink', 'demo.token=${secrets.TOKEN}']
    await box.deploy(null, { chart: 'parent', set, secrets: 'TOKEN=colour' })
    expect((await box.get('configmap', 'settings')).data.colour).toBe('pink')
  }
)

test.concurrent("a template's error is passed on, and a missing helm is named", async () => {
  const box = await sandbox()
  box.write(demo({ 'templates/a.yaml': '{{ required "set a size" .Values.size }}' }))
  expect((await box.fail(null, { chart: 'chart' })).log).toMatch(
    /Helm could not render the chart.*templates\/a.yaml:1.*set a size/
  )
  expect((await box.fail(null, { chart: 'chart' }, { env: { PATH: dirname(box.cwd) } })).log).toContain(
    'needs helm, which is not installed'
  )
})
