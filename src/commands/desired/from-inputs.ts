import { toKubeconfig } from '../../kube/kubeconfig.ts'
import { referencesIn } from '../../manifest/deferred.ts'
import { checkObjectCount } from '../../manifest/documents.ts'
import { plainText, substitute } from '../../manifest/references.ts'
import { formatPath, parsePath, valueAt, type FieldPath } from '../../model/field-path.ts'
import { isFields } from '../../model/object.ts'
import { collect, messageOf, UserError, type Problem } from '../../model/problem.ts'
import type { Resource } from '../../model/resource.ts'
import type { History } from '../../model/revision.ts'
import { listSome, splitLines } from '../../model/wording.ts'
import { knownInventory, lastGood } from '../../plan/history.ts'
import { toStoredHooks } from '../../plan/hooks.ts'
import { checkOverlap } from '../../plan/inventory.ts'
import { Names } from '../../plan/names.ts'
import type { DesiredRelease } from '../../plan/plan.ts'
import type { LiveState } from '../../preflight/live-state.ts'
import { strayObjects } from '../../preview/rules.ts'
import { warn, type Session } from '../../session/session.ts'
import type { Chart } from '../../sources/chart.ts'
import { finishManifests, type Read } from './reading.ts'
import { splitByAction, typedResources } from './typed.ts'

function leafPaths(value: unknown, path: FieldPath = []): FieldPath[] {
  return isFields(value) ? Object.entries(value).flatMap(([key, item]) => leafPaths(item, [...path, key])) : [path]
}

/** Helm's `--reuse-values` habit hides settings that exist nowhere but in its record. */
function warnOfDroppedValues(session: Session, history: History, { values }: Chart): void {
  const revision = lastGood(history)
  const setPaths = values.set.map(({ key }) => formatPath(parsePath(key) ?? []))
  const isGiven = (path: FieldPath): boolean =>
    values.files.some((file) => valueAt(file, ...path) !== undefined) ||
    setPaths.some((set) => `${set}.`.replace('[', '.').startsWith(`${formatPath(path)}.`))
  const dropped = leafPaths(revision?.data ? {} : (revision?.values ?? {})).filter((path) => !isGiven(path))
  if (dropped.length === 0) return
  const { name, namespace } = session.release
  warn(
    session,
    `Helm deployed this release with values that are not given now, and fall back to the chart's defaults: ${listSome(dropped.map(formatPath), 10)}. See them with: helm -n ${namespace} get values ${name}`
  )
}

async function chartOf(session: Session, state: LiveState, history: History, read: Read): Promise<Chart | undefined> {
  const { settings, release, cluster, env } = session
  if (!settings.chart) return undefined
  const [{ renderChart }, capabilities] = await Promise.all([
    import('../../sources/chart.ts'),
    state.discovery.capabilities()
  ])
  const target = {
    release,
    isUpgrade: lastGood(history) !== undefined,
    kubeconfig: toKubeconfig(cluster.connection.access),
    ...capabilities
  }
  const chart = await renderChart(settings.chart, { ...read, settings, target, env, signal: cluster.signal })
  warnOfDroppedValues(session, history, chart)
  return chart
}

function closingText(
  input: 'notes' | 'url',
  session: Session,
  read: Read,
  resources: Resource[],
  problems: Problem[]
): string {
  const found: Problem[] = []
  const text =
    collect(found, () =>
      substitute(session.settings[input] ?? '', undefined, read.variables, { ...plainText, ref: () => undefined })
    ) ?? ''
  for (const { reference } of problems.length === 0 ? referencesIn(text) : []) {
    try {
      new Names(resources).find(reference.target, session.release.namespace)
    } catch (error) {
      found.push({ message: messageOf(error) })
    }
  }
  problems.push(...found.map(({ message }) => ({ message: `Input ${input}: ${message}` })))
  return text
}

/** What `deploy` wants: the manifests and the chart. */
export async function desiredFromInputs(
  session: Session,
  state: LiveState,
  history: History,
  read: Read
): Promise<DesiredRelease> {
  const { settings, release, preview } = session
  const problems = [...read.problems]
  const chart = await chartOf(session, state, history, read)
  const manifests = finishManifests(session, [...(chart?.manifests ?? []), ...read.manifests], read, problems)
  checkObjectCount(manifests)
  for (const problem of read.reading.warnings) session.tell({ type: 'warning', problem })

  const all = await typedResources(session, state.discovery, manifests, settings.labels, problems)
  if (problems.length === 0 && all.length === 0) {
    throw new UserError('The manifests hold no object. Check the paths; to remove a release, use command: uninstall.')
  }
  if (problems.length === 0 && settings.allowDataLoss !== true)
    checkOverlap(all, history, knownInventory(history, release))
  // Refused at once, so that not even a dry run reaches outside the preview.
  if (preview && strayObjects(all, release).length > 0)
    throw new UserError([...problems, ...strayObjects(all, release)])

  const action = lastGood(history) ? 'upgrade' : 'install'
  const { resources, dormant } = splitByAction(all, action)
  const description =
    splitLines(settings.description ?? '')[0] || (action === 'install' ? 'Install complete' : 'Upgrade complete')
  return {
    action,
    resources,
    dormant,
    leftAlone: new Set(dormant.map(({ key }) => key)),
    hooks: toStoredHooks(all, release, problems),
    chart: chart?.about,
    description,
    notes: [closingText('notes', session, read, resources, problems), chart?.notes].filter(Boolean).join('\n\n'),
    url: closingText('url', session, read, resources, problems) || undefined,
    problems
  }
}
