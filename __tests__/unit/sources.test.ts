import { rmSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { Budget } from '../../src/sources/budget.ts'
import { readListedFiles } from '../../src/sources/listed-files.ts'
import { readSources } from '../../src/sources/manifest-sources.ts'
import { scratchFolder, writeFiles } from '../support/processes.ts'
import { serve } from '../support/servers.ts'

const folder = scratchFolder()
writeFiles(folder, { 'huge.yaml': '', 'app/kustomization.yaml': '' })
truncateSync(join(folder, 'huge.yaml'), 2 ** 31)
afterAll(() => rmSync(folder, { recursive: true }))

const { address } = await serve(({ url }, response) => {
  if (url === '/insecure') return response.writeHead(302, { location: 'http://insecure.invalid/a.yaml' }).end()
  if (url === '/huge.yaml') return response.writeHead(200, { 'content-length': 2 ** 31 }).flushHeaders()
  response.writeHead(url === '/a.yaml' ? 200 : 404).end('a: 1')
})

const { signal } = new AbortController()

test.each([
  ['another checksum', `${address}/a.yaml#sha256=${'0'.repeat(64)}`, 'has the checksum'],
  ['a missing URL, without its query,', `${address}/gone?signature=hunter22`, /^(?![^]*hunter22)[^]*answered 404/],
  ['a redirect to http', `${address}/insecure`, 'is not https'],
  ['a download past the size limit', `${address}/huge.yaml`, 'pass the limit of 64 MiB'],
  ['a file past the size limit', join(folder, 'huge.yaml'), 'pass the limit of 64 MiB'],
  [
    'a kustomization without kubectl',
    join(folder, 'app'),
    'needs kubectl, which is not installed. Add the step azure/setup-kubectl'
  ]
])('%s is refused', async (_name, item, message) => {
  await expect(readSources([item], { budget: new Budget(), env: { PATH: folder }, signal })).rejects.toThrow(message)
})

test('values that are missing, and not optional, are refused together', async () => {
  const items = ['gone.yaml', `${address}/gone.yaml`]
  await expect(readListedFiles('values', items, { budget: new Budget(), env: {}, signal })).rejects.toThrow(
    /Input values: gone.yaml does not exist[^]*Input values: \S+ answered 404/
  )
})
