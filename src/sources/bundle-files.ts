import { isBundle, readBundleSpec, type Folder } from '../manifest/bundles/bundle.ts'
import { expandBundles } from '../manifest/bundles/expand.ts'
import { collect, problemAt, problemsOf, refuseIfAny, type Problem } from '../model/problem.ts'
import type { Manifest } from '../model/resource.ts'
import type { Budget } from './budget.ts'
import { readWorkspaceFolder } from './files.ts'

function readBundleFolders(manifests: Manifest[], budget: Budget): Map<string, Folder> {
  const problems: Problem[] = []
  const folders = new Map<string, Folder>()
  for (const manifest of manifests.filter(({ object }) => isBundle(object))) {
    const { filesFrom } = collect(problems, () => readBundleSpec(manifest)) ?? {}
    try {
      if (filesFrom) folders.set(filesFrom, readWorkspaceFolder(filesFrom, budget))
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
export function readAndExpandBundles(
  manifests: Manifest[],
  namespace: string,
  budget: Budget,
  warnings: Problem[]
): Manifest[] {
  return expandBundles(manifests, { namespace, folders: readBundleFolders(manifests, budget), warnings })
}
