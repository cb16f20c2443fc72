import { check } from '../../support/checked-app.ts'
import { sandbox } from '../../support/cluster.ts'
import { configMap, idle } from '../../support/objects.ts'
import { serve } from '../../support/servers.ts'

test.concurrent('a check that is removed, and notes that change, are stored although no object changes', async () => {
  const box = await sandbox()
  let status = 200
  const { address } = await serve((_request, response) => response.writeHead(status).end())
  const app = (a) => [configMap('a', { a }), idle('web')]
  const old = check('old', { http: { url: address }, interval: '1s', timeout: '2s' })
  for (const a of ['1', '2']) await box.deploy([...app(a), old], { notes: 'first' })
  status = 404
  await box.expect('unchanged', app('2'), { notes: 'second' })
  expect((await box.expect('deployed', null, { command: 'status' })).outputs).toMatchObject({
    revision: '2',
    notes: 'second'
  })
  await box.expect('restarted', null, { command: 'restart' })
  await box.rollback()

  status = 200
  await box.expect('unchanged', [...app('1'), old])
  status = 404
  await box.fail(null, { command: 'restart' })
})
