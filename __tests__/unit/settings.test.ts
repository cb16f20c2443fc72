import * as fc from 'fast-check'
import { readArguments } from '../../src/cli/arguments.ts'
import { commands } from '../../src/model/run-report.ts'
import { previewName } from '../../src/preview/rules/names.ts'
import { readSettings, resemblesInput } from '../../src/inputs/read-settings.ts'
import { proxyFor } from '../../src/system/proxy.ts'
import { start } from '../support/processes.ts'

const settingsFor = (inputs, env = {}) =>
  readSettings(new Map(Object.entries({ release: 'shop', manifests: 'k8s', ...inputs })), env)

test.each([
  [
    { timeout: '1h30m', wait: 'False' },
    { timeout: 5_400_000, wait: false }
  ],
  [
    { timeout: '', 'fail-fast': ' ' },
    { timeout: 600_000, failFast: true }
  ],
  [{ manifests: '- a\r\n\r\n# note\r\n  b c  ' }, { manifests: ['a', 'b c'] }],
  [
    { vars: 'A=b=c\nFROM_ENV\nUNSET' },
    {
      vars: new Map([
        ['A', 'b=c'],
        ['FROM_ENV', 'x\ny']
      ])
    }
  ],
  [
    { 'allow-data-loss': 'Namespace/a\nSecret/ns/b' },
    { allowDataLoss: [{ kind: 'Namespace' }, { namespace: 'ns', name: 'b' }] }
  ],
  [{ command: 'sweep', release: '', manifests: '' }, { release: undefined }]
])('%j is read', (inputs, settings) => {
  expect(settingsFor(inputs, { FROM_ENV: 'x\ny' })).toMatchObject(settings)
})

test.each([
  [{ release: '' }, 'release is required'],
  [{ release: 'a'.repeat(54) }, 'up to 53'],
  [{ release: 'Shop' }, 'lower-case'],
  [{ timeout: 'soon' }, 'is not a duration'],
  [{ timeout: '0s' }, 'more than zero'],
  [{ wait: 'yes' }, 'not one of true, false'],
  [{ command: 'deplyo' }, 'Did you mean deploy?'],
  [{ labels: 'branch=feature/x' }, '"feature/x" is not allowed'],
  [{ revision: '2' }, 'not for deploy'],
  [{ command: 'hold' }, 'description is required with hold'],
  [{ command: 'hold', description: ' ' }, 'description is required with hold'],
  [{ 'hold-for': '1h' }, 'hold-for is for hold, not for deploy'],
  [{ command: 'rollback', 'ignore-hold': 'true' }, 'ignore-hold is for deploy and promote, not for rollback'],
  [{ set: 'a=b' }, 'need chart, which is not set: set.'],
  [
    { 'chart-username': 'a', 'chart-password': 'b', 'chart-ca': 'c', 'set-string': 'a=b', crds: 'skip' },
    'not set: chart-username, chart-password, chart-ca, set-string, crds.'
  ],
  [{ 'stable-for': '10m' }, 'shorter than timeout'],
  [{ 'expect-plan': ' ' }, 'expect-plan is empty']
])('%j is refused', (inputs, message) => {
  expect(() => settingsFor(inputs)).toThrow(message)
})

test.each([
  [
    'deploy --no-wait --adopt --prune=false --fail-fast false',
    { command: 'deploy', wait: 'false', adopt: 'true', prune: 'false', 'fail-fast': 'false' }
  ],
  ['--chart-password PASSWORD', { 'chart-password': 'hunter22' }],
  ['--dry-run uninstall --allow-data-loss', { command: 'uninstall', 'dry-run': 'true', 'allow-data-loss': 'true' }],
  [
    '--allow-data-loss Secret/a --allow-data-loss=Secret/b -f a -f b -n prod',
    { 'allow-data-loss': 'Secret/a\nSecret/b', manifests: 'a\nb', namespace: 'prod' }
  ]
])('the arguments %s', (line, given) => {
  expect(Object.fromEntries(readArguments(line.split(' '), { PASSWORD: 'hunter22' }).given)).toEqual(given)
})

