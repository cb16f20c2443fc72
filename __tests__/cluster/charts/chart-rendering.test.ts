import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { chartFiles, configMapTemplate, helms, usingHelm } from '../../support/charts.ts'
import { sandbox, toYaml, unique } from '../../support/cluster.ts'
import { configMap, definition } from '../../support/objects.ts'

test.concurrent.each(helms)(
  'with %s a chart and its subcharts see the revision and only the APIs that are served',
  async (_name, program) => {
    const box = await sandbox()
    const facts = { revision: '.Release.Revision', old: '.Capabilities.APIVersions.Has "extensions/v1beta1"' }
    box.write({
      ...chartFiles({
        'templates/a.yaml': `${configMapTemplate('top', facts)}---${configMapTemplate('glued', {})}`,
        'templates/old.yaml': toYaml(configMap('old', {}, { 'helm.sh/hook': 'crd-install' })),
        'templates/NOTES.txt': 'Hello{{ .Values.nobody }}.',
        '.helmignore': 'build/\n',
        'build/kept': ''
      }),
      ...chartFiles(
        { 'templates/a/b.yaml': configMapTemplate('sub', facts) },
        { folder: 'chart/charts/sub', name: 'sub' }
      )
    })
    symlinkSync('nowhere', join(box.cwd, 'chart/build/link'))
    const { options } = usingHelm(box, program)
    await box.helm(['install', 'shop', './chart'], program)
    const { outputs, warnings } = await box.deploy(null, { chart: 'chart', adopt: true }, options)
    expect([outputs.revision, outputs.notes]).toEqual(['2', 'Hello.'])
    expect(warnings).toContain('ConfigMap/old is left out: Helm has no hook "crd-install".')
    const seen = { revision: '2', old: 'false' }
    expect((await box.list('configmap', '-l', 'kube-release/name')).map(({ data }) => data)).toEqual([
      undefined,
      seen,
      seen
    ])

    symlinkSync('nowhere', join(box.cwd, 'chart/templates/link.yaml'))
    expect((await box.fail(null, { chart: 'chart' }, options)).log).toMatch(/could not read the chart .*link\.yaml/)
  }
)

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
    box.write({
      ...chartFiles(
        { 'templates/a.yaml': configMapTemplate('a', {}), 'values.yaml': 'spare: {enabled: false}' },
        { more: `dependencies: ${JSON.stringify(dependencies)}` }
      ),
      ...subchart('sub', definition(group, { versions })),
      ...subchart('spare', definition(unused))
    })
  const served = async (name = group) =>
    (await box.get('crd', `widgets.${name}`))?.spec.versions.map(({ name }) => name)
  const chart = join(box.cwd, 'chart')
  write(['v1'])
  await box.deploy(null, { chart, crds: 'skip' })
  expect(await served()).toBeUndefined()
  await box.deploy(null, { chart })
  write(['v1', 'v2'])
  await box.expect(['deployed', 'unchanged'], null, { chart })
  expect([await served(), await served(unused)]).toEqual([['v1'], undefined])
  await box.deploy(null, { chart, crds: 'update' })
  expect(await served()).toEqual(['v1', 'v2'])
  write(['v1', 'v2', 'v3'])
  await other.deploy(null, { chart, crds: 'update' })
  await box.uninstall()
  await other.uninstall()
  expect(await served()).toEqual(['v1', 'v2', 'v3'])
  await box.kubectl('delete', 'crd', `widgets.${group}`, '--wait=false')
})

test.concurrent('a plan warns of a random value outside a Secret, and names its field', async () => {
  const box = await sandbox()
  box.write(
    chartFiles({
      'templates/a.yaml': configMapTemplate('a', { fixed: '1', seed: '.Values.seed | default (randAlpha 12)' }),
      'templates/b.yaml': 'apiVersion: v1\nkind: Secret\nmetadata: {name: b}\nstringData: {key: {{ randAlpha 12 }} }'
    })
  )
  expect((await box.plan(null, { chart: 'chart' })).warnings.split('\n')).toEqual([
    expect.stringContaining('ConfigMap/a comes out differently each time the chart is rendered, in data.seed.')
  ])
  expect((await box.plan(null, { chart: 'chart', set: 'seed=1' })).warnings).toBe('')
})
