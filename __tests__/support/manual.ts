import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './processes.ts'

export interface Page {
  page: string
  text: string
}

export interface Sample {
  /** The page and the line. */
  place: string
  sample: string
}

export const readPage = (page: string): Page => ({ page, text: readFileSync(join(root, page), 'utf8') })

export const pages: Page[] = globSync(['README.md', 'docs/*.md'], { cwd: root }).map(readPage)

/** The code blocks whose fence names this language and nothing else. `yaml partial` marks one that cannot stand alone. */
export function samplesIn({ page, text }: Page, language: string): Sample[] {
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'))].map((match) => ({
    place: `${page}:${text.slice(0, match.index).split('\n').length}`,
    sample: match[1]
  }))
}
