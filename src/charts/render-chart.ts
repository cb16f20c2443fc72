import type { Settings } from '../inputs/inputs.ts'
import { readManifests, type SourceText } from '../manifest/documents.ts'
import type { Variables } from '../manifest/references.ts'
import type { Reading } from '../manifest/yaml.ts'
import type { Fields } from '../model/object.ts'
import type { Manifest } from '../model/resource.ts'
import type { Revision } from '../model/revision.ts'
import type { SourceAccess } from '../sources/download.ts'
import { assumeApis } from './helm/coming-apis.ts'
import { fetchChart } from './helm/fetch.ts'
import { Helm } from './helm/helm.ts'
import { render, type ChartTarget, type Rendered } from './helm/render.ts'
import { apisOf, hookEventsOf, randomFields, withCrdPolicy, withoutUnknownHooks } from './rules/objects.ts'
import { joinedSettings, mergeValues, type ChartValues, type GivenValues } from './rules/values.ts'
import { refuseLeaks, StandIns } from './secret-leaks.ts'

export interface Chart {
  /** Hooks are among them, test hooks too. */
  manifests: Manifest[]
  about: Revision['chart']
  notes: string
  /** The values that were given, merged as Helm stores them in its record. They may hold secrets. */
  config: Fields
}

export interface ChartContext extends SourceAccess {
  settings: Settings
  values: GivenValues
  variables: Variables
  target: ChartTarget
  reading: Reading
}

export async function renderChart(name: string, context: ChartContext): Promise<Chart> {
  const { settings, variables, target, reading } = context
  const valuesWith = (secrets: Map<string, string>): ChartValues =>
    mergeValues(context.values, { ...variables, secrets })
  const secrets = variables.allowsMissingSecrets ? new StandIns(variables.secrets) : variables.secrets
  const values = valuesWith(secrets)
  reading.warnings.push(...joinedSettings(context.values))

  using helm = new Helm(context.env, context.signal)
  const folder = await fetchChart(helm, name, settings)
  const objectsIn = (sources: SourceText[]): Manifest[] => {
    // A copy, because a chart that is rendered twice must not count twice.
    const counted = { ...reading }
    return sources.flatMap((source) => readManifests(source, counted) ?? [])
  }
  const objectsOf = ({ templates }: Rendered): Manifest[] => withoutUnknownHooks(objectsIn(templates), reading.warnings)
  const renderAgain = async (given: ChartValues): Promise<Manifest[]> =>
    objectsOf(await render(helm, folder, given, target))
  let rendered = await render(helm, folder, values, target)
  const crds = settings.crds === 'skip' ? [] : withCrdPolicy(objectsIn(rendered.crds), settings.crds)
  const coming = apisOf(crds).filter((api) => !rendered.apiVersions.includes(api))
  if (coming.length > 0 && assumeApis(folder, [...rendered.apiVersions, ...coming]))
    rendered = await render(helm, folder, values, target)
  for (const { text } of [...rendered.crds, ...rendered.templates]) context.budget.spend(text.length, name)
  const manifests = objectsOf(rendered)

  await refuseLeaks(manifests, secrets, (standIns) => renderAgain(valuesWith(standIns)))
  if (settings.dryRun) {
    const isRun = (manifest: Manifest): boolean =>
      hookEventsOf(manifest)?.some((event) => settings.hooks && (settings.test || !event.startsWith('test'))) ?? true
    reading.warnings.push(...randomFields(manifests.filter(isRun), (await renderAgain(values)).filter(isRun)))
  }
  const known = secrets instanceof StandIns ? manifests.map((one) => secrets.withUnknownValues(one)) : manifests
  return { manifests: [...crds, ...known], about: rendered.about, notes: rendered.notes, config: values.config }
}
