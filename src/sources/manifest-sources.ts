import type { SourceText } from '../manifest/documents.ts'
import { collect, keepProblems, refuseIfAny, type Problem } from '../model/problem.ts'
import { download, isUrl, type SourceAccess } from './download.ts'
import { exclusionTest, findFiles, readTextFile, shownPath, type Found } from './files.ts'
import { kustomize } from './kustomize.ts'

/** The text behind the `manifests` input, in the order given. A file that two items find is read once. */
export async function readSources(items: string[], access: SourceAccess): Promise<SourceText[]> {
  const problems: Problem[] = []
  const isExcluded = exclusionTest(items.filter((item) => item.startsWith('!')).map((item) => item.slice(1).trim()))
  const wanted = new Map<string, Found['kind'] | 'url'>()
  for (const item of items.filter((one) => !one.startsWith('!'))) {
    if (isUrl(item)) wanted.set(item, 'url')
    else for (const { path, kind } of collect(problems, () => findFiles(item, isExcluded)) ?? []) wanted.set(path, kind)
  }
  refuseIfAny(problems)

  const read = async ([path, kind]: [string, Found['kind'] | 'url']): Promise<SourceText> => {
    if (kind === 'url') return download(path, access)
    if (kind === 'kustomization') return kustomize(path, access)
    return { file: shownPath(path), text: readTextFile(path, access.budget), kind }
  }
  const sources = await Promise.all(
    [...wanted].map((item) => read(item).catch((error: unknown) => keepProblems(problems, error)))
  )
  refuseIfAny(problems.slice(0, 10))
  return sources.filter((source) => source !== undefined)
}
