import { lastGood } from '../history/revisions.ts'
import { toKubeconfig } from '../kube/kubeconfig.ts'
import { formatPath, valueAt, type FieldPath } from '../model/field-path.ts'
import { toBase64 } from '../model/json.ts'
import { isFields } from '../model/object.ts'
import type { History } from '../model/revision.ts'
import { listSome } from '../model/wording.ts'
import { SecretSearch, withStars } from '../secrets/secret-search.ts'
import { warn, type Session } from '../session/session.ts'
import { renderChart, type Chart, type ChartContext } from './render-chart.ts'

function leafPaths(value: unknown, path: FieldPath = []): FieldPath[] {
  return isFields(value) ? Object.entries(value).flatMap(([key, item]) => leafPaths(item, [...path, key])) : [path]
}

/** Helm's `--reuse-values` habit hides settings that exist nowhere but in its record. */
function warnOfDroppedValues(session: Session, history: History, { config }: Chart): void {
  const revision = lastGood(history)
  const isGiven = (path: FieldPath): boolean => valueAt(config, ...path) !== undefined
  const dropped = leafPaths(revision?.data ? {} : (revision?.values ?? {})).filter((path) => !isGiven(path))
  if (dropped.length === 0) return
  const { name, namespace } = session.release
  warn(
    session,
    `Helm deployed this release with values that are not given now, and fall back to the chart's defaults: ${listSome(dropped.map(formatPath), 10)}. See them with: helm -n ${namespace} get values ${name}`
  )
}

type ChartInputs = Pick<ChartContext, 'values' | 'variables' | 'reading' | 'budget'> & { decrypted: string[] }

export async function chartOf(session: Session, history: History, read: ChartInputs): Promise<Chart | undefined> {
  const { settings, release, cluster, env } = session
  if (!settings.chart) return undefined
  if (settings.chartPassword) {
    session.hideSecret(settings.chartPassword)
    session.hideSecret(toBase64(`${settings.chartUsername}:${settings.chartPassword}`))
  }
  const target = {
    release,
    revision: (history.at(-1)?.number ?? 0) + 1,
    isUpgrade: lastGood(history) !== undefined,
    kubeconfig: toKubeconfig(cluster.connection.access)
  }
  const chart = await renderChart(settings.chart, { ...read, settings, target, env, signal: cluster.signal })
  warnOfDroppedValues(session, history, chart)
  // The notes are stored, and `helm get notes` prints them.
  const search = new SecretSearch([...read.decrypted, ...settings.secrets.values()].filter(({ length }) => length >= 4))
  return { ...chart, notes: withStars(chart.notes, search.find(chart.notes)) }
}
