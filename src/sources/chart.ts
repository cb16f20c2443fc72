import { randomBytes } from 'node:crypto'
import { readManifests } from '../manifest/documents.ts'
import { plainText, substitute, type Placement, type Variables } from '../manifest/references.ts'
import { readYaml, type Reading } from '../manifest/yaml.ts'
import { textAt } from '../model/field-path.ts'
import { toBase64, toJson } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { annotationOf, isFields, withMetadata } from '../model/object.ts'
import { collect, problemAt, refuseIfAny, type Problem } from '../model/problem.ts'
import type { Manifest } from '../model/resource.ts'
import type { Revision } from '../model/revision.ts'
import { Annotation, prefix } from '../model/ownership.ts'
import type { Environment } from '../model/text-file.ts'
import type { Settings } from '../inputs/inputs.ts'
import type { Budget } from './budget.ts'
import { readTextFile } from './files.ts'
import { aboutChart, Helm, type ChartTarget, type ChartValues } from './helm.ts'

export interface Chart {
  manifests: Manifest[]
  about: Revision['chart']
  notes: string
  /** The values files and `set` keys, to compare with what Helm has stored. */
  values: ChartValues
}

export interface ChartContext {
  settings: Settings
  variables: Variables
  target: ChartTarget
  reading: Reading
  budget: Budget
  env: Environment
  signal: AbortSignal
}

/** Where a secret ends up is known only after rendering, and is checked then. */
const inValues: Placement = { ...plainText, secret: () => undefined }

/** Secrets in which every missing one has a recognisable stand-in. */
class StandIns extends Map<string, string> {
  readonly standIn = `kr${randomBytes(12).toString('hex')}`

  override get(name: string): string {
    return super.get(name) || this.standIn
  }
}

function readValues({ settings, reading, budget }: ChartContext, variables: Variables): ChartValues {
  const problems: Problem[] = []
  const documents = settings.values.flatMap(
    (file) => collect(problems, () => readYaml(readTextFile(file, budget), file, reading)) ?? []
  )
  const files = documents.map(({ value, origin }) => {
    if (!isFields(value)) problems.push(problemAt(origin, 'A values file must be a mapping. Check its indentation.'))
    return collect(problems, () => substitute(value, origin, variables, inValues))
  })
  const secrets = [...variables.secrets.values()].filter(Boolean)
  const set = settings.set.map(([key, text]) => {
    const value = String(collect(problems, () => substitute(text, undefined, variables, inValues)))
    return { key, value, isSecret: /\$\{(secrets|dockerconfig)/.test(text) || secrets.includes(value) }
  })
  refuseIfAny(problems)
  return { files, set }
}

/** The objects in which one of these values stands outside a Secret's data. */
function exposing(manifests: Manifest[], secrets: string[]): Manifest[] {
  const forms = secrets.filter(Boolean).flatMap((value) => [toJson(value).slice(1, -1), toBase64(value)])
  return manifests.filter(({ object }) => {
    const json = toJson(isKind(object, Kind.secret) ? object.metadata : object)
    return object.metadata.name !== aboutChart && forms.some((form) => json.includes(form))
  })
}

/** As in Helm, what stands in `crds/` is installed once and never changed: other releases may share it. */
function withCrdMode(manifest: Manifest): Manifest {
  const isInCrds = /^[^/]+(\/charts\/[^/]+)*\/crds\//.test(manifest.origin.file)
  const isTemplate = /^[^/]+(\/charts\/[^/]+)*\/templates\//.test(manifest.origin.file)
  const isPlain = [Annotation.hook, `${prefix}mode`].every((name) => annotationOf(manifest.object, name) === undefined)
  if (!isPlain || !(isInCrds || (!isTemplate && isKind(manifest.object, Kind.crd)))) return manifest
  return { ...manifest, object: withMetadata(manifest.object, { annotations: { [`${prefix}mode`]: 'create-only' } }) }
}

export async function renderChart(name: string, context: ChartContext): Promise<Chart> {
  const { settings, variables, target, reading, budget } = context
  const secrets = variables.allowsMissingSecrets ? new StandIns(variables.secrets) : variables.secrets
  const values = readValues(context, { ...variables, secrets })

  using helm = new Helm(context.env, context.signal)
  const folder = await helm.fetch({ chart: name, repo: settings.chartRepo, version: settings.chartVersion })
  const render = async (given: ChartValues): Promise<Manifest[]> => {
    const text = await helm.render(folder, given, target)
    budget.spend(text.length, name)
    // A copy, because a chart that is rendered twice must not count twice.
    return readManifests({ file: name, text, kind: 'chart' }, { ...reading }) ?? []
  }
  const rendered = await render(values)

  // A password such as "postgres" also stands in image names. A render with stand-ins tells a leak from such a match.
  const suspects = exposing(rendered, [...secrets.values(), ...(secrets instanceof StandIns ? [secrets.standIn] : [])])
  if (suspects.length > 0) {
    const standIns = new StandIns()
    const leaks = await render(readValues(context, { ...variables, secrets: standIns })).then(
      (again) => exposing(again, [standIns.standIn]),
      () => suspects
    )
    const advice = "A secret's value may only go into a Secret. Use the chart's option for an existing Secret."
    refuseIfAny(
      leaks.map(({ object, origin }) =>
        problemAt(origin, `The chart puts a secret into ${object.kind}/${object.metadata.name}. ${advice}`)
      )
    )
  }

  const about = rendered.find(({ object }) => object.metadata.name === aboutChart)
  const field = (key: string): string => textAt(about?.object, 'data', key) ?? ''
  return {
    manifests: rendered.filter((manifest) => manifest !== about).map(withCrdMode),
    about: { name: field('name'), version: field('version'), appVersion: field('appVersion') || undefined },
    notes: field('notes').trim(),
    values
  }
}
