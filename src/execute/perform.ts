import { check, tryPort } from '../checks/check-operations.ts'
import { recordImages } from '../images/record-images.ts'
import { LiveState } from '../kube/live-state.ts'
import { UserError } from '../model/problem.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import type { Operation } from '../plan/operation.ts'
import type { Snapshot } from '../plan/snapshot.ts'
import { sleep, wake } from '../preview/sleep.ts'
import { performRolloutTask } from '../rollout/perform-rollout-task.ts'
import { refuseBrokenWiring } from '../wiring/refuse-broken-wiring.ts'
import { apply } from './apply.ts'
import { awaitReady } from './await-ready.ts'
import { runOf, type ExecutionContext } from './context.ts'
import { awaitGone, confirmDeletions, deleteObject } from './delete.ts'
import { restoreTtl, stopAbandonedJob, stopEarlierJobs } from './jobs.ts'
import { createNamespace } from './namespace.ts'
import { freeNodePort } from './node-ports.ts'
import { resolveClosingTexts } from './references.ts'
import { deleteStuckPods } from './stuck-pods.ts'
import { verify } from './verify.ts'

async function commit(context: ExecutionContext, desired: DesiredRelease, isLast: boolean): Promise<void> {
  const { store, runs, result } = context
  const changes = [...runs.values()].map(({ change }) => change)
  await store?.commit(() => store.draft.succeed(desired, changes, result.notes ?? ''), isLast)
}

async function checkWiringAsWritten({ session, discovery, runs }: ExecutionContext, snapshot: Snapshot): Promise<void> {
  const state = new LiveState(session, discovery)
  await refuseBrokenWiring(session, state, snapshot, ({ resource }) => runs.get(resource.key)?.latest)
}

/** Carries out one operation. Every write to a user's object starts here. */
export async function perform(operation: Operation, context: ExecutionContext): Promise<void> {
  switch (operation.type) {
    case 'barrier':
      return
    case 'createNamespace':
      return createNamespace(context)
    case 'freeNodePort':
      return freeNodePort(context.session.cluster, operation.service, operation.port)
    case 'apply':
      return apply(context, runOf(context, operation.key), operation)
    case 'awaitReady':
      return awaitReady(context, runOf(context, operation.key))
    case 'deleteStuckPods':
      return deleteStuckPods(context, runOf(context, operation.key))
    case 'stopEarlierJobs':
      return stopEarlierJobs(context, runOf(context, operation.key))
    case 'restoreTtl':
      return restoreTtl(context, runOf(context, operation.key))
    case 'stopJob':
      return stopAbandonedJob(context, runOf(context, operation.key))
    case 'verify':
      return verify(context)
    case 'checkWiring':
      return checkWiringAsWritten(context, operation.snapshot)
    case 'tryPort':
      return tryPort(context, operation.port)
    case 'check':
      return check(context, operation.check, { canary: operation.canary })
    case 'fail':
      throw new UserError(operation.problems)
    case 'conclude':
      resolveClosingTexts(context, operation.desired)
      return recordImages(context, operation.desired)
    case 'commit':
      return commit(context, operation.desired, operation.isLast)
    case 'dropHistory':
      return context.store?.dropHistory(operation.withNamespace)
    case 'confirmDeletions':
      return confirmDeletions(context, operation.deletions, operation.basis)
    case 'delete':
      return deleteObject(context, context.deletions.get(operation.key), operation.isAwaited)
    case 'awaitGone':
      return awaitGone(context, context.deletions.get(operation.key))
    case 'sleep':
      return sleep(context, operation.objects)
    case 'wake':
      return wake(context, operation.objects, operation.isAwaited)
    default:
      return performRolloutTask(operation, context)
  }
}
