import { dump, load } from 'js-yaml'
import { loadAccess } from '../../src/kube/kubeconfig.ts'

const [cluster, user] = [{ server: 'https://cluster.test' }, { token: 'hunter22' }]

const text = dump({
  'current-context': 'test',
  clusters: [{ name: 'test', cluster }],
  users: [{ name: 'admin', user }],
  contexts: [{ name: 'test', context: { cluster: 'test', user: 'admin' } }]
})

test.each([
  ['base64', btoa(text)],
  ['wrapped base64', btoa(text).replace(/.{76}/g, '$&\r\n')],
  ['base64 of UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le').toString('base64')],
  ['JSON', JSON.stringify(load(text))],
  ['text with CRLF and a byte order mark', `\ufeff${text.replaceAll('\n', '\r\n')}`]
])('the kubeconfig may come as %s', (_name, encoded) => {
  expect(loadAccess({ text: encoded }, {})).toEqual({ cluster, user, context: 'test' })
})

test('a path in its place is refused with what to do', () => {
  expect(() => loadAccess({ text: 'some/path/config' }, {})).toThrow('for a path, set KUBECONFIG')
})
