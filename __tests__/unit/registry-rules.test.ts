import { createHash } from 'node:crypto'
import { addressOf } from '../../src/registry/rules/address.ts'
import { challengeIn } from '../../src/registry/rules/challenge.ts'
import { helperFor, helperLogins, storedLogins } from '../../src/registry/rules/docker-config.ts'
import { anonymous, secretsOf } from '../../src/registry/rules/login.ts'
import { announcedManifest, manifestIn } from '../../src/registry/rules/manifest.ts'
import { pullSecretLogins } from '../../src/registry/rules/pull-secrets.ts'
import { explainDenials } from '../../src/registry/rules/why-unknown.ts'

test.each([
  ['nginx', 'docker.io library/nginx latest'],
  ['team/web:1.2', 'docker.io team/web 1.2'],
  ['index.docker.io/nginx:1', 'docker.io library/nginx 1'],
  ['localhost/web', 'localhost web latest'],
  ['localhost:5000/web', 'localhost:5000 web latest'],
  ['[::1]:5000/web:V_1', '[::1]:5000 web V_1'],
  ['r.test/a__b/c--d.e:main', 'r.test a__b/c--d.e main'],
  ...['', 'r.test/', 'r.test/w b', 'r.test/../web', 'r.test/web?a', 'r.test/web:', 'r.test:99999/web'].map((one) => [
    one,
    undefined
  ]),
  [`r.test/web:1@sha256:${'a'.repeat(64)}`, undefined]
])('the address of "%s" is %s', (image, expected) => {
  const address = addressOf(image)
  expect(address && Object.values(address).join(' ')).toBe(expected)
})

const bearer = (more = {}) => ({ scheme: 'bearer', realm: 'https://t.test/', ...more })

test.each([
  ['Basic realm="Registry, private"', { scheme: 'basic' }],
  ['BASIC', { scheme: 'basic' }],
  [
    'Bearer realm="https://t.test/",service="r",scope="repository:a:pull,push"',
    bearer({ service: 'r', scope: 'repository:a:pull,push' })
  ],
  ['bearer Realm = https://t.test/ , service=r', bearer({ service: 'r' })],
  ['Bearer service="a \\"b\\"", realm="https://t.test/"', bearer({ service: 'a "b"' })],
  ['Basic realm="other", Bearer realm="https://t.test/"', bearer()],
  ['Negotiate YWJj==, Bearer realm="https://t.test/", Basic realm="other"', bearer()],
  ['Basic realm="Bearer realm=x"', { scheme: 'basic' }],
  ['Bearer error="invalid_token"', undefined],
  ['Digest realm="r"', undefined],
  [undefined, undefined]
])('the challenge in %s', (header, expected) => expect(challengeIn(header)).toEqual(expected))

describe('pull secrets', () => {
  const secret = (name, data, type = 'dockerconfigjson') => ({
    metadata: { name },
    type: `kubernetes.io/${type}`,
    data
  })
  const holding = (auths) => secret('pull', { '.dockerconfigjson': btoa(JSON.stringify({ auths })) })
  const keysFor = (image, keys) => {
    const auths = Object.fromEntries(keys.map((key) => [key, { username: 'u', password: key }]))
    return pullSecretLogins([holding(auths)], addressOf(image)).logins.map(({ password }) => password)
  }

  test.each([
    ['r.test', 'r.test/web', true],
    ['https://r.test/v2/', 'r.test/web', true],
    ['http://r.test/v1/team', 'r.test/team/web', true],
    ['r.test/team', 'r.test/other/web', false],
    ['r.test/te', 'r.test/team/web', true],
    ['r.test', 'r.test:5000/web', false],
    ['r.test:5000', 'r.test/web', false],
    ['r.test:5000', 'r.test:5000/web', true],
    ['r.test:*', 'r.test:5000/web', false],
    ['r.test', 'r.test.other.test/web', false],
    ['r.test', 'eu.r.test/web', false],
    ['r.test', 'rxtest:1/web', false],
    ['*.r.test', 'eu.r.test/web', true],
    ['*.r.test', 'r.test/web', false],
    ['*.r.test', 'a.eu.r.test/web', false],
    ['*.*.test:5000', 'eu.r.test:5000/web', true],
    ['eu-*.r.test', 'eu-west.r.test/web', true],
    ['[::1]:5000', '[::1]:5000/web', true],
    ['(', 'r.test/web', false],
    ['', 'r.test/web', false],
    ['https://index.docker.io/v1/', 'nginx', true],
    ['docker.io/library', 'nginx', true],
    ['https://index.docker.io/v1/', 'r.test/web', false]
  ])('the key "%s" for %s: %s', (key, image, matches) => expect(keysFor(image, [key])).toEqual(matches ? [key] : []))

  test("the most specific key comes first, and Docker Hub's old one only where no other fits", () => {
    expect(keysFor('r.test/a/web', ['*.test', 'r.test', 'r.test/a'])).toEqual(['r.test/a', 'r.test', '*.test'])
    expect(keysFor('nginx', ['index.docker.io', 'docker.io'])).toEqual(['docker.io'])
  })

  test('both types are read, and a malformed one is named and passed over', () => {
    const old = { 'r.test': { auth: btoa('u:p:q'), username: 'x', password: 'y' } }
    const secrets = [
      secret('empty'),
      secret('text', { '.dockerconfigjson': btoa('u:p') }),
      holding({ 'r.test': null, 'https://r.test': { auth: 7 }, 'r.test/': { auth: btoa('no colon') } }),
      secret('old', { '.dockercfg': btoa(JSON.stringify(old)) }, 'dockercfg')
    ]
    expect(pullSecretLogins(secrets, addressOf('r.test/web'))).toEqual({
      logins: [{ source: 'Secret/old', username: 'u', password: 'p:q' }],
      troubles: ['Secret/empty holds no Docker config', 'Secret/text holds no Docker config']
    })
  })
})

