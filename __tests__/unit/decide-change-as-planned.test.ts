// An apply refuses an action that it does not list, so it has to list the one that was planned.
import { withNodePortMoves } from '../../src/changes/node-ports.ts'
import { applyOperations } from '../../src/plan/apply-operations.ts'
import { restartChange } from '../../src/plan/restart.ts'
import { changeOf, liveOf, resourceOf } from '../support/decisions.ts'
import { deployment, object, service } from '../support/objects.ts'

const createOnly = { mode: 'create-only' }
const restartOf = (manifest) => restartChange(resourceOf(manifest), liveOf(manifest), 0)
const giver = changeOf(service('old', {}, createOnly))
const taker = changeOf(service('new'), { takesNodePorts: [{ service: giver.resource.id, port: 30080 }] })

test.each([
  ['a restart', restartOf(deployment('web'))],
  ['a restart of a create-only workload', restartOf(deployment('web', { notes: createOnly }))],
  [
    'a create-only Namespace, once created',
    changeOf(object('v1', 'Namespace', 'ns', {}, createOnly), { action: 'apply' })
  ],
  ['a create-only Service that gives a node port up', withNodePortMoves([giver, taker])[0]]
])('%s may be carried out as it was planned', (_name, change) => {
  const [{ mayBecome }] = applyOperations([change], new Map(), new Set())
  expect(mayBecome).toContain(change.action)
})
