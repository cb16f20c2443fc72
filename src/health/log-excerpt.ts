/** A stack trace can be this long, and the error that explains it stands above it. */
export const linesToRead = 200

const shown = { lines: 15, linesOfTrace: 2 }

/** Node, Java and .NET; Ruby; PHP; Rust. Python needs none, as it prints the error last. */
const frame = /^\s+(at \S|\.\.\. \d+ )|^\s+from \S+:\d+|^#\d+ \S|^\s+\d+: +\S+::/

/** Go writes a frame as two lines: the function, and then this. */
const goPlace = /^\t\S+\.(go|s):\d+/

/** The end of a container's log, with each stack trace cut short so that its error is still among the lines. */
export function excerptOf(log: string[]): string[] {
  if (log.length <= shown.lines) return log
  const isFrame = (index: number): boolean =>
    frame.test(log[index] ?? '') || log.slice(index, index + 2).some((line) => goPlace.test(line))
  const kept: string[] = []
  for (let start = 0, end = 1; start < log.length; start = end++) {
    while (isFrame(start) && isFrame(end)) end++
    const cut = end - start - shown.linesOfTrace
    if (cut > 1) kept.push(...log.slice(start, end - cut), `    … ${cut} more lines of this stack trace`)
    else kept.push(...log.slice(start, end))
  }
  return kept.slice(-shown.lines)
}
