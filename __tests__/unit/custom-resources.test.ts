import * as fc from 'fast-check'
import { VerdictTimer } from '../../src/health/verdict-timer.ts'
import { at, condition, customVerdictOf } from '../support/health.ts'

/** Conditions written as `Type=Status`, `Type=Status/Reason` or `Type=Status@generation`. */
const says = (...all) => ({
  conditions: all.map((text) => {
    const [, type, status, reason, generation] = /^(.+)=(\w+)(?:\/(\w+))?(?:@(\d+))?$/.exec(text)
    return condition(type, status, { reason, observedGeneration: generation && Number(generation) })
  })
})

function verdictFor(status, { kind = 'Widget.example.com', spec = {}, generation = 2, context } = {}) {
  const [, name, group] = /^(\w+)\.(.+)$/.exec(kind)
  const metadata = { namespace: 'shop', generation }
  return customVerdictOf({ apiVersion: `${group}/v1`, kind: name, metadata, spec, status }, context)
}

/** Where the same status stands after an hour. */
function outcomeOf(verdict) {
  const timer = new VerdictTimer()
  timer.consider(verdict, 0)
  return verdict.notice?.includes('not checked') ? 'not checked' : timer.consider(verdict, 3600_000).state
}

test.each([
  [says('Available=True', 'Degraded=False', 'Progressing=False'), 'ready'],
  [says('Available=True', 'Degraded=True'), 'pending'],
  [says('Ready=True', 'Synced=False'), 'pending'],
  [says('Ready=True', 'BackupReady=False'), 'ready'],
  [says('DatabaseReady=True', 'CacheReady=False'), 'pending'],
  [says('DatabaseReady=True', 'CacheReady=False/CacheDisabled'), 'ready'],
  [says('NotReady=True'), 'pending'],
  [says('NoErrors=True', 'ErrorPagesReady=True'), 'ready'],
  [says('PartiallyReady=True'), 'pending'],
  [says('Ready=True', 'Active=False', 'Warning=True'), 'ready'],
  [says('Available=True', 'Progressing=True/NewReplicaSetAvailable'), 'ready'],
  [says('Available=True', 'Progressing=True/ReplicaSetUpdated'), 'pending'],
  [says('Available=True', 'Progressing=False/ProgressDeadlineExceeded'), 'pending'],
  [says('Available=True', 'Progressing=Unknown'), 'pending'],
  [says('Ready=True', 'Progressing=Unknown'), 'ready'],
  [{ conditions: [condition('Running', 'True', { reason: 'Running', message: 'Running reconciliation' })] }, 'pending'],
  [says('Running=True/Running', 'Successful=True'), 'ready'],
  [says('Fetched=False/FetchError'), 'pending'],
  [says('Ready=True@2', 'FetchFailed=True@1'), 'ready'],
  [says('Accepted=True@1', 'Other=True@2'), 'pending'],
  [says('Ready=True@0'), 'ready'],
  [says('Stalled=True@2'), 'failed'],
  [says('Stalled=True'), 'hopeless'],
  [{ conditions: [condition('Ready', false)] }, 'pending'],
  [
    {
      conditions: [
        condition('Ready', 'True', { lastTransitionTime: at(9) }),
        condition('Ready', 'False', { lastTransitionTime: at(1) })
      ]
    },
    'ready'
  ],
  [{ phase: 'Running' }, 'ready'],
  [{ phase: 'Cluster in healthy state' }, 'ready'],
  [{ phase: 'Waiting for the instances to become active' }, 'pending'],
  [{ phase: 'Failed' }, 'pending'],
  [{ state: 'NOT_READY' }, 'pending'],
  [{ phase: 'Ready', health: 'red' }, 'pending'],
  [{ clusterStatus: 'CreateFailed' }, 'pending'],
  [{ phase: 'Ready', lastBackupStatus: 'Failed', history: [says('Failed=True')] }, 'ready'],
  [{ nodes: { a: { state: 'Error' } } }, 'pending'],
  [{ listeners: [says('Accepted=True'), says('Conflicted=True')], ...says('Programmed=True') }, 'pending'],
  [{ readyToUse: false }, 'pending'],
  [{ error: { message: 'no such class' } }, 'pending'],
  [{ replicas: 3, readyReplicas: 3, error: '' }, 'ready'],
  [{ replicas: 3, readyReplicas: 2 }, 'pending'],
  [{ replicas: 3, updatedReplicas: 3 }, 'pending'],
  [{ replicas: 3, readyReplicas: 3, updatedReplicas: 1 }, 'pending'],
  [{ ready: '1/3' }, 'pending'],
  [undefined, 'not checked'],
  [{ phase: 'Purple', ...says('RecommendationProvided=False') }, 'not checked']
])('by convention, %j is %s', (status, outcome) => {
  expect(outcomeOf(verdictFor(status))).toBe(outcome)
})

