import { existsSync } from 'node:fs'
import type { SourceText } from '../manifest/documents.ts'
import { keepProblems, refuseIfAny, type Problem } from '../model/problem.ts'
import { download, isUrl, NotFound, type SourceAccess } from './download.ts'
import { readTextFile, shownPath } from './files.ts'

/** The text behind `values` or `patches`: files and URLs, in the order given. One that ends in `?` may be missing. */
export async function readListedFiles(input: string, items: string[], access: SourceAccess): Promise<SourceText[]> {
  const read = async (item: string): Promise<SourceText | undefined> => {
    const isOptional = item.endsWith('?')
    const path = item.replace(/\s*\?$/, '')
    if (isUrl(path)) {
      return download(path, access).catch((error: unknown) => {
        if (isOptional && error instanceof NotFound) return undefined
        throw error
      })
    }
    if (isOptional && !existsSync(path)) return undefined
    return { file: shownPath(path), text: readTextFile(path, access.budget), kind: 'named' }
  }
  const problems: Problem[] = []
  const sources = await Promise.all(
    items.map((item) => read(item).catch((error: unknown) => keepProblems(problems, error)))
  )
  refuseIfAny(problems.map(({ message }) => ({ message: `Input ${input}: ${message}` })))
  return sources.filter((source) => source !== undefined)
}
