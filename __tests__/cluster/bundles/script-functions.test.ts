import { createHash } from 'node:crypto'
import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { sandbox } from '../../support/cluster.ts'
import { configMap, deployment, job, object, service } from '../../support/objects.ts'
import { mustRun, scratchFolder, writeFiles } from '../../support/processes.ts'

const image = 'registry.test/node:24'

const bundle = (name, spec) => object('kube-release/v1', 'ScriptBundle', name, { spec })

const scripted = (name, run, { container, notes, ...options } = {}) =>
  job(name, run, { ...options, container: { image: undefined, ...container }, notes: { scripts: 'tools', ...notes } })

const linesOf = (log) => [...log.matchAll(/^ +Job\/report \| (.*)$/gm)].map(([, line]) => line)

const slow = { timeout: '200s' }

async function tarball(name, files) {
  const folder = scratchFolder()
  writeFiles(join(folder, 'package'), { 'package.json': JSON.stringify({ name, version: '1.2.0' }), ...files })
  await mustRun('tar', ['-czf', 'package.tgz', 'package'], { cwd: folder })
  return readFileSync(join(folder, 'package.tgz'))
}

/** An npm registry with one package, as files behind busybox's web server. */
function registryWith(name, archive) {
  const dist = { tarball: 'http://npm/package.tgz', shasum: createHash('sha1').update(archive).digest('hex') }
  const listing = { name, 'dist-tags': { latest: '1.2.0' }, versions: { '1.2.0': { name, version: '1.2.0', dist } } }
  return [
    {
      ...configMap('npm', { [name]: JSON.stringify(listing) }),
      binaryData: { 'package.tgz': archive.toString('base64') }
    },
    deployment('npm', {
      run: 'trap exit TERM; httpd -f -p 8080 -h /npm & wait',
      container: {
        volumeMounts: [{ name: 'npm', mountPath: '/npm' }],
        readinessProbe: { periodSeconds: 1, tcpSocket: { port: 8080 } }
      },
      pod: { volumes: [{ name: 'npm', configMap: { name: 'npm' } }] }
    }),
    service('npm', { ports: [{ port: 80, targetPort: 8080 }] })
  ]
}

