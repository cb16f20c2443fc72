import { exit } from './system/process.ts'

// The three files in dist/ each call one of these. They share one bundle, and the command line does not load
// GitHub's libraries.

export async function action(): Promise<never> {
  const { runMainStep } = await import('./github/action.ts')
  return exit(await runMainStep())
}

export async function post(): Promise<never> {
  const { runPostStep } = await import('./github/action.ts')
  return exit(await runPostStep())
}

export async function cli(version: string): Promise<never> {
  const { runCommandLine } = await import('./cli/command-line.ts')
  return exit(await runCommandLine(process.argv.slice(2), version))
}
