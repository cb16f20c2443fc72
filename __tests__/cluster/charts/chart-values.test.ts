import { chartFiles, configMapTemplate, helms, usingHelm } from '../../support/charts.ts'
import { sandbox } from '../../support/cluster.ts'
import { serve } from '../../support/servers.ts'

const printing = chartFiles({
  'values.yaml': 'dropped: default\nkept: default\n',
  'templates/a.yaml': configMapTemplate('seen', {
    values: 'toJson .Values',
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
  'a chart gets the values that %s would give it, with their types',
  async (_name, program) => {
    const [ours, theirs] = [await sandbox(), await sandbox()]
    for (const box of [ours, theirs]) {
      box.write({
        ...printing,
        'a.yaml': 'fromFile: 10000000\nnested: {a: 1, b: 2}\nhosts: [{name: one}]\ntext: "yes"\n',
        'b.yaml': 'nested: {a: null, c: 3}\n'
      })
    }
    const flags = [...setString.map((item) => `--set-string=${item}`), ...set.map((item) => `--set=${item}`)]
    await theirs.helm(['install', 'shop', './chart', '-f', 'a.yaml', '-f', 'b.yaml', ...flags], program)
    const inputs = { chart: 'chart', values: ['a.yaml', 'b.yaml'], set, 'set-string': setString }
    const { warnings } = await ours.deploy(null, inputs, usingHelm(ours, program).options)
    const seen = (await ours.get('configmap', 'seen')).data
    expect([seen.types, warnings]).toEqual(['int64 float64 string', ''])
    expect(seen).toEqual((await theirs.get('configmap', 'seen')).data)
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
    const { log } = await box.fail(null, { chart: 'chart', values: ['gone.yaml', `${address}/gone.yaml`] })
    expect(log).toMatch(/Input values: gone.yaml does not exist[^]*Input values: \S+ answered 404/)
    expect((await box.fail(null, { chart: 'chart', set: 'a[x]=1' })).log).toContain(
      'Input set, a[x]: This is not a key.'
    )
  }
)
