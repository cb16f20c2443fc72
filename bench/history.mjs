// What a long history, and a release that needs a split record, cost a deploy.
import { randomBytes } from 'node:crypto'
import { deleteSandboxes, encodeRecord, sandbox } from '../__tests__/support/cluster.ts'
import { configMap, object } from '../__tests__/support/objects.ts'
import { printTable } from './table.mjs'

const reportPeak = 'data:text/javascript,process.on("exit",()=>console.log(`peak ${process.resourceUsage().maxRSS}`))'
const noise = (characters) => randomBytes((characters * 3) / 4).toString('base64')

async function measure(name, box, manifests) {
  box.write({ 'all.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items: manifests }) })
  const inputs = { manifests: 'all.json', 'history-max': 0, timeout: '5m' }
  const { log, seconds } = await box.deploy(null, inputs, { nodeArgs: ['--import', reportPeak] })
  return [name, `${seconds.toFixed(1)} s`, `${Math.round(/peak (\d+)/.exec(log)[1] / 1024)} MiB`]
}

/** Copies of the first record, as earlier deploys would have left them. */
async function withRevisions(count) {
  const box = await sandbox()
  const large = configMap('large', { blob: noise(800_000) })
  await box.deploy([large, configMap('a')])
  const [record] = await box.records()
  const { annotations } = record.chart.metadata
  const data = JSON.parse(annotations['kube-release/data'])
  await box.kubectl('delete', 'secret', '-l', 'owner=helm')
  for (let version = 1; version <= count; version++) {
    const status = version === count ? 'deployed' : 'superseded'
    annotations['kube-release/data'] = JSON.stringify({ ...data, revision: version })
    const release = encodeRecord({ ...record, version, info: { ...record.info, status } })
    const metadata = { labels: { owner: 'helm', name: 'shop', version: String(version), status } }
    const fields = { type: 'helm.sh/release.v1', metadata, data: { release } }
    await box.apply(
      JSON.stringify(object('v1', 'Secret', `sh.helm.release.v1.shop.v${version}`, fields)),
      '--server-side'
    )
  }
  return measure(`one change, on ${count} revisions of 800 KB`, box, [large, configMap('a', { a: '2' })])
}

const heavy = Array.from({ length: 64 }, (_item, index) => configMap(`c${index}`, { blob: noise(512 * 1024) }))
const rows = [await withRevisions(10), await withRevisions(100)]
rows.push(await measure('an install of 32 MiB of random text', await sandbox(), heavy))
printTable(['deploy', 'time', 'peak memory'], rows)
await deleteSandboxes()
