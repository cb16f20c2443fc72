import { MiB } from '../model/limits.ts'
import { splitLines } from '../model/wording.ts'
import { pathOf, type Cluster } from './cluster.ts'
import { knownTypes } from './known-types.ts'

export interface LogSource {
  namespace: string
  pod: string
  container: string
}

export const logPath = ({ namespace, pod }: LogSource): string =>
  `${pathOf({ type: knownTypes.pod, namespace, name: pod })}/log`

/** The kubelet sends this as if it were the log. */
export const isMissingLog = (line: string): boolean =>
  /^(unable to retrieve container logs for|failed to try resolving symlinks)/.test(line)

const tailBytes = 8 * MiB

export async function tailLog(
  cluster: Cluster,
  source: LogSource,
  lines: number,
  previous: boolean
): Promise<string[]> {
  const query = {
    container: source.container,
    tailLines: String(lines),
    limitBytes: String(tailBytes),
    previous: String(previous)
  }
  const text = (await cluster.read(logPath(source), query, '*/*')) as string
  const complete = Buffer.byteLength(text) < tailBytes ? text : text.slice(0, text.lastIndexOf('\n') + 1)
  return splitLines(complete.trimEnd()).filter((line) => line !== '' && !isMissingLog(line))
}
