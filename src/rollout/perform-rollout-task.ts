import { apply } from '../execute/apply.ts'
import { runOf, type ExecutionContext } from '../execute/context.ts'
import { overlay } from '../model/object.ts'
import type { Operation, RolloutTask } from '../plan/operation.ts'
import { pause } from '../system/signals.ts'
import { templateHashLabel } from '../workloads/held-deployment.ts'
import { checkFirstPod, holdFirstPod } from './first-pod-gate.ts'
import { growNewVersion, holdDeployment } from './hold-deployment.ts'
import { pauseRollout } from './pause-rollout.ts'
import { steerBudget } from './steer-budget.ts'
import { awaitStable, endSteering, restoreTemplates, returnTraffic } from './return-to-stable.ts'
import { withConfigCopies } from './rules/copies.ts'
import { startsOnCopies } from './rules/early-changes.ts'
import { widened } from './rules/widening.ts'
import { beginStep, endStep, showShare, watchCanary } from './run-steps.ts'
import { readHeld, readShare, shiftTraffic, handOverTraffic } from './shift-traffic.ts'
import { weighRoute } from './weigh-route.ts'

async function applyEarly(
  context: ExecutionContext,
  operation: Extract<Operation, { type: 'applyEarly' }>
): Promise<void> {
  const run = runOf(context, operation.key)
  await apply(context, run, operation, (change) =>
    startsOnCopies(change) ? withConfigCopies(change.body, operation.configNames) : widened(change)
  )
  // Promotion may look at it again, and then finds nothing to do.
  run.reported ??= run.change
}

async function exposeNewVersion(context: ExecutionContext, key: string, deployment: string): Promise<void> {
  const { fresh } = await readHeld(context, runOf(context, deployment))
  const selector = { [templateHashLabel]: fresh.hash }
  await apply(
    context,
    runOf(context, key),
    { mayBeOutdated: false, mayBecome: ['none', 'create', 'apply'] },
    ({ body }) => overlay(body, { spec: { selector } })
  )
}

export async function performRolloutTask(
  operation: Extract<Operation, RolloutTask>,
  context: ExecutionContext
): Promise<void> {
  const { rollout, stopped } = context
  switch (operation.type) {
    case 'holdFirstPod':
      return holdFirstPod(context, runOf(context, operation.key), operation)
    case 'checkFirstPod':
      return checkFirstPod(context, runOf(context, operation.key), operation.services)
    case 'beginStep':
      return beginStep(context, operation.index)
    case 'endStep':
      return endStep(context)
    case 'watchCanary':
      return watchCanary(context, operation.canary, operation.checks)
    case 'endWatch':
      return rollout.watching.abort()
    case 'applyEarly':
      return applyEarly(context, operation)
    case 'holdDeployment':
      return holdDeployment(context, runOf(context, operation.key), operation)
    case 'exposeNewVersion':
      return exposeNewVersion(context, operation.key, operation.deployment)
    case 'steerBudget':
      return steerBudget(context, operation.budget, operation.sharing)
    case 'growNewVersion':
      return growNewVersion(context, runOf(context, operation.key), operation)
    case 'shiftTraffic':
      return shiftTraffic(context, runOf(context, operation.key), operation)
    case 'weighRoute':
      return weighRoute(context, operation)
    case 'readShare':
      return showShare(context, await readShare(context, operation.sharing))
    case 'wait':
      return pause(operation.ms, stopped)
    case 'handOverTraffic':
      return handOverTraffic(context, runOf(context, operation.key), operation)
    case 'pause':
      return pauseRollout(context, operation)
    case 'awaitStable':
      return awaitStable(context, operation.objects, operation.mustServe)
    case 'returnTraffic':
      return returnTraffic(context, operation.objects, operation.mustServe)
    case 'restoreTemplates':
      return restoreTemplates(context, operation.objects)
    case 'endSteering':
      return endSteering(context, operation.objects)
  }
}