const parent = (name, ...all) => ({ parentRef: { name }, ...says(...all) })
const route = 'HTTPRoute.gateway.networking.k8s.io'
const naming = (...names) => ({ parentRefs: names.map((name) => ({ name })) })
const pausing = (pause) => ({ strategy: { canary: { steps: [{ pause }] } } })
const paused = { phase: 'Paused', currentStepIndex: 0, ...says('Healthy=False') }

test.each([
  [route, naming('a', 'b'), { parents: [parent('a', 'Accepted=True@2'), parent('b', 'Accepted=False@2')] }, 'pending'],
  [route, naming('a', 'b'), { parents: [parent('a', 'Accepted=True@2'), parent('b', 'Accepted=True@1')] }, 'pending'],
  [route, naming('a'), { parents: [parent('a', 'Accepted=True@2'), parent('b', 'Accepted=False@1')] }, 'ready'],
  [route, naming('a', 'typo'), { parents: [parent('a', 'Accepted=True@2')] }, 'not checked'],
  [route, naming('typo'), { parents: [parent('a', 'Accepted=True@1')] }, 'pending'],
  ['Rollout.argoproj.io', {}, { observedGeneration: '2', ...says('Progressing=False/RolloutAborted') }, 'failed'],
  ['Rollout.argoproj.io', {}, { observedGeneration: '1', ...says('Progressing=False/RolloutAborted') }, 'pending'],
  ['Rollout.argoproj.io', pausing({}), paused, 'ready'],
  ['Rollout.argoproj.io', pausing({ duration: '1m' }), paused, 'pending'],
  ['Workflow.argoproj.io', {}, { phase: 'Running' }, 'pending'],
  ['PipelineRun.tekton.dev', {}, says('Succeeded=False@2'), 'failed'],
  ['PipelineRun.tekton.dev', {}, says('Succeeded=False@1'), 'pending'],
  ['Application.argoproj.io', {}, { health: { status: 'Healthy' }, operationState: { phase: 'Failed' } }, 'ready'],
  ['Bucket.s3.aws.upbound.io', {}, says('Synced=True'), 'pending'],
  ['Bucket.s3.services.k8s.aws', {}, says('ACK.Terminal=True'), 'hopeless'],
  ['Bucket.s3.services.k8s.aws', {}, { ackResourceMetadata: { arn: 'a' } }, 'pending'],
  ['Bucket.s3.services.k8s.aws', {}, says('ACK.ResourceSynced=True'), 'ready'],
  ['AdoptedResource.services.k8s.aws', {}, says('ACK.Adopted=True'), 'not checked'],
  ['Certificate.cert-manager.io', {}, says('Issuing=True'), 'pending'],
  ['Certificate.cert-manager.io', {}, { conditions: [] }, 'not checked'],
  ['BroadcastJob.apps.kruise.io', {}, { phase: 'running' }, 'pending'],
  ['ScaledObject.keda.sh', {}, says('Ready=True', 'Fallback=True'), 'pending'],
  ['ScaledJob.keda.sh', {}, says('Running=True'), 'pending'],
  ['VirtualMachine.kubevirt.io', {}, { volumeSnapshotStatuses: [{ name: 'disk' }] }, 'pending'],
  [
    'TimedCommitStatus.promoter.argoproj.io',
    {},
    { ...says('Ready=True'), environments: [{ phase: 'pending' }] },
    'pending'
  ],
  ['ChangeTransferPolicy.promoter.argoproj.io', {}, { ...says('Ready=True'), active: { dry: {} } }, 'pending'],
  ['Canary.flagger.app', {}, { phase: 'Finalising' }, 'pending'],
  ['Beat.beat.k8s.elastic.co', {}, { expectedNodes: 2, availableNodes: 1 }, 'pending'],
  [
    'FlinkDeployment.flink.apache.org',
    {},
    { jobManagerDeploymentStatus: 'MISSING', jobStatus: { state: 'FINISHED' }, lifecycleState: 'STABLE' },
    'ready'
  ],
  [
    'InferenceService.serving.kserve.io',
    {},
    { ...says('Ready=True'), modelStatus: { transitionStatus: 'InvalidSpec' } },
    'pending'
  ],
  ['Upstream.gloo.solo.io', {}, { state: 2 }, 'pending'],
  ['Widget.example.com', { suspend: true }, { observedGeneration: 1 }, 'ready'],
  ['Widget.example.com', { suspend: true }, says('Ready=False'), 'pending'],
  ['Widget.example.com', { replicas: 0 }, { readyReplicas: 0, ...says('Available=False') }, 'ready']
])('%s with %j and %j is %s', (kind, spec, status, outcome) => {
  expect(outcomeOf(verdictFor(status, { kind, spec }))).toBe(outcome)
})

