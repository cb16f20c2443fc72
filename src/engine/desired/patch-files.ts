import { dirname, isAbsolute, join } from 'node:path'
import { documentsOf, isOwnText, type SourceText } from '../../manifest/documents.ts'
import { applyPatches, type Adaptations } from '../../manifest/patches/apply.ts'
import { patchEntriesIn, readPatches, type PatchEntry } from '../../manifest/patches/patch.ts'
import type { Variables } from '../../manifest/references.ts'
import { takesReplacements, type TextReplacer } from '../../manifest/replace-text.ts'
import type { Reading } from '../../manifest/yaml.ts'
import { collect, errorAt, problemAt, type Problem } from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'

export interface PatchFiles {
  /** The listed files, and those that they name by `path`. */
  sources: SourceText[]
  apply: (manifests: Manifest[], variables: Variables, problems: Problem[], adapted?: Adaptations) => Manifest[]
}

export async function readPatchFiles(
  listed: SourceText[],
  readFiles: (paths: string[]) => Promise<SourceText[]>,
  reading: Reading,
  replacer: TextReplacer
): Promise<PatchFiles> {
  const sources = [...listed]
  const entries: { entry: PatchEntry; isOwn: boolean }[] = []
  for (const source of listed) {
    const isOwn = isOwnText(source)
    const found = [...documentsOf(source, reading)].flatMap((document) => patchEntriesIn(document, reading))
    if (found.length === 0)
      reading.warnings.push(problemAt({ file: source.file, line: 1 }, 'This file holds no patch.'))
    for (const entry of found) {
      if (entry.path !== undefined) {
        // It may come from a pull request or a download, so it cannot reach the runner's other files.
        if (!isOwn || isAbsolute(entry.path) || entry.path.split(/[/\\]/).includes('..'))
          throw errorAt(entry.origin, 'path must name a file in the folder of this one, or below it.')
        const named = await readFiles([join(dirname(source.file), entry.path)])
        sources.push(...named)
        entry.body = named.flatMap((file) => [...documentsOf(file, reading)])
      }
      if (takesReplacements(source)) entry.target = replacer.replaceIn(entry.target)
      if (takesReplacements(source) || entry.path !== undefined)
        entry.body = entry.body.map((part) => ({ ...part, value: replacer.replaceIn(part.value) }))
      entries.push({ entry, isOwn })
    }
  }
  const apply: PatchFiles['apply'] = (manifests, variables, problems, adapted) => {
    const patches = entries.flatMap(
      ({ entry, isOwn }) => collect(problems, () => readPatches(entry, isOwn ? variables : undefined)) ?? []
    )
    return applyPatches(manifests, patches, variables, problems, adapted)
  }
  return { sources, apply }
}
