import { sandbox } from '../../support/cluster.ts'
import { httpRoute, ingress, visit } from '../../support/gateway.ts'
import { deployment, job, service } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'

test('the test cluster serves requests: by a Service name, an Ingress and an HTTPRoute', async () => {
  const box = await sandbox()
  const [byIngress, byRoute] = ['ingress', 'route'].map((name) => `${name}.${box.namespace}.test`)
  const { log } = await box.deploy([
    deployment('web', { run: 'echo hello >/tmp/index.html; cp /bin/true /tmp/busybox; httpd -f -p 8080 -h /tmp' }),
    service('web', { ports: [{ port: 80, targetPort: 8080 }] }),
    ingress('web', byIngress),
    httpRoute('web', byRoute),
    job('fetch', 'until node -e "fetch(\'http://web/\').then((r) => r.text()).then(console.log)"; do sleep 1; done', {
      container: { image: 'registry.test/node:24' },
      notes: { phase: 'after' }
    })
  ])
  expect(log).toContain('Job/fetch | hello')
  for (const host of [byIngress, byRoute]) await eventually(async () => (await visit(host)).body === 'hello')
})