test.concurrent('a TypeScript function runs with its imports and dependencies, in a locked-down pod', async () => {
  const box = await sandbox()
  box.write({
    'package.json': `\ufeff${JSON.stringify({ version: '3.0.0', type: 'commonjs', dependencies: { shout: '^9', unused: '1' } })}`,
    'vendor/dates.tgz': await tarball('@acme/dates', { 'plugin/utc.js': "module.exports = 'subpath'" }),
    'vendor/plain/package.json': '{ "name": "plain", "version": "1.0.0" }',
    'vendor/plain/index.js': "module.exports = 'folder'",
    'jobs/package.json': JSON.stringify({
      devDependencies: { shout: '^1.1', '@acme/dates': 'file:../vendor/dates.tgz' }
    }),
    'jobs/report.ts': `\ufeff${[
      "import { shout } from 'shout'",
      "import utc from '@acme/dates/plugin/utc'",
      "import { Pool } from 'only-types'",
      "import type { Gone } from './gone'",
      "import { basename } from 'node:path'",
      "import os = require('os')",
      'import {',
      '  Level, Row, format',
      "} from '../lib'",
      "import { twice } from './twice.js'",
      "import settings from './settings.json'",
      "import { version } from '../package.json'",
      "import { legacy } from './legacy.cjs'",
      'export default async function (language: string, pool?: Pool | Gone): Promise<void> {',
      '  const row: Row = { level: Level.High }',
      '  console.log(shout(format(row)), utc, twice(2), settings.size, version, legacy, basename(__filename), os.EOL.length)',
      "  console.log((await import('./lazy')).default, (await import(`./words/${language}.js`)).default)",
      "  console.log((await import('./settings.json')).default.size, require('./twice').twice(4))",
      '  setInterval(() => {}, 1000)',
      '}',
      "if (require.main === module) console.log('not the main module')"
    ].join('\r\n')}`,
    'jobs/twice.ts': Buffer.from('\ufeffexport const twice = (n: number) => n * 2', 'utf16le'),
    'jobs/settings.json': '\ufeff{ "size": 7 }',
    'jobs/legacy.cjs': "module.exports = { legacy: require('./settings').size + 1 }",
    'jobs/lazy.mts': "export default 'lazy'",
    'jobs/words/de.js': "export default 'hallo'",
    'jobs/common.js': "const { legacy } = require('./legacy.cjs')\nmodule.exports = () => console.log('setup', legacy)",
    'lib/index.ts': [
      "import type { Name } from './model'",
      "export { Level, Row, default as Model } from './model'",
      "export * from './format'",
      "export * from './declared'",
      'interface Own {}',
      'export { Name, Own }'
    ].join('\n'),
    'lib/declared.d.ts': 'export interface Declared {}',
    'lib/model.ts':
      'export enum Level { Low, High }\nexport interface Row { level: Level }\nexport type Name = string\nexport default interface Model {}',
    'lib/format.ts': "import { Level, Row } from '.'\nexport const format = (row: Row) => Level[row.level]"
  })
  const shout = await tarball('shout', {
    'index.js': 'Object.assign(exports, { shout: (text) => text.toUpperCase() })'
  })
  const app = [
    ...registryWith('shout', shout),
    bundle('base', {
      alpine: { image },
      functions: { common: 'jobs/common.js' },
      dependencies: { plain: 'file:vendor/plain' }
    }),
    bundle('tools', {
      include: ['base'],
      functions: { report: './jobs/report.ts' },
      setupScripts: { 'setup.sh': `/scripts/common && node -p "require('plain')"` },
      env: [
        { name: 'NPM_CONFIG_REGISTRY', value: 'http://npm' },
        { name: 'NPM_CONFIG_LOGLEVEL', value: 'error' },
        { name: 'NPM_CONFIG_FETCH_RETRY_MINTIMEOUT', value: '2000' }
      ]
    }),
    scripted('report', '', {
      notes: { 'depends-on': 'Deployment/npm, Service/npm' },
      container: {
        command: ['/scripts/report', 'de'],
        securityContext: { runAsUser: 12345, runAsNonRoot: true, readOnlyRootFilesystem: true }
      }
    })
  ]
  const lines = linesOf((await box.deploy(app, slow)).log).filter((line) => !/^(added \d|$)/.test(line))
  expect(lines).toEqual(['setup 8', 'folder', 'HIGH subpath 4 7 3.0.0 8 report.ts 1', 'lazy hallo', '7 8'])
  await box.expect('unchanged', app)
  box.write({ 'lib/format.ts': 'export const format = String' })
  expect((await box.plan(app)).outputs.changed).toBe('true')
})

test.concurrent(
  'a function that throws fails its Job with its message, whatever it leaves open, and TERM ends process 1',
  async () => {
    const box = await sandbox()
    box.write({
      'text.js': "export default () => { throw 'just text' }",
      'data.cts': 'export default () => Promise.reject({ status: 503 } as const)',
      'stop.js': 'export default () => new Promise((done) => process.kill(1) && setTimeout(done, 20_000))',
      'code.cjs': 'module.exports = () => { process.exitCode = 4 }',
      'report.ts': [
        'import {',
        '  createServer',
        "} from 'node:net'",
        'export default async (): Promise<void> => {',
        '  createServer().listen(0, "127.0.0.1")',
        "  throw new Error('the ledger is ' + 'out of balance')",
        '}'
      ].join('\n')
    })
    const functions = { text: 'text.js', data: 'data.cts', code: 'code.cjs', report: 'report.ts', stop: 'stop.js' }
    // All on stderr: a container's log keeps no order between its two streams.
    const run = 'for name in text data code; do /scripts/$name; echo "code $?" >&2; done; exec /scripts/report'
    const app = [bundle('tools', { image, functions }), scripted('report', run), scripted('stop', 'exec /scripts/stop')]
    const { log, summary } = await box.fail(app, { ...slow, 'fail-fast': false })
    expect(linesOf(log).slice(0, 5)).toEqual([
      'kube-release: function text failed: just text',
      'code 1',
      'kube-release: function data failed: { status: 503 }',
      'code 1',
      'code 4'
    ])
    expect(log).toMatch(/Job\/report failed.*exited with code 1\b/)
    expect(log).toMatch(/Job\/stop failed.*exited with code 143/)
    expect(log).toContain('/report.ts:6:9')
    expect(summary).toContain('function report failed: the ledger is out of balance')
  }
)

