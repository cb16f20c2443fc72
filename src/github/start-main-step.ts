import { getHeadStart } from '../commands/head-start.ts'
import { readStepInputs } from './step-inputs.ts'

/** Does what must come before the cluster can be dialled, and only then loads the step. Returns the exit code. */
export async function startMainStep(): Promise<number> {
  const inputs = readStepInputs(process.env)
  const { settings } = inputs
  const headStart =
    settings && (await getHeadStart({ text: settings.kubeconfig, context: settings.context }, process.env))
  const { runMainStep } = await import('./action.ts')
  return runMainStep(inputs, headStart)
}
