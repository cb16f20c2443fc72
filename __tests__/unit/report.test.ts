import * as fc from 'fast-check'
import { inert } from '../../src/github/runner.ts'
import { code, fenced, link, prose } from '../../src/report/markdown-text.ts'
import { Redactor } from '../../src/report/redactor.ts'
import { configMap, secret } from '../support/objects.ts'

function redacted(value, text) {
  const redactor = new Redactor()
  redactor.learn(configMap('postgres'))
  redactor.learn(secret('s', { value }))
  return redactor.text(text)
}

test.each([
  ['a"b\\c-secret', 'json: "a\\"b\\\\c-secret"', 'json: "***"'],
  ['p@ss word/1', 'url: p%40ss%20word%2F1', 'url: ***'],
  ['-----BEGIN\nMIIEvQIBADANBg\n-----END\n', 'line MIIEvQIBADANBg', 'line ***'],
  ['postgres://app:s3cretpw@db', 'denied for s3cretpw', 'denied for ***'],
  ['hunter22', 'hun\x1b[31mter22', '***'],
  ['prod', 'prod, but production', '***, but production'],
  ['postgres', 'StatefulSet/postgres', 'StatefulSet/postgres'],
  ['true', 'paused: true', 'paused: true']
])('with the secret %j, %j', (value, text, shown) => {
  expect(redacted(value, text)).toBe(shown)
})

test('no secret of eight characters or more survives, plain or as base64', async () => {
  await fc.assert(
    fc.property(
      fc.string({ minLength: 8 }).filter((text) => !text.includes('*')),
      fc.string(),
      (value, around) => {
        const shown = redacted(value, around + value + around + btoa(value))
        expect([shown.includes(value), shown.includes(btoa(value))]).toEqual([false, false])
      }
    ),
    { seed: 1, numRuns: 500 }
  )
})

const hostile = fc
  .array(
    fc.constantFrom('::', ':', '##[', '#', '[', 'error', ']', '\r', '\n', ' ', '\t', '`', '```', '@a', '<b>', '|', '\\')
  )
  .map((parts) => parts.join(''))

test('no text becomes a command for the runner', async () => {
  await fc.assert(
    fc.property(hostile, (text) => void expect(inert(text)).not.toMatch(/^\s*::|##\[|\r/m)),
    { seed: 1, numRuns: 2000 }
  )
})

test('no text breaks out of its place in Markdown', async () => {
  await fc.assert(
    fc.property(hostile, (text) => {
      expect(prose(text).replace(/\\./g, '')).not.toMatch(/[<>`|[\]\r\n]|@\w/)
      expect(text).not.toContain(/^`+/.exec(fenced(text))[0])
      expect(code(text)).not.toMatch(/[|\r\n]/)
    }),
    { seed: 1, numRuns: 2000 }
  )
})

test('only a web address becomes a link', () => {
  expect([link('x', 'javascript:alert(1)'), link('x', 'https://a.example/(b)')]).toEqual([
    '`javascript:alert(1)`',
    '[x](https://a.example/%28b%29)'
  ])
})
