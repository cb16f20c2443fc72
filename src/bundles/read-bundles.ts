import { collect, problemAt, problemsOf, refuseIfAny, type Problem } from '../model/problem.ts'
import type { Manifest } from '../model/resource.ts'
import type { Budget } from '../sources/budget.ts'
import { readWorkspaceFolder } from '../sources/files.ts'
import { isBundle, readBundleSpec, type Bundle, type BundleSpec, type Folder, type Functions } from './rules/bundle.ts'
import { expandBundles } from './rules/expand.ts'

/** For a preview, which changes the addresses in a script as it does in the manifests. */
type Rewrite = (text: string) => string

const needsNode = ({ functions, dependencies }: Bundle | BundleSpec): boolean =>
  Object.keys({ ...functions, ...dependencies }).length > 0

function readBundleFolders(manifests: Manifest[], budget: Budget, rewrite: Rewrite): Map<string, Folder> {
  const problems: Problem[] = []
  const folders = new Map<string, Folder>()
  for (const manifest of manifests.filter(({ object }) => isBundle(object))) {
    const { filesFrom } = collect(problems, () => readBundleSpec(manifest)) ?? {}
    try {
      if (!filesFrom) continue
      const files = Object.entries(readWorkspaceFolder(filesFrom, budget))
      folders.set(
        filesFrom,
        Object.fromEntries(files.map(([path, one]) => [path, typeof one === 'string' ? rewrite(one) : one]))
      )
    } catch (error) {
      problems.push(
        ...problemsOf(error).map(({ message }) => problemAt(manifest.origin, message, ['spec', 'filesFrom']))
      )
    }
  }
  refuseIfAny(problems)
  return folders
}

/** Reads the files that the ScriptBundles name, and replaces the bundles by what their workloads need. */
export async function readAndExpandBundles(
  manifests: Manifest[],
  namespace: string,
  budget: Budget,
  warnings: Problem[],
  rewrite: Rewrite = String
): Promise<Manifest[]> {
  const folders = readBundleFolders(manifests, budget, rewrite)
  const specs = manifests.filter(({ object }) => isBundle(object)).map(readBundleSpec)
  // It brings a JavaScript parser, which few runs need.
  const reader = specs.some(needsNode) ? await import('./functions/read-functions.ts') : undefined
  const read = new Map<string, Functions | undefined>()
  const functionsOf = (name: string, bundle: Bundle): Functions | undefined => {
    if (needsNode(bundle) && !read.has(name)) read.set(name, reader?.readFunctions(bundle, budget, warnings))
    return read.get(name)
  }
  return expandBundles(manifests, { namespace, folders, functionsOf, warnings })
}
