import { createHash } from 'node:crypto'
import { Rotation } from '../../src/secrets/rotation.ts'

const sha256 = (text) => createHash('sha256').update(text).digest('hex')
const login = (user, password) => JSON.stringify({ user, password, auth: btoa(`${user}:${password}`) })

test.each([
  ['the whole value', 'old&key-1', 'new key-2', 'new key-2'],
  ['a part, beside a change that is undone', 'https://old&key-1@a', 'https://new key-2@b', 'https://new key-2@a'],
  ['a key that has been dropped since', 'x=old%26key-1', undefined, 'x=new%20key-2'],
  ['JSON from a chart', '{"a":"old\\u0026key-1"}', '{}', '{"a":"new key-2"}'],
  ['a pull secret with another user', login('a', 'old&key-1'), login('b', 'new key-2'), login('a', 'new key-2')],
  ['a digest', sha256('old&key-1'), undefined, sha256('new key-2')],
  ['a salted hash', 'me:$2a$10$old', 'me:$2a$10$new', 'me:$2a$10$new'],
  ['a value that no secret is in', 'debug', 'info', 'debug'],
  ['a secret with a new name', 'anything', 'added-key', 'added-key']
])('%s', (_name, then, now, expected) => {
  const rotation = new Rotation({ KEY: 'old&key-1' }, { KEY: 'new key-2', OTHER: 'added-key' })
  expect(rotation.update(then, now)).toBe(expected)
})

test('a user who was named like the old password keeps that name', () => {
  const rotation = new Rotation({ PW: 'postgres' }, { PW: 'hunter22' })
  expect(rotation.update('postgres', 'postgres')).toBe('postgres')
  expect(rotation.update('db://postgres:postgres@a', 'db://postgres:hunter22@a')).toBe('db://postgres:hunter22@a')
})