test.each([
  ['--help', 0, /--\[no-\]wait[^]*Exit codes/],
  ['rollback --help', 0, /^(?![^]*--chart)[^]*--namespace[^]*History and deleting:[^]*--restore-secrets/],
  ['deploy --relase shop', 2, 'Did you mean --release?'],
  ['deploy --release --dry-run', 2, '--release needs a value'],
  ['deploy --release shop -f a --timeout 5', 2, '--timeout: "5" has no unit'],
  ['deploy --secrets KEY=hunter22', 2, /^(?![^]*hunter22)Every process/],
  ['deploy --chart-password hunter22', 2, /^(?![^]*hunter22).*name of an environment variable/],
  ['deploy --github-token x', 2, 'There is no flag --github-token']
])('kube-release %s', async (line, code, text) => {
  const run = await start(process.execPath, ['dist/cli.js', ...line.split(' ')]).ended
  expect(run.log).toMatch(text)
  expect(run.code).toBe(code)
})

test.each([
  [['dry_run', 'dryrun', 'relase', 'timeuot', 'wiat', 'manifest', 'cleanup-on-failure', 'kube_config'], true],
  [['version', 'tag', 'ref', 'path', 'token', 'name', 'region', 'host', 'build_args', 'env'], false]
])('%j are slips for inputs: %s', (names, isSlip) => {
  expect(names.filter((name) => resemblesInput(name) !== isSlip)).toEqual([])
})

test('the help names every command but sweep', async () => {
  const { log } = await start(process.execPath, ['dist/cli.js', '--help']).ended
  const listed = /^Usage: kube-release (\S+)/m.exec(log)[1].split('|')
  expect([...listed, 'sweep'].sort()).toEqual(commands.toSorted())
})

test('preview names are valid and distinct at any length, and stay what they are', async () => {
  const base = fc.stringMatching(/^a{0,46}[ab]([.-]?[ab]){0,3}$/)
  const pull = fc.integer({ min: 1, max: 999_999_999 })
  await fc.assert(
    fc.property(base, base, pull, (one, other, number) => {
      expect(previewName(one, number)).toMatch(/^(?=.{1,53}$)[a-z0-9]([a-z0-9-]*[a-z0-9])?$/)
      expect(previewName(one, number) === previewName(other, number)).toBe(one === other)
    }),
    { seed: 1, numRuns: 500 }
  )
  expect([previewName('shop', 7), previewName('shop.eu', 7)]).toEqual(['shop-pr-7', 'shop-eu-f6d8b469-pr-7'])
})

test.each([
  ['https://api.example.com', '', true],
  ['https://api.example.com', 'example.com', false],
  ['https://example.com', '.example.com', true],
  ['https://badexample.com', 'example.com', true],
  ['https://api.example.com:6443', 'other, api.example.com:443', true],
  ['https://api.example.com', '*', false],
  ['https://10.1.2.3', '10.0.0.0/8', false],
  ['https://11.1.2.3', '10.0.0.0/8', true],
  ['https://[fd00::1]', 'fd00::/8', false],
  ['https://localhost:6443', '', false]
])('%s with NO_PROXY=%s is proxied: %s', (address, exemptions, isProxied) => {
  expect(proxyFor(new URL(address), { https_proxy: 'proxy', NO_PROXY: exemptions }) === 'proxy').toBe(isProxied)
})

test.each([{ values: 'a.yaml' }, { images: 'web:1' }, { steps: '10%' }, { 'preview-ttl': '1d' }])(
  'drift ignores %j, so that one step can serve several commands',
  (inputs) => expect(settingsFor({ command: 'drift', ...inputs }).command).toBe('drift')
)

test.each([{ from: 'Deployment/web' }, { revision: '1' }, { 'expect-plan': 'digest' }, { 'restore-secrets': 'true' }])(
  'drift refuses %j, which shows that another command was meant',
  (inputs) => expect(() => settingsFor({ command: 'drift', ...inputs })).toThrow(/ is for .*, not for drift/)
)
