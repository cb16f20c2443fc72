import { toBase32 } from '@exodus/bytes/base32.js'
import * as fc from 'fast-check'
import { Redactor } from '../../src/report/redactor.ts'

const unicode = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
const base64 = (text) => Buffer.from(text).toString('base64')
const goJson = (text) => JSON.stringify(text).replace(/[&<>]/g, unicode)
const query = (text) => new URLSearchParams({ q: text }).toString()

const encodings = {
  toJson: goJson,
  'toJson twice': (text) => goJson(goJson(text)),
  'ASCII JSON': (text) => JSON.stringify(text).replace(/[^ -~]/g, unicode),
  urlquery: query,
  'urlquery twice': (text) => query(query(text)),
  'a URL in JSON': (text) => goJson(`https://x/?a=1&${query(text)}`),
  html: (text) => text.replace(/[&<>"']/g, (one) => ({ '&': '&amp;', '<': '&lt;' })[one] ?? `&#${one.charCodeAt(0)};`),
  squote: (text) => `'${text.replaceAll("'", "''")}'`,
  'a shell word': (text) => `'${text.replaceAll("'", `'\\''`)}'`,
  b64enc: base64,
  'b64enc behind a name': (text) => `Basic ${base64(`a:${text}`)} ${base64(`ab:${text}`)} ${base64(`abc:${text}!`)}`,
  'b64enc of toJson': (text) => base64(goJson({ password: text })),
  'b64enc twice': (text) => base64(`{"auth":"${base64(`me:${text}`)}"}`),
  'b64enc in a query': (text) => query(base64(text)),
  base64url: (text) => `/token/${Buffer.from(text).toString('base64url')}`,
  b32enc: (text) => toBase32(Buffer.from(text), { padding: true }),
  hex: (text) => Buffer.from(text).toString('hex')
}

const hidden = (secret, text) => {
  const redactor = new Redactor()
  redactor.hide(secret)
  return redactor.text(text)
}

test.each(Object.entries(encodings))('a secret is hidden after %s, and the text around it stays', (_name, encode) => {
  const middle = fc.string({ unit: fc.constantFrom(...`&<>"'/ +=:@#$é?aZ9`), maxLength: 12 })
  fc.assert(
    fc.property(middle, (inner) => {
      const shown = hidden(`Tr0ub${inner}horse`, `before ${encode(`Tr0ub${inner}horse`)} after`)
      expect(shown).toMatch(/^before .*\*\*\*.* after$/)
      expect(shown).not.toMatch(/Tr0ub|horse|[\w+/]{10}/)
    }),
    { seed: 11, numRuns: 200 }
  )
})

test.each([
  ['https://0123456789abcdef@sentry.test/1', 'key 0123456789abcdef', 'key ***'],
  ['https://sk_live_12345:@api.test', 'as sk_live_12345', 'as ***'],
  ['ssh://git@code.test', 'git pull', 'git pull'],
  ['line one of it\nline two of it', 'a: |\n  line one of it\n  line two of it', 'a: |\n  ***'],
  ['pass', 'passed, as cGFzcw== and pass', 'passed, as *** and ***']
])('of the value %j, the text %j shows %j', (secret, text, shown) => {
  expect(hidden(secret, text)).toBe(shown)
})
