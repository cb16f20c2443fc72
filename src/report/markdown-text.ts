import { splitLines } from '../model/wording.ts'

// Users' text stays text: no formatting, HTML, mention or link to an issue comes out of it.

const longestRun = (text: string): number =>
  (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0)

export function prose(text: string): string {
  return splitLines(text)
    .join(' ')
    .replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\\`*_[\]|~$]|^[-+=]|(?<=^\d+)[.)]/g, '\\$&')
    .replace(/@|(?<!&)#|:(?=\/\/|[a-z_+-]+:)|www(?=\.)/g, '$&&#8203;')
}

/** Also breaks up what GitHub would link to an issue or a commit. */
export const unlinked = (text: string): string =>
  prose(text)
    .replace(/\bGH(?=-\d)/gi, '$&&#8203;')
    .replace(/[\da-f]{7,}/gi, (hash) => hash.replace(/.{6}(?=.)/g, '$&&#8203;'))

export function code(text: string): string {
  const line = splitLines(text).join(' ').replaceAll('|', '¦')
  const ticks = '`'.repeat(longestRun(line) + 1)
  return line.includes('`') ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`
}

export function fenced(text: string, language = 'text'): string {
  const fence = '`'.repeat(Math.max(3, longestRun(text) + 1))
  return `${fence}${language}\n${text}\n${fence}`
}

/** Anything but a web address is shown as code. */
export function link(label: string, address: string): string {
  const url = URL.parse(address)
  if (!url || !/^https?:$/.test(url.protocol)) return code(address)
  return `[${label}](${url.href.replace(/[()|]/g, (character) => `%${character.charCodeAt(0).toString(16)}`)})`
}

export function folded(summary: string, body: string, isOpen = false): string {
  return `<details${isOpen ? ' open' : ''}><summary>${summary}</summary>\n\n${body}\n\n</details>`
}

export function htmlCode(text: string): string {
  return `<code>${text.replace(/[&<>\r\n]/g, (character) => `&#${character.charCodeAt(0)};`)}</code>`
}

export function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => ':--'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}
