import { currentHolds } from '../engine/obey-holds.ts'
import { describeHold, isHoldSecret } from '../history/holds.ts'
import { statusOf } from '../history/revisions.ts'
import { knownTypes } from '../kube/known-types.ts'
import { markOf } from '../lock/lock-state.ts'
import type { Metadata } from '../model/object.ts'
import { Label } from '../model/ownership.ts'
import { collect, type Problem } from '../model/problem.ts'
import type { RevisionSummary } from '../model/revision.ts'
import { resultOf, type ReleaseRow, type Result } from '../model/run-report.ts'
import { isPreviewOf } from '../preview/rules/names.ts'
import { warn, type Session } from '../session/session.ts'
import { recordType, summaryIn } from '../store/record-index.ts'
import { decodeRecord } from '../store/record.ts'
import { revisionOf, statusIn } from '../store/rules/stored-release.ts'

/** Keeps a request's address short. */
const namesPerRequest = 100

const releaseOf = ({ namespace, labels }: Metadata): string => `${namespace}/${labels?.name}`

/** Records of format 1 have no summary, so their commit is only in the record itself. By UID. */
async function readWhole(
  session: Session,
  namespace: string,
  records: Metadata[]
): Promise<Map<string, RevisionSummary>> {
  const summaries = new Map<string, RevisionSummary>()
  const problems: Problem[] = []
  for (let start = 0; start < records.length; start += namesPerRequest) {
    const some = records.slice(start, start + namesPerRequest)
    const among = (label: string): string =>
      `${label} in (${[...new Set(some.map(({ labels }) => labels?.[label]))].join()})`
    const labelSelector = ['owner=helm', among('name'), among('version'), among('status')].join()
    const { items } = await session.cluster.list({ type: knownTypes.secret, namespace }, { labelSelector })
    for (const secret of items.filter(({ metadata }) => some.some(({ uid }) => uid === metadata.uid))) {
      const record = collect(problems, () => decodeRecord(secret))
      if (!record) continue
      const { uid, number, status, description, lastDeployed } = record
      const data = record.data && { run: record.data.run, succeeded: record.data.succeeded }
      summaries.set(uid, { number, status, description, lastDeployed, data })
    }
  }
  for (const { message } of problems) warn(session, message)
  return summaries
}

/** From the metadata of the records, which one request gives for any number of releases. */
export async function list(session: Session): Promise<Result> {
  const { cluster, settings, release } = session
  // A preview has a namespace of its own, unless the input names one.
  const namespace = settings.allNamespaces || (settings.preview && !settings.namespace) ? '' : release.namespace
  const withLabels = async (selector: string): Promise<Metadata[]> =>
    (await cluster.metadata(
      { type: knownTypes.secret, namespace },
      { labelSelector: `owner in (helm,kube-release)${selector}`, fieldSelector: `type=${recordType}` }
    )) ?? []
  const [named, previews] = await Promise.all([
    settings.preview ? [] : withLabels(release.name && `,name=${release.name}`),
    settings.preview || release.name ? withLabels(`,${Label.previewOf}`) : []
  ])
  const found = [
    ...named,
    ...previews.filter(({ labels }) => !release.name || isPreviewOf(release.name, labels?.name ?? ''))
  ]
  const records = found.filter(({ labels }) => labels?.owner === 'helm')
  const holds = Map.groupBy(found.filter(isHoldSecret), releaseOf)
  const latest = [...Map.groupBy(records, releaseOf).values()]
    .map((all) => all.reduce((a, b) => (revisionOf(b) > revisionOf(a) ? b : a)))
    .sort((a, b) => releaseOf(a).localeCompare(releaseOf(b)))
  const unsummarised = latest.filter((record) => markOf(record) && !summaryIn(record))
  const whole = await readWhole(session, namespace, unsummarised)
  const releases = latest.map((record): ReleaseRow => {
    const summary = summaryIn(record) ?? whole.get(record.uid ?? '')
    const held = currentHolds(session, { holds: holds.get(releaseOf(record)) ?? [] })
    return {
      release: record.labels?.name ?? '',
      namespace: record.namespace ?? '',
      revision: revisionOf(record),
      status: summary ? statusOf(summary) : statusIn(record),
      commit: summary?.data?.run.commit ?? '',
      deployedAt: summary?.lastDeployed ?? record.creationTimestamp ?? '',
      managedBy: summary?.data ? 'kube-release' : 'Helm',
      hold: held.map(describeHold).join(' ') || undefined
    }
  })
  return resultOf('listed', { releases })
}
