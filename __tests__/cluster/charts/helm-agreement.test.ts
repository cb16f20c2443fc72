import https from 'node:https'
import { text } from 'node:stream/consumers'
import { chartFiles, configMapTemplate, helms } from '../../support/charts.ts'
import { admin, kubectl, sandbox, toYaml, unique } from '../../support/cluster.ts'
import { configMap, definition, idle, image, job, object, widget } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'

// The same charts go through Helm 4, Helm 3 and kube-release. docs/charts.md and docs/moving.md list what may differ.

const hook = (events, weight, policy) => ({
  'helm.sh/hook': events,
  'helm.sh/hook-weight': String(weight),
  ...(policy && { 'helm.sh/hook-delete-policy': policy })
})

const pod = (name, notes, run = 'true') =>
  object(
    'v1',
    'Pod',
    name,
    { spec: { restartPolicy: 'Never', containers: [{ name: 'app', image, command: [run] }] } },
    notes
  )

/** It is complete without a pod, which would cost far more than all else in a step. */
const instantJob = (name, notes) => job(name, 'true', { spec: { completions: 0 }, notes })

const [before, after] = ['pre', 'post'].map((stage) =>
  ['install', 'upgrade', 'rollback', 'delete'].map((action) => `${stage}-${action}`).join()
)

const password = `{{- if not (lookup "v1" "Secret" .Release.Namespace "password") }}
apiVersion: v1
kind: Secret
metadata: {name: password, annotations: {helm.sh/hook: "pre-install,pre-upgrade", helm.sh/hook-weight: "-9"}}
stringData: {made: "in revision {{ .Release.Revision }}"}
{{- end }}`

const wholeChart = (group) => ({
  ...chartFiles(
    {
      'values.yaml': 'version: 1\nglobal: {region: eu}\nsecond: {colour: blue}',
      'crds/widget.yaml': toYaml(definition(group)),
      'templates/password.yaml': password,
      'templates/app.yaml': configMapTemplate('app', {
        version: '.Values.version',
        release: 'list .Release.Revision .Release.IsInstall .Release.IsUpgrade',
        ownApi: `$.Capabilities.APIVersions.Has "${group}/v1/Widget"`,
        otherApis: 'list (.Capabilities.APIVersions.Has "apps/v1") ("none/v1" | .Capabilities.APIVersions.Has)',
        earlier: 'dig "data" "version" "none" (lookup "v1" "ConfigMap" .Release.Namespace "app")'
      }),
      'templates/only.yaml': configMapTemplate('only-in-{{ .Values.version }}', {}),
      'templates/rest.yaml': toYaml([idle('web'), widget(group, 'w')]),
      'templates/hooks.yaml': toYaml([
        instantJob('always', hook(`${before},${after}`, 10)),
        instantJob('early', hook('pre-install,pre-rollback,post-delete', -1, 'hook-succeeded')),
        pod('also', hook('post-upgrade,post-rollback,test', 10, 'before-hook-creation,hook-failed')),
        pod('never', hook('test', 0)),
        configMap('brief', {}, hook(before, 0, 'hook-succeeded')),
        configMap('lasting', { for: 'install' }, hook('post-install', 0)),
        configMap('lasting', { for: 'upgrade' }, hook('post-upgrade', 0))
      ])
    },
    { more: 'dependencies: [{name: sub, version: 1.2.3, alias: first}, {name: sub, version: 1.2.3, alias: second}]' }
  ),
  ...chartFiles(
    {
      'values.yaml': 'colour: red',
      'crds/widget.yaml': toYaml(definition(`sub.${group}`)),
      'templates/a.yaml': configMapTemplate('{{ .Chart.Name }}', { of: 'list .Values.colour .Values.global.region' }),
      'templates/hook.yaml': `{{ if eq .Values.colour "blue" }}\n${toYaml(configMap('of-sub', {}, hook('pre-upgrade', 2)))}{{ end }}`
    },
    { folder: 'chart/charts/sub', name: 'sub' }
  )
})

const failingChart = () =>
  chartFiles({
    'templates/all.yaml': toYaml([
      configMap('app'),
      pod('passes', hook('pre-install', 1, 'hook-succeeded')),
      pod('stays', hook('pre-install', 2, 'hook-failed')),
      pod('fails', hook('pre-install', 3, 'hook-failed'), 'false'),
      pod('unreached', hook('pre-install', 4))
    ])
  })

/** The server's answer as text. Each step of each tool reads ten times, which is too often to start kubectl. */
function read(path) {
  const { cluster, user } = admin
  const options = {
    ca: atob(cluster['certificate-authority-data']),
    headers: { authorization: `Bearer ${user.token}` }
  }
  return new Promise((resolve, reject) =>
    https.get(cluster.server + path, options, (answer) => resolve(text(answer))).on('error', reject)
  )
}

const pathOf = (box, api, plural) => `/${api}/namespaces/${box.namespace}/${plural}`

