import { UserError } from '../model/problem.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import type { Operation } from '../plan/operation.ts'
import { check } from './checks.ts'
import type { ExecutionContext } from './context.ts'
import { confirmDeletions } from './deletion-run.ts'
import { restoreTtl, stopAbandonedJob } from './jobs.ts'
import { createNamespace } from './namespace.ts'
import { freeNodePort } from './node-ports.ts'
import { resolveClosingTexts } from './references.ts'
import type { ResourceRun } from './resource-run.ts'
import { verify } from './verify.ts'

function runOf({ runs }: ExecutionContext, key: string): ResourceRun {
  const run = runs.get(key)
  if (!run) throw new Error(`The plan has no change for ${key}.`)
  return run
}

async function commit(context: ExecutionContext, desired: DesiredRelease, isLast: boolean): Promise<void> {
  const { store, runs, result } = context
  const changes = [...runs.values()].map(({ change }) => change)
  await store?.commit(() => store.draft.succeed(desired, changes, result.notes ?? ''), isLast)
}

/** Carries out one operation. Every write to a user's object starts here. */
export async function perform(operation: Operation, context: ExecutionContext): Promise<void> {
  switch (operation.type) {
    case 'barrier':
      return
    case 'createNamespace':
      return createNamespace(context)
    case 'freeNodePort':
      return freeNodePort(context.session, operation.service, operation.port)
    case 'apply':
      return runOf(context, operation.key).apply(context, operation.mayBeOutdated)
    case 'awaitReady':
      return runOf(context, operation.key).waitUntilReady(context)
    case 'restoreTtl':
      return restoreTtl(context, runOf(context, operation.key))
    case 'stopJob':
      return stopAbandonedJob(context, runOf(context, operation.key))
    case 'verify':
      return verify(context)
    case 'checkWiring':
      return context.replanner?.wiring(context.session, (key) => context.runs.get(key)?.latest)
    case 'check':
      return check(context, operation.check)
    case 'fail':
      throw new UserError(operation.problems)
    case 'conclude':
      return resolveClosingTexts(context, operation.desired)
    case 'commit':
      return commit(context, operation.desired, operation.isLast)
    case 'dropHistory':
      return context.store?.dropHistory(operation.withNamespace)
    case 'confirmDeletions':
      return confirmDeletions(context, operation.deletions, operation.rereads)
    case 'delete':
      return context.deletions.get(operation.key)?.delete(context, operation.isAwaited)
    case 'awaitGone':
      return context.deletions.get(operation.key)?.waitUntilGone(context)
  }
}
