import { withAct } from '../../support/act.ts'
import { chartFiles, configMapTemplate } from '../../support/charts.ts'
import { toYaml } from '../../support/cluster.ts'
import { configMap } from '../../support/objects.ts'

test('act deploys several releases in order, and none after one that fails', async () => {
  const { box, act, commit } = await withAct()
  const template = configMapTemplate('{{ .Release.Name }}', {
    size: 'required "size is missing" .Values.size',
    tag: '.Values.tag',
    database: '(lookup "v1" "ConfigMap" .Release.Namespace "database").data.host'
  })
  box.write({
    ...chartFiles({ 'templates/a.yaml': template }, { folder: 'charts/service' }),
    'k8s/database/a.yaml': toYaml(configMap('database', { host: 'db' })),
    'values/all.yaml': '',
    'values/orders.yaml': 'size: large'
  })
  const releases = async () => (await box.records()).map(({ name }) => name).sort()
  await expect(act('releases.yml', 'push')).rejects.toThrow('size is missing')
  expect(await releases()).toEqual(['database', 'orders'])

  box.write({ 'values/all.yaml': 'size: small' })
  await act('releases.yml', 'push')
  expect(await releases()).toEqual(['cart', 'database', 'orders', 'storefront'])
  expect([(await box.get('configmap', 'cart')).data, (await box.get('configmap', 'orders')).data]).toEqual(
    ['small', 'large'].map((size) => ({ size, tag: commit, database: 'db' }))
  )
})