/** Replays what happened since a resource version: the start of each hook, and the change of the ConfigMap `app`. */
async function eventsSince(box, version) {
  const paths = [
    pathOf(box, 'api/v1', 'pods'),
    pathOf(box, 'apis/batch/v1', 'jobs'),
    pathOf(box, 'api/v1', 'configmaps')
  ]
  const watch = (path) => read(`${path}?watch=1&timeoutSeconds=1&resourceVersion=${version}`)
  const lines = (await Promise.all(paths.map(watch))).join('').split('\n').filter(Boolean)
  return lines
    .map((line) => JSON.parse(line))
    .sort((a, b) => a.object.metadata.resourceVersion - b.object.metadata.resourceVersion)
    .filter(({ type, object: { metadata } }) =>
      metadata.annotations?.['helm.sh/hook'] ? type === 'ADDED' && metadata.name !== 'lasting' : metadata.name === 'app'
    )
    .map(({ object }) => object.metadata.name)
    .filter((name, index, names) => name !== 'app' || names[index - 1] !== 'app')
}

async function objectsIn(box, groups) {
  const isOfChart = ({ metadata }) => !metadata.ownerReferences && !/^(kube-root-ca|sh\.helm)/.test(metadata.name)
  const content = ({ data, spec, kind }) => data ?? (kind === 'Deployment' || kind === 'Widget' ? spec : {})
  const widgets = async (group) => JSON.parse(await read(pathOf(box, `apis/${group}/v1`, 'widgets'))).items
  const lists = await Promise.all([box.list('pod,job,configmap,secret,deployment'), ...groups.map(widgets)])
  const all = lists
    .flat()
    .filter(isOfChart)
    .filter(({ metadata }) => !metadata.deletionTimestamp)
  return Object.fromEntries(all.map((one) => [`${one.kind}/${one.metadata.name}`, content(one)]))
}

/** Helm asks which APIs there are as soon as it has sent `crds/`, so on a busy cluster it misses the chart's own. */
async function installCrds(groups) {
  await kubectl(['apply', '-f', '-'], toYaml(groups.map((one) => definition(one))))
  const isServed = async (group) =>
    (await read(`/apis/${group}/v1`)).includes('widgets') && (await read('/apis')).includes(`"${group}"`)
  for (const group of groups) await eventually(() => isServed(group))
}

/** Takes a chart through the steps with one tool, and returns what each did and left. */
async function story(files, groups, steps, program) {
  const box = await sandbox()
  box.write(files)
  const seen = []
  for (const { helm, inputs } of steps) {
    const listed = await read(pathOf(box, 'api/v1', 'configmaps'))
    const succeeded = program
      ? await box.helm(helm, program).then(
          () => true,
          () => false
        )
      : (await box.start(null, inputs).ended).code === 0
    const events = await eventsSince(box, JSON.parse(listed).metadata.resourceVersion)
    const objects = await objectsIn(box, groups)
    // Unlike Helm, we do not leave the Jobs and Pods of hooks behind.
    if (program && helm[0] === 'uninstall') for (const name of ['Pod/also', 'Job/always']) delete objects[name]
    seen.push({ succeeded, events, objects })
  }
  return seen
}

async function agreedStory(chart, steps, tools = helms) {
  const [ourGroup, theirGroup] = [`${unique('g')}.example.com`, `${unique('g')}.example.com`]
  const hasCrds = 'chart/crds/widget.yaml' in chart(ourGroup)
  const groupsOf = (group) => (hasCrds ? [group, `sub.${group}`] : [])
  if (hasCrds) await installCrds(groupsOf(theirGroup))
  const [ours, ...theirs] = await Promise.all([
    story(chart(ourGroup), groupsOf(ourGroup), steps),
    ...tools.map(([, program]) => story(chart(theirGroup), groupsOf(theirGroup), steps, program))
  ])
  const crds = [ourGroup, theirGroup].flatMap(groupsOf).map((group) => `widgets.${group}`)
  if (hasCrds) await kubectl(['delete', 'crd', '--wait=false', ...crds])
  for (const other of theirs) expect(ours).toEqual(other)
  return ours
}

const install = { helm: ['install', 'shop', './chart'], inputs: { chart: 'chart' } }

test.concurrent(
  'install, upgrade, rollback and uninstall leave the same objects, and run the same hooks in order',
  async () => {
    const seen = await agreedStory(wholeChart, [
      install,
      { helm: ['upgrade', 'shop', './chart', '--set=version=2'], inputs: { chart: 'chart', set: 'version=2' } },
      { helm: ['rollback', 'shop'], inputs: { command: 'rollback' } },
      { helm: ['uninstall', 'shop'], inputs: { command: 'uninstall' } }
    ])
    expect(seen.map(({ succeeded, events }) => succeeded && events.join(' '))).toEqual([
      'early brief always app always',
      'brief of-sub always app also always',
      'early brief always app also always',
      'brief always app early always'
    ])
    expect(seen[0].objects['ConfigMap/app'].ownApi).toBe('true')
    expect(seen[3].objects['Secret/password']).toEqual({ made: btoa('in revision 1') })
  }
)

test.concurrent('a hook that fails stops the install at the same place, and the same hooks are deleted', async () => {
  // Helm 3.15 leaves the hooks that succeeded before the failure.
  expect(await agreedStory(failingChart, [install], helms.slice(0, 1))).toEqual([
    { succeeded: false, events: ['passes', 'stays', 'fails'], objects: { 'Pod/stays': {} } }
  ])
})