test.concurrent('mistakes in modules are refused together, each at its file and line, before any write', async () => {
  const [box, outside] = [await sandbox(), scratchFolder()]
  const imports = [
    ['left-pad', 'The package left-pad has no version.'],
    ['@acme/none/deep', 'The package @acme/none has no version.'],
    ['./helpr.ts', 'jobs/helpr.ts does not exist. Did you mean helper.ts?'],
    ['../../outside', '../outside is outside the workspace'],
    ['./link', 'jobs/link.ts is outside the workspace'],
    ['../.git/hook.js', '.git/hook.js is outside the workspace, or in .git.'],
    ['@/lib/db', '@/lib/db is neither a package nor a relative path.'],
    ['./query.sql', 'jobs/query.sql is not JavaScript, TypeScript or JSON.'],
    ['linked', 'linked is workspace:*, which npm cannot install in a pod.'],
    ['sibling', 'sibling is the workspace packages/sibling'],
    ['./large', 'jobs/large.js is larger than the 1 MiB']
  ]
  writeFiles(outside, { 'link.ts': '' })
  box.write({
    'package.json': JSON.stringify({
      workspaces: ['packages/*'],
      dependencies: { linked: 'workspace:*', sibling: '*', pg: '^7' }
    }),
    'packages/sibling/package.json': '{ "name": "sibling" }',
    '.git/hook.js': '',
    'jobs/package.json': '{ "dependencies": { "pg": "^8" } }',
    'jobs/imports.ts':
      [...imports.map(([name]) => name), 'pg', '../named', './helper', './bad.json']
        .map((name) => `import '${name}'\n`)
        .join('') + 'export default () => import(process.argv[2])',
    'jobs/helper.ts': '\ufeff// one\r\nconst a: = 1\r\n',
    'jobs/bad.json': '{\n"a": 1,\n}',
    'jobs/query.sql': '',
    'jobs/large.js': ' '.repeat(1024 * 1024 + 1),
    'named.js': "export function run() {}\nimport 'pg'",
    'decorated.ts': '\n\n@Entity() class A {}'
  })
  symlinkSync(join(outside, 'link.ts'), join(box.cwd, 'jobs/link.ts'))
  const functions = {
    imports: 'jobs/imports.ts',
    named: 'named.js',
    decorated: 'decorated.ts',
    gone: 'nowhere/gone.ts'
  }
  const { log } = await box.fail([
    bundle('tools', { functions }),
    configMap('a'),
    scripted('one', ''),
    scripted('two', '')
  ])
  const found = [...log.matchAll(/([\w/.]+:\d+): (?:ScriptBundle\/tools: )?(.*)$/gm)].map(
    ([, place, message]) => `${place} ${message}`
  )
  const expected = [
    ...imports.map(([, message], index) => `jobs/imports.ts:${index + 1} ${message}`),
    'jobs/imports.ts:16 This import is computed',
    'jobs/helper.ts:2 jobs/helper.ts does not parse: Unexpected token.',
    'jobs/bad.json:3 jobs/bad.json does not parse as JSON.',
    'named.js:1 named.js has no default export.',
    'named.js:2 pg is ^8 in jobs/package.json and ^7 in package.json.',
    'decorated.ts:3 decorated.ts does not parse: Node cannot run this syntax (decorators).',
    'k8s.yaml:8 nowhere/gone.ts does not exist.'
  ]
  expect(found.sort()).toEqual(expected.sort().map((text) => expect.stringContaining(text)))
  expect([await box.names('configmap'), await box.names('job'), await box.records()]).toEqual([[], [], []])
})