test('a cause quotes the reason and the message, and says where they stand', () => {
  const conditions = [condition('Accepted', 'False', { reason: 'NotAllowed', message: 'wrong namespace' })]
  const parents = [{ parentRef: { name: 'public', sectionName: 'https' }, conditions }]
  const texts = [{ parents }, { phase: 'Failed', reason: 'Quota', message: 'disk is full' }].map(
    (status) => verdictFor(status).causes[0].text
  )
  expect(texts).toEqual([
    'In parents[public/https], Accepted is False (NotAllowed): wrong namespace',
    'phase is Failed (Quota): disk is full'
  ])
})

test('a status that may be from before the change is held, and a missing one ends in a notice', () => {
  const heldFor = (status, options) => verdictFor(status, options).hold.ms
  expect([
    heldFor(says('Ready=True')),
    heldFor(says('Ready=True@2')),
    heldFor(says('Ready=True'), { generation: 1 }),
    heldFor(undefined),
    heldFor(undefined, { kind: route }),
    heldFor(undefined, { context: { isFresh: false } })
  ]).toEqual([3000, 0, 0, 3000, 10_000, 0])
  expect(verdictFor({ parents: [] }).notice).toContain('not checked: no controller has written its status')
})

test('a status of any shape gets a verdict, and is never green beside a current Ready=False', async () => {
  const names = [
    'conditions',
    'phase',
    'state',
    'parents',
    'error',
    'type',
    'status',
    'replicas',
    'reason',
    'jobStatus'
  ]
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, 2, true, '', 'True', 'Ready', 'Failed', 'constructor'),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...names), tie('value'))
    )
  }))
  const kinds = fc.constantFrom('Widget.example.com', 'Upstream.gloo.solo.io', 'Bucket.s3.aws.upbound.io')
  await fc.assert(
    fc.property(value, kinds, (status, kind) => {
      expect(['ready', 'pending', 'failed']).toContain(verdictFor(status, { kind }).state)
      expect(verdictFor({ ...status, ...says('Ready=False') }, { kind }).state).toBe('pending')
    }),
    { seed: 1, numRuns: 500 }
  )
})
