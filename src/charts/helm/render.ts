import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { SourceText } from '../../manifest/documents.ts'
import { writeYaml } from '../../manifest/yaml.ts'
import type { ReleaseId } from '../../model/identity.ts'
import type { Revision } from '../../model/revision.ts'
import type { ChartValues } from '../rules/values.ts'
import { helmFailure, reasonOf, type Helm } from './helm.ts'

// `helm template` checks its result against the cluster, and refuses objects whose CRD is still to come or that Helm
// does not own. Only two things stop it before that: --output-dir, which puts Secrets on the disk, and a template that
// is not YAML, after which --debug prints every rendered file. So our copy of the chart gets such a template, which
// also says what Helm leaves out of that output.

export interface ChartTarget {
  release: ReleaseId
  revision: number
  isUpgrade: boolean
  kubeconfig: string
}

export interface Rendered {
  about: Revision['chart']
  notes: string
  /** The cluster's APIs, as the chart saw them. */
  apiVersions: string[]
  crds: SourceText[]
  templates: SourceText[]
}

/** What our template prints. */
interface About {
  name: string
  version: string
  appVersion: string
  notes: string
  apiVersions: string[]
  crds: Record<string, string>
}

const aboutFile = 'templates/kube-release-about.yaml'

function aboutTemplate(hasNotes: boolean): string {
  const notes = hasNotes ? 'include (print .Template.BasePath "/NOTES.txt") . | replace "<no value>" ""' : '""'
  return `{{- define "kube-release.crds" }}
  {{- range $file, $_ := .chart.Files.Glob "crds/**" }}
    {{- $_ := set $.found (print $.path "/" $file) ($.chart.Files.Get $file) }}
  {{- end }}
  {{- range $name, $chart := .chart.Subcharts }}
    {{- include "kube-release.crds" (dict "chart" $chart "path" (print $.path "/charts/" $name) "found" $.found) }}
  {{- end }}
{{- end }}
{{- $about := dict "name" .Chart.Name "version" .Chart.Version "appVersion" .Chart.AppVersion "crds" (dict) }}
{{- $_ := set $about "apiVersions" .Capabilities.APIVersions }}
{{- include "kube-release.crds" (dict "chart" . "path" .Chart.Name "found" $about.crds) -}}
@{{ set $about "notes" (${notes}) | toJson }}
`
}

function addTemplates(chart: string, revision: number): void {
  // It has been applied already, and must not hide what is added here.
  rmSync(join(chart, '.helmignore'), { force: true })
  // `helm template` always says revision 1. Helm runs the deepest template first, and all charts share .Release.
  const deepest = join(chart, 'templates', 'z/'.repeat(24))
  mkdirSync(deepest, { recursive: true })
  writeFileSync(join(deepest, 'revision.yaml'), `{{ $_ := set .Release "Revision" ${revision} }}`)
  writeFileSync(join(chart, aboutFile), aboutTemplate(existsSync(join(chart, 'templates', 'NOTES.txt'))))
}

/** Helm splits and trims before it parses, so charts get away with `---apiVersion: v1`. */
function splitAsHelm(text: string): string {
  return text
    .trimStart()
    .split(/^---/m)
    .map((document) => `${document.trim()}\n`)
    .join('---\n')
}

function templatesIn(output: string, chart: string): SourceText[] {
  return output
    .split(new RegExp(`^---\n# Source: (?=${RegExp.escape(chart)}/)`, 'm'))
    .slice(1)
    .map((part): SourceText => {
      const [file = ''] = part.split('\n', 1)
      return { file, text: splitAsHelm(part.slice(file.length)), kind: 'chart' }
    })
    .filter(({ file }) => file !== `${chart}/${aboutFile}`)
    .sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file))
}

/** A chart's own come before its subcharts', because the first of two equal names counts. */
function crdsIn({ crds }: About): SourceText[] {
  const depthOf = (file: string): number => file.split('/charts/').length
  return Object.entries(crds)
    .filter(([file]) => /\.(ya?ml|json)$/i.test(file))
    .map(([file, text]): SourceText => ({ file, text, kind: 'chart' }))
    .sort((a, b) => depthOf(a.file) - depthOf(b.file))
}

/** Renders a private copy of a chart. Neither the values nor the result touch the disk. */
export async function render(helm: Helm, chart: string, values: ChartValues, target: ChartTarget): Promise<Rendered> {
  addTemplates(chart, target.revision)
  const args = [
    'template',
    target.release.name,
    chart,
    `--namespace=${target.release.namespace}`,
    `--kubeconfig=${helm.folder.save('kubeconfig', target.kubeconfig)}`,
    '--dry-run=server',
    // Without it Helm 3 shows the chart a built-in list of APIs, and not the cluster's.
    ...((await helm.isHelm3()) ? ['--validate'] : []),
    '--debug',
    // The hooks are among the printed files, and would be printed once more after them.
    '--no-hooks',
    ...(target.isUpgrade ? ['--is-upgrade'] : []),
    '--values=-',
    ...values.integers.map((setting) => `--set=${setting}`)
  ]
  const finished = await helm.run(args, { input: writeYaml(values.config) })
  const json = new RegExp(`^# Source: [^/\n]+/${RegExp.escape(aboutFile)}\n@([^\n]+)`, 'm').exec(finished.stdout)?.[1]
  // Helm prints its error last, so the error also shows that the output is whole.
  if (!json || !finished.stderr.includes('YAML parse error')) throw helmFailure('render the chart', reasonOf(finished))
  const about = JSON.parse(json) as About
  return {
    about: { name: about.name, version: about.version, appVersion: about.appVersion || undefined },
    notes: about.notes.trim(),
    apiVersions: about.apiVersions,
    crds: crdsIn(about),
    templates: templatesIn(finished.stdout, about.name)
  }
}
