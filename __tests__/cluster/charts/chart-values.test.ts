import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { chartFiles, configMapTemplate, helms, usingHelm } from '../../support/charts.ts'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { configMap } from '../../support/objects.ts'
import { serve } from '../../support/servers.ts'

const printing = chartFiles({
  'values.yaml': 'dropped: default\nkept: default\n',
  'templates/a.yaml': configMapTemplate('seen', {
    values: 'omit .Values "db" | toJson',
    types: 'list (kindOf .Values.count) (kindOf .Values.fromFile) (kindOf .Values.tag) | join " "'
  })
})

const set = [
  'count=10000000',
  'big=9007199254740993',
  'negative=-3',
  'padded=007',
  'fraction=1.5',
  'flag=TRUE',
  'dropped=null',
  'empty=',
  'comma=x\\,y',
  'slash=a\\\\b',
  'brace=\\{a}',
  'list={a,2,true,x\\,y}',
  'hosts[1].port=80',
  'grid[0][1]=5',
  'notes.example\\.com/size=3',
  'nested.b=over',
  'tag=1'
]

const setString = ['tag=1234', 'word=true', 'words={1,2}']

test.concurrent.each(helms)(
  'a chart that %s installed is adopted, and sees the same values and types, its revision and only the served APIs',
  async (_name, program) => {
    const box = await sandbox()
    const facts = { revision: '.Release.Revision', old: '.Capabilities.APIVersions.Has "extensions/v1beta1"' }
    box.write({
      ...printing,
      ...chartFiles({
        'templates/b.yaml': `${configMapTemplate('top', facts)}---${configMapTemplate('glued', {})}`,
        'templates/old.yaml': toYaml(configMap('old', {}, { 'helm.sh/hook': 'crd-install' })),
        'templates/NOTES.txt': 'Hello{{ .Values.nobody }}.',
        '.helmignore': 'build/\n',
        'build/kept': ''
      }),
      ...chartFiles(
        { 'templates/a/b.yaml': configMapTemplate('sub', facts) },
        { folder: 'chart/charts/sub', name: 'sub' }
      ),
      'a.yaml': 'fromFile: 10000000\nnested: {a: 1, b: 2}\nhosts: [{name: one}]\ntext: "yes"\n',
      'b.yaml': 'nested: {a: null, c: 3}\n'
    })
    symlinkSync('nowhere', join(box.cwd, 'chart/build/link'))
    const flags = [
      ...setString.map((item) => `--set-string=${item}`),
      ...[...set, 'db.password=hunter22'].map((item) => `--set=${item}`)
    ]
    await box.helm(['install', 'shop', './chart', '-f', 'a.yaml', '-f', 'b.yaml', ...flags], program)
    const theirs = (await box.get('configmap', 'seen')).data

    const { options } = usingHelm(box, program)
    const inputs = { chart: 'chart', adopt: true, values: ['a.yaml', 'b.yaml'], set, 'set-string': setString }
    const { outputs, warnings, log } = await box.deploy(null, inputs, options)
    expect([outputs.revision, outputs.notes, theirs.types]).toEqual(['2', 'Hello.', 'int64 float64 string'])
    const owned = await box.list('configmap', '-l', 'kube-release/name')
    expect(Object.fromEntries(owned.map(({ metadata, data }) => [metadata.name, data ?? {}]))).toEqual({
      seen: theirs,
      top: { revision: '2', old: 'false' },
      sub: { revision: '2', old: 'false' },
      glued: {}
    })
    expect(warnings.split('\n')).toEqual([
      expect.stringMatching(
        /::warning::Helm deployed this release with values that are not given now.*: db\.password\./
      ),
      expect.stringContaining('ConfigMap/old is left out: Helm has no hook "crd-install".')
    ])
    expect(log).not.toContain('hunter22')

    symlinkSync('nowhere', join(box.cwd, 'chart/templates/link.yaml'))
    expect((await box.fail(null, { chart: 'chart' }, options)).log).toMatch(/could not read the chart .*link\.yaml/)
  }
)

test.concurrent(
  'values come from URLs and optional files, and a comma that looks like a second key warns',
  async () => {
    const box = await sandbox()
    const { address } = await serve(({ url }, response) =>
      url === '/prod.yaml' ? response.end('remote: ${vars.STAGE}\nkept: remote') : response.writeHead(404).end()
    )
    box.write({ ...printing, 'here.yaml': '\ufeffkept: ${vars.STAGE}\r\n', 'C:\\temp,x/.keep': '' })
    const inputs = {
      chart: 'chart',
      values: [`${address}/\${vars.STAGE}.yaml`, `${address}/gone.yaml?`, 'gone.yaml?', 'here.yaml?'],
      set: ['a=1,b=2', 'path=C:\\temp', 'given=${vars.RAW}'],
      vars: ['STAGE=prod', 'RAW=x\\,y']
    }
    const { warnings } = await box.deploy(null, inputs, { env: { TMPDIR: `${box.cwd}/C:\\temp,x` } })
    expect(JSON.parse((await box.get('configmap', 'seen')).data.values)).toEqual({
      remote: '${vars.STAGE}',
      kept: 'prod',
      dropped: 'default',
      a: '1,b=2',
      path: 'C:\\temp',
      given: 'x\\,y'
    })
    expect(warnings).toContain('all that follows a= is one value')
  }
)
