import type { Run } from '../model/revision.ts'
import type { Environment } from '../model/text-file.ts'
import { runProgram } from '../system/program.ts'

/** Undefined without git, or outside a repository. */
async function git(args: string[], env: Environment, signal: AbortSignal): Promise<string | undefined> {
  const ended = await runProgram('git', args, { env, signal, whenMissing: '' }).catch(() => undefined)
  return ended?.succeeded ? ended.stdout.trim() : undefined
}

export const checkedOutCommit = (env: Environment, signal: AbortSignal): Promise<string | undefined> =>
  git(['rev-parse', '--verify', 'HEAD'], env, signal)

/** Files of one commit that are deployed under the name of another would make the history lie. */
export async function describeOtherCheckout(
  { commit, repository }: Run,
  mergeCommit: string | undefined,
  env: Environment,
  cancel: AbortSignal
): Promise<string | undefined> {
  const head = commit && (await checkedOutCommit(env, cancel))
  if (!head || head.startsWith(commit) || head === mergeCommit) return
  // A shallow clone hides a commit's parents from everything but the raw object.
  const parents = (await git(['cat-file', 'commit', head], env, cancel))?.split('\n\n')[0]?.match(/(?<=^parent )\w+/gm)
  if (parents && parents.length > 1 && parents.some((parent) => parent.startsWith(commit))) return
  // Manifests may be kept in a repository of their own.
  const origin = await git(['remote', 'get-url', 'origin'], env, cancel)
  const source = /[^/:]+\/[^/]+?(?=(\.git)?\/?$)/.exec(origin?.includes(':') ? origin : '')?.[0]
  if (source && repository && source.toLowerCase() !== repository.toLowerCase()) return
  return `The checkout is at commit ${head.slice(0, 7)}, but this deploy is recorded as commit ${commit.slice(0, 7)}. Check out that commit, or set commit to the one that is deployed.`
}
