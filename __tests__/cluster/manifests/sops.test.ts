import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { decrypted } from '../../../src/sources/sops.ts'
import { chartFiles, configMapTemplate, encodingPipelines, helms } from '../../support/charts.ts'
import { check } from '../../support/checked-app.ts'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { configMap, idle, secret } from '../../support/objects.ts'
import { mustRun } from '../../support/processes.ts'
import { serve } from '../../support/servers.ts'
import { blueGreen } from '../../support/rollouts.ts'
import { serviceFor, versionedApp } from '../../support/versioned-app.ts'

const newKey = async () => /^AGE-.*/m.exec(await mustRun('age-keygen', []))[0]

/** A sandbox with an age key. `encrypt` saves a file as sops leaves it, and returns its text. */
async function withKey() {
  const [box, key] = [await sandbox(), await newKey()]
  const recipient = (await mustRun('age-keygen', ['-y'], { input: key })).trim()
  const encrypt = async (file, text, ...flags) => {
    box.write({ [file]: text })
    await mustRun('sops', ['--encrypt', '--in-place', `--age=${recipient}`, ...flags, file], { cwd: box.cwd })
    return readFileSync(join(box.cwd, file), 'utf8')
  }
  return { box, encrypt, env: { SOPS_AGE_KEY: key } }
}