describe("Docker's config", () => {
  test.each([
    ['r.test', ['https://r.test/v1/', 'r.test', 'r.test:5000', '*.test'], ['r.test', 'https://r.test/v1/']],
    ['docker.io', ['docker.io', 'https://index.docker.io/v1/', 'r.test'], ['https://index.docker.io/v1/', 'docker.io']],
    ['r.test', ['https://index.docker.io/v1/', 'eu.r.test', 'other.test/r.test'], []]
  ])('the logins of %s among %j', (host, keys, expected) => {
    const auths = Object.fromEntries(keys.map((key) => [key, { auth: btoa(`u:${key}`) }]))
    expect(storedLogins({ auths }, host, 'file').map(({ password }) => password)).toEqual(expected)
  })

  test.each([
    [{ credsStore: 'store' }, 'r.test', 'docker-credential-store'],
    [{ credsStore: 'store', credHelpers: { 'r.test': 'own' } }, 'r.test', 'docker-credential-own'],
    [{ credsStore: 'store', credHelpers: { 'r.test': '' } }, 'r.test', undefined],
    [{ credHelpers: { 'r.test': 'own' } }, 'other.test', undefined],
    [{ credHelpers: { 'https://index.docker.io/v1/': 'hub' } }, 'docker.io', 'docker-credential-hub'],
    [{ credHelpers: [], credsStore: 7 }, 'r.test', undefined]
  ])('the helper in %j for %s', (config, host, expected) => expect(helperFor(config, host)).toBe(expected))

  test.each([
    [true, '{"Username":"u","Secret":"p"}', [{ source: 'helper', username: 'u', password: 'p' }], []],
    [true, '{"Username":"<token>","Secret":"t"}', [{ source: 'helper', identityToken: 't' }], []],
    [true, '{"Username":"","Secret":""}', [], []],
    [false, 'credentials not found in native keychain\n', [], []],
    [false, 'the password p has expired', [], ['helper failed']],
    [true, 'p', [], ['helper failed']]
  ])('a helper that succeeded: %s, and printed %j', (succeeded, stdout, logins, troubles) =>
    expect(helperLogins('helper', { succeeded, stdout })).toEqual({ logins, troubles })
  )
})

test('every form of a login is a secret, but not its user', () => {
  const secrets = secretsOf({ source: '', username: 'u', password: 'p', identityToken: 'i', registryToken: 'r' })
  expect(secrets.sort()).toEqual(['p', 'i', 'r', ...['p', 'i', 'r', 'u:p'].map((one) => btoa(one))].sort())
})

describe('manifests', () => {
  const hashed = (text, algorithm = 'sha256') => `${algorithm}:${createHash(algorithm).update(text).digest('hex')}`
  const [one, other] = ['a', 'b'].map((text) => hashed(text))
  const index = JSON.stringify({ schemaVersion: 2, manifests: [{ digest: one }, { digest: 'sha256:1' }, null] })

  test.each([
    [one, 'application/vnd.oci.image.manifest.v1+json; charset=utf-8', { digest: one, members: [] }],
    [one, 'application/vnd.docker.distribution.manifest.list.v2+json', { digest: one }],
    [one, undefined, { digest: one }],
    ...[undefined, 'sha256:abc', one.toUpperCase(), `${one}, ${one}`].map((digest) => [digest, '', undefined])
  ])('the header %s with the type %s', (digest, type, expected) =>
    expect(announcedManifest(digest, type)).toEqual(expected)
  )

  test.each([
    ['an index', index, undefined, { digest: hashed(index), members: [one] }],
    ['a header that is no digest', index, 'etag', { digest: hashed(index), members: [one] }],
    ['another algorithm', index, hashed(index, 'sha512'), { digest: hashed(index, 'sha512'), members: [one] }],
    ["another's digest", index, other, undefined],
    ['a web page', '<html>', undefined, undefined],
    ['schema 1, whose digest is not its hash', '{"schemaVersion":1}', undefined, undefined]
  ])('a body: %s', (_, body, claimed, expected) => expect(manifestIn(Buffer.from(body), claimed)).toEqual(expected))
})

test.each([
  [{ stranger: 404 }, [], 'r.test has no web:1', true],
  [{ stranger: 401, a: 401, b: 404 }, [], 'r.test has no web:1', true],
  [{ stranger: 404, a: 401 }, [], 'r.test refused the login from a for web', undefined],
  [{ stranger: 404 }, ['helper failed'], 'without a login (helper failed)', undefined],
  [{ stranger: 401, a: 401, b: 403 }, [], 'from a and from b', undefined],
  [{ stranger: 401 }, [], 'run docker login r.test', undefined],
  [{ stranger: 401, a: 429 }, [], 'rate limit', undefined]
])('the denials %j with %j', (statuses, troubles, text, isMissing) => {
  const denials = Object.entries(statuses).map(([source, status]) => ({
    login: source === 'stranger' ? anonymous : { source },
    status
  }))
  expect(explainDenials(addressOf('r.test/web:1'), denials, troubles)).toEqual({
    whyUnknown: expect.stringContaining(text),
    isMissing
  })
})