test.concurrent('manifests are decrypted, and their values stay hidden from later runs that have no key', async () => {
  const { box, encrypt, env } = await withKey()
  const whole = (token) =>
    toYaml([
      configMap('settings', { token, scheme: 'https', host: 'shop.example.com' }),
      secret('whole', { pin: 'hush-whole' })
    ])
  await encrypt('k8s/whole.yaml', whole("hush-it's-one"))
  await encrypt('k8s/login.json', JSON.stringify(secret('json', { key: 'hush-json' })))
  await encrypt('k8s/values.yaml', 'unused: hush-values')
  const partly = await encrypt(
    'k8s/part.yaml',
    toYaml(secret('part', { key: 'hush-part' })),
    '--encrypted-regex=^stringData$'
  )
  box.write({
    'k8s/part.yaml': Buffer.from(`\ufeff${partly.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'k8s/open.yaml': toYaml(configMap('open', { host: 'shop.example.com' }))
  })
  const inputs = {
    manifests: 'k8s',
    url: 'https://shop.example.com/',
    notes: 'See ConfigMap/settings: ${ref:ConfigMap/settings:data.token}'
  }
  const first = await box.deploy(null, inputs, { env })
  expect([first.outputs.url, first.outputs.notes]).toEqual(['https://shop.example.com/', 'See ConfigMap/settings: ***'])
  expect([
    (await box.get('configmap', 'settings')).data.token,
    await box.secretValue('json', 'key'),
    await box.secretValue('part', 'key')
  ]).toEqual(["hush-it's-one", 'hush-json', 'hush-part'])
  const again = await box.expect('unchanged', null, inputs, { env })

  await encrypt('k8s/whole.yaml', whole("hush: it's two"))
  const plan = await box.plan(null, inputs, { env })
  expect(plan.log).toMatch(/\+ +token: '\*\*\*'/)
  const runs = [first, again, plan, await box.deploy(null, inputs, { env })]
  runs.push(await box.expect('deployed', null, { command: 'status' }), await box.plan(null, { command: 'rollback' }))
  expect(runs.flatMap(({ everything }) => everything.match(/.*hush.*/g) ?? [])).toEqual([])
})

test.concurrent(
  'decrypted values reach a chart without ever being in a file, and are hidden however it encodes them',
  async () => {
    const { box, encrypt, env } = await withKey()
    const password = 'hush-Tr0ub4dor&horse'
    await encrypt('secrets.yaml', `password: ${password}\nsize: 2\nhost: hush.example.com\n`)
    const encoded = Object.values(encodingPipelines).map((pipeline) => `{{ ${pipeline} }}`)
    const folder = join(box.cwd, 'temp')
    mkdirSync(folder)
    const spy = `grep -rla hush "${folder}" "$HOME/.cache" "$HOME/.config" >>${box.cwd}/found 2>/dev/null`
    box.write({
      ...chartFiles({
        'templates/a.yaml': configMapTemplate('a', { size: '.Values.size', url: 'print "db://" .Values.host' }),
        'templates/b.yaml':
          'apiVersion: v1\nkind: Secret\nmetadata: {name: b}\ndata: {key: {{ b64enc .Values.password }} }',
        'templates/c.yaml': configMapTemplate('encoded', encodingPipelines),
        'templates/NOTES.txt': ['Log in with {{ .Values.password }}.', ...encoded].join('\n')
      }),
      'bin/helm': `#!/bin/sh\necho "$@" | grep hush >>${box.cwd}/found\n${helms[0][1]} "$@"\ncode=$?\n${spy}\nexit $code\n`
    })
    const options = { env: { ...env, TMPDIR: folder, PATH: `${box.cwd}/bin:${process.env.PATH}` } }
    const inputs = { chart: 'chart', values: 'secrets.yaml' }
    const runs = [await box.plan(null, inputs, options), await box.deploy(null, inputs, options)]
    expect([(await box.get('configmap', 'a')).data, await box.secretValue('b', 'key')]).toEqual([
      { size: '2', url: 'db://hush.example.com' },
      password
    ])
    const status = await box.expect('deployed', null, { command: 'status' })
    expect([readFileSync(join(box.cwd, 'found'), 'utf8'), status.outputs.notes.split('\n')[0]]).toEqual([
      '',
      'Log in with ***.'
    ])
    const shown =
      [...runs, status].map(({ everything }) => everything).join() + readFileSync(status.outputs['manifest-file'])
    expect(shown).not.toMatch(new RegExp(`hush|Tr0ub4dor|${btoa(`user:${password}`).slice(8, 20)}`))
  }
)

test.concurrent('no sops, no key, the wrong key and a changed file each give one error, before any write', async () => {
  const { box, encrypt, env } = await withKey()
  await encrypt('k8s/b.yaml', toYaml(secret('b', { key: 'hush-b' })))
  const text = await encrypt('k8s/a.yaml', toYaml(secret('a', { key: 'hush-a' })), '--encrypted-regex=^stringData$')
  const noKey = /none of its keys \(age1\w+\).*SOPS_AGE_KEY/
  const { log, everything } = await box.fail(null, { manifests: 'k8s' }, { env: { SOPS_AGE_KEY: await newKey() } })
  expect(log.match(/^::error.*/gm)).toEqual([expect.stringMatching(`k8s/a.yaml.*${noKey.source}`)])
  expect(everything).not.toMatch(/hush|AGE-SECRET/)
  expect(await box.list('secret')).toEqual([])

  for (const [given, saved, message] of [
    [{ ...env, PATH: box.cwd }, text, 'sops program is not installed'],
    [{}, text, noKey],
    [{ SOPS_AGE_KEY: `${env.SOPS_AGE_KEY}x` }, text, noKey],
    [env, text.replace('name: a', 'name: c'), 'It was changed after it was encrypted.']
  ]) {
    const source = { file: 'k8s/a.yaml', text: saved, kind: 'found' }
    const variables = { PATH: process.env.PATH, HOME: box.cwd, ...given }
    const { problems } = await decrypted(source, variables, new AbortController().signal).catch((error) => error)
    expect(problems).toMatchObject([{ message: expect.stringMatching(message) }])
    expect(JSON.stringify(problems)).not.toMatch(/hush|AGE-SECRET/)
  }
})

test.concurrent('a generator that reads an encrypted file is refused, unless the app decrypts it', async () => {
  const { box, encrypt, env } = await withKey()
  await encrypt('k8s/db.env', 'PASSWORD=hush-generated\n')
  const kustomization = (annotations) => {
    const reading = (way) => ({ name: way, [way]: ['db.env'], options: { annotations } })
    const generators = { secretGenerator: ['envs', 'files'].map(reading), configMapGenerator: [reading('envs')] }
    return { 'k8s/kustomization.yaml': toYaml(generators) }
  }
  box.write(kustomization({}))
  const { log } = await box.fail(null, { manifests: 'k8s' }, { env })
  for (const name of ['Secret/envs', 'Secret/files', 'ConfigMap/envs'])
    expect(log).toMatch(new RegExp(`${name}-\\w+ holds .* still encrypted with SOPS`))
  expect(await box.names('secret,configmap')).toEqual([])
  box.write(kustomization({ 'kube-release/keep-encrypted': 'true' }))
  await box.deploy(null, { manifests: 'k8s' })
})

test.concurrent("commands that have no key hide a Check's encrypted url, and so does Helm", async () => {
  const { box, encrypt, env } = await withKey()
  let goodAnswers = Infinity
  const { address } = await serve((_request, response) => response.writeHead(goodAnswers-- > 0 ? 200 : 500).end())
  const http = { url: `${address}/hooks/hush-path`, headers: { authorization: 'Bearer hush-header' } }
  await encrypt(
    'check.yaml',
    toYaml(check('hook', { http, for: '1s', failures: 1, interval: '1s', timeout: '20s' })),
    '--encrypted-regex=^(url|headers)$'
  )
  const app = (version) => [
    versionedApp('web', version),
    serviceFor('web'),
    idle('spare'),
    secret('key', { a: '${secrets.A}' })
  ]
  const inputs = { manifests: ['k8s.yaml', 'check.yaml'], secrets: 'A=hush-value' }
  const restart = { command: 'restart', only: 'Deployment/spare' }
  await box.deploy(app('v1'), inputs, { env })
  const runs = [await box.expect('restarted', null, restart)]
  await box.expect('paused', app('v2'), { ...inputs, ...blueGreen('pause') }, { env })
  const shown = await Promise.all(helms.map(([, helm]) => box.helm(['get', 'metadata', 'shop', '-o', 'json'], helm)))
  goodAnswers = 0
  runs.push(await box.expect('rolled-back', null, { command: 'promote' }))
  // Three passes end the check's 30 s of grace, and then it fails at once.
  goodAnswers = 3
  runs.push(await box.fail(null, restart))
  expect(runs.at(-1).log).toContain('answered 500')
  expect([...shown, ...runs.map(({ everything }) => everything)].join()).not.toMatch(
    new RegExp(`hush-|${btoa('hush-value')}`)
  )
})
