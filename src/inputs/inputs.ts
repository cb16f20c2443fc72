import * as as from './values.ts'
import { parseImageRule } from '../model/image.ts'
import { parseCopy } from './copy.ts'
import { parseSteps } from './steps.ts'
import { parseWorkloads } from './workloads.ts'

export interface Input<T> {
  description: string
  parse: as.Parser<T>
  default?: string
  /** How the command line takes it. Unset: a flag with one value. */
  cli?: 'switch' | 'repeated' | 'absent'
  /** Its spaces and line breaks count, so it is not trimmed. */
  isVerbatim?: boolean
}

const toggle = (byDefault: boolean, description: string): Input<boolean> => ({
  description,
  parse: as.flag,
  default: String(byDefault),
  cli: 'switch'
})

const inlineYaml = (what: string): Input<string> => ({
  description: `${what} A text that is just \`\${secrets.NAME}\` is a whole secret document.`,
  parse: as.document,
  isVerbatim: true
})

/** The one list of inputs. action.yml, docs/reference.md, the command line's flags and Settings all come from it. */
export const inputs = {
  command: {
    description:
      'What to do: `deploy` (install or upgrade), `promote`, `abort`, `rollback`, `hold`, `resume`, `uninstall`, `status`, `list`, `drift`, `restart`, `run` or `sweep`.',
    parse: as.oneOf(
      'deploy',
      'promote',
      'abort',
      'rollback',
      'hold',
      'resume',
      'uninstall',
      'status',
      'list',
      'drift',
      'restart',
      'run',
      'sweep'
    ),
    default: 'deploy',
    cli: 'absent'
  },
  dryRun: toggle(false, 'Check everything and show the plan with its diff. Writes nothing and waits for nothing.'),
  release: {
    description:
      'The name of the release, up to 53 characters. Required, except for `list` and `sweep`, which it narrows.',
    parse: as.optional(as.releaseName)
  },
  namespace: {
    description: "Holds the history, and objects that name no namespace. By default the context's, else `default`.",
    parse: as.optional(as.namespaceName)
  },
  createNamespace: toggle(false, 'Create the namespace if it is missing.'),
  kubeconfig: {
    description:
      "The text of a kubeconfig, plain or base64 (on the command line, its path). By default `KUBECONFIG`, then `~/.kube/config`, then the pod's service account.",
    parse: as.optional(as.text)
  },
  context: { description: 'The kubeconfig context. By default the current one.', parse: as.optional(as.text) },
  githubToken: {
    description: 'The token for comments, Deployments, `changes` and pull request states.',
    parse: as.optional(as.text),
    cli: 'absent'
  },
  manifests: {
    description:
      'A list of files, folders, globs, `!` exclusions, kustomize folders and URLs (with an optional `#sha256=…`).',
    parse: as.list,
    cli: 'repeated'
  },
  manifestsYaml: inlineYaml('Manifests as YAML text, read after those of `manifests`.'),
  workloads: {
    description:
      'A list of `Kind/name` that exist already, for a release with no manifests. Only their `images` are set, and nothing is ever deleted.',
    parse: parseWorkloads,
    cli: 'repeated'
  },
  chart: {
    description:
      'A Helm chart: a path, an `oci://` address, or a name in `chart-repo`. May be combined with `manifests`.',
    parse: as.optional(as.text)
  },
  chartRepo: { description: "The address of the chart's repository.", parse: as.optional(as.text) },
  chartVersion: { description: "The chart's version. By default the latest.", parse: as.optional(as.text) },
  chartUsername: { description: "The user name for the chart's repository or registry.", parse: as.optional(as.text) },
  chartPassword: {
    description: 'Its password (on the command line, the name of the environment variable that holds it).',
    parse: as.optional(as.text)
  },
  chartCa: {
    description: "The certificate authority of the chart's repository or registry: PEM text, or a file's path.",
    parse: as.optional(as.text)
  },
  values: {
    description: 'A list of values files and URLs for the chart. A path that ends in `?` may be missing.',
    parse: as.list,
    cli: 'repeated'
  },
  valuesYaml: inlineYaml("The chart's values as YAML text. They win over `values`, and lose to `set`."),
  set: { description: 'A list of `key=value` for the chart.', parse: as.pairs, cli: 'repeated' },
  setString: { description: 'Like `set`, but every value is a string.', parse: as.pairs, cli: 'repeated' },
  crds: {
    description: "For a chart's `crds/`: `create` the missing ones, `update` the others too, or `skip` them.",
    parse: as.oneOf('create', 'update', 'skip'),
    default: 'create'
  },
  hooks: toggle(true, 'Run Helm hooks. With `false` none runs, whatever the command.'),
  test: toggle(false, "Run the chart's test hooks as checks."),
  patches: {
    description:
      "A list of files in kustomize's `patches` forms, applied to objects of any source. One that matches nothing is an error.",
    parse: as.list,
    cli: 'repeated'
  },
  patchesYaml: inlineYaml('Patches as YAML text, applied after those of `patches`.'),
  vars: {
    description: 'A list of `NAME=value`, or a bare `NAME` for the value in the environment. Used as `${vars.NAME}`.',
    parse: as.namedValues,
    cli: 'repeated'
  },
  secrets: {
    description: 'Like `vars` (on the command line, bare names only). Used as `${secrets.NAME}`, in Secrets alone.',
    parse: as.namedValues,
    cli: 'repeated'
  },
  replaceText: {
    description:
      'A list of `TEXT=value`. Each `TEXT` in a string of your own manifests, values and patches, such as `__HOST__`, becomes the value. One that matches nothing is an error.',
    parse: as.replacements,
    cli: 'repeated'
  },
  images: {
    description:
      'A list of `repository:tag`, `repository@digest` or `old-repository=new-reference`. One that matches nothing is an error.',
    parse: as.listOf(parseImageRule),
    cli: 'repeated'
  },
  pinImages: {
    description:
      'With `auto`, where `images` gives a workload the tag that it has already, the registry is asked, and a tag that has moved is deployed as `tag@digest`. `true` pins every item of `images`, and `false` asks no registry.',
    parse: as.oneOf('auto', 'true', 'false'),
    default: 'auto'
  },
  imagePullSecrets: {
    description: 'A list of Secret names to add to every pod template.',
    parse: as.list,
    cli: 'repeated'
  },
  copy: {
    description:
      "A list of `Secret/namespace/name` and `ConfigMap/namespace/name`, copied into the release's namespace as its own objects before any pod starts. Their values stay hidden.",
    parse: parseCopy,
    cli: 'repeated'
  },
  labels: {
    description: "A list of `key=value` for every object's own metadata. Selectors and pod templates are left alone.",
    parse: as.labels,
    cli: 'repeated'
  },
  notes: { description: 'Text to show after success. It may hold references.', parse: as.text },
  description: {
    description: 'One line to keep in the history. For `hold`: why, which is required.',
    parse: as.optional(as.text)
  },
  commit: {
    description:
      "The commit that is deployed. By default the pull request's head or the triggering run's, else the workflow's.",
    parse: as.optional(as.matching(/^[\da-f]{7,64}$/i, 'Give the hash of a commit, not a branch or a tag.'))
  },
  restartOnConfigChange: toggle(
    true,
    'Restart a workload when a ConfigMap or Secret that it uses changes. Its own annotation wins.'
  ),
  checks: {
    description:
      'A list of `Service/name:port/path` and URLs. Once everything is ready, each must answer 2xx, or the deploy fails.',
    parse: as.list,
    cli: 'repeated'
  },
  strategy: {
    description: 'How a changed Deployment is rolled out: `rolling`, `canary` or `blue-green`.',
    parse: as.oneOf('rolling', 'canary', 'blue-green'),
    default: 'rolling'
  },
  steps: {
    description:
      'A list of `PERCENT% [DURATION]` and `pause`; after the last, the new version is promoted. By default `10% 1m` and `50% 1m` for a canary, and `100% 1m` for blue-green.',
    parse: parseSteps,
    cli: 'repeated'
  },
  overlap: {
    description:
      'How long pods that were kept from a Service serve beside the stable ones, before those lose their traffic. By default `30s` where pods have a readiness gate, as load balancers give them, else `0s`.',
    parse: as.optional(as.duration)
  },
  wait: toggle(
    true,
    'Wait until every object is ready. With `false`, only explicit dependencies are waited for, and pruning is left to the next run that waits.'
  ),
  timeout: {
    description:
      'The limit for the whole command, such as `90s`, `5m` or `1h30m`. Waiting for the lock, and undoing a failure, each get the same time again.',
    parse: as.timeLimit,
    default: '10m'
  },
  failFast: toggle(true, 'Stop as soon as a rollout cannot succeed.'),
  stableFor: {
    description:
      'How long new pods must stay ready without a restart. By default `5s` where a container has no readiness probe, else `0s`.',
    parse: as.optional(as.duration)
  },
  cleanupOnFail: toggle(false, 'After a failure, delete what this run created, and nothing else.'),
  rollbackOnFailure: toggle(
    false,
    'After a failure, restore the last good revision and wait for it. With none, act as `cleanup-on-fail`.'
  ),
  adopt: toggle(
    false,
    "Take over unowned objects, and a release that only Helm has written. Never another release's objects."
  ),
  prune: toggle(true, 'Delete what left the manifests, after the rest is ready.'),
  allowDataLoss: {
    description:
      '`true`, or a list of `Kind/name`: lets protected objects, such as claims and Namespaces, be deleted. Workloads that are named may move to another namespace.',
    parse: as.allOrNames,
    default: 'false',
    cli: 'repeated'
  },
  historyMax: {
    description: 'How many revisions to keep; `0` keeps all. The last good one is always kept.',
    parse: as.wholeNumber(0),
    default: '10'
  },
  revision: {
    description:
      'The revision for `rollback` or `status`. `rollback` defaults to the latest one that was seen to work, is not the current one and was not itself rolled back from. `promote` and `abort` are refused unless it is the rollout that they find.',
    parse: as.optional(as.wholeNumber(0))
  },
  restoreSecrets: toggle(
    false,
    "Make `rollback` bring back the revision's old values from `secrets`, in place of today's."
  ),
  holdFor: {
    description: 'Ends a `hold` by itself after this long, such as `3d`. By default it lasts until `resume`.',
    parse: as.optional(as.period)
  },
  ignoreHold: toggle(
    false,
    'Deploy or promote although the release is held, as for a hotfix. The history says so, and the hold stays.'
  ),
  allNamespaces: toggle(false, 'Make `list` show the releases of the whole cluster.'),
  only: {
    description: 'A list of `Kind/name`: the workloads for `restart`. By default all.',
    parse: as.listOf(as.objectName),
    cli: 'repeated'
  },
  from: {
    description: 'The workload, CronJob or Job whose pod template `run` uses, such as `Deployment/web`.',
    parse: as.optional(as.objectName)
  },
  args: {
    description:
      'The command for `run`, one argument per line (on the command line, also all that follows `--`). Each line is passed as it stands, through no shell.',
    parse: as.lines,
    cli: 'repeated',
    isVerbatim: true
  },
  expectPlan: {
    description:
      'The `plan-digest` of a dry run. The command is refused if it would now do anything else. Empty is an error, so that a missing digest cannot skip the check.',
    parse: as.text,
    default: 'none'
  },
  preview: {
    ...toggle(
      false,
      'Deploy the pull request as release `RELEASE-pr-N`, in a namespace of that name unless `namespace` is set. Removes it when the pull request is closed.'
    ),
    cli: 'absent'
  },
  previewAdapt: {
    ...toggle(
      false,
      "Fit an environment's own manifests to a preview: move them to its namespace, make them small, and take out what would reach the environment. `patches` come afterwards."
    ),
    cli: 'absent'
  },
  previewDomain: {
    description:
      'Gives a preview its own hosts: `shop.example.com` becomes `shop-pr-7.DOMAIN`, in routes, certificates, variables and ConfigMaps.',
    parse: as.optional(as.domainName),
    cli: 'absent'
  },
  previewLabel: {
    description:
      'Deploy a preview only while the pull request has this label. Without it the preview is removed, or the run is `skipped`. `sweep` removes such previews too.',
    parse: as.optional(as.text),
    cli: 'absent'
  },
  allowForkPreview: {
    ...toggle(false, "Let `preview` deploy a fork's pull request in a run that holds this repository's secrets."),
    cli: 'absent'
  },
  pullRequest: {
    description: "The pull request's number. By default the event's, or the commit's.",
    parse: as.optional(as.wholeNumber(1)),
    cli: 'absent'
  },
  previewTtl: {
    description: 'Makes `sweep` also remove previews that were not deployed for this long, such as `7d`.',
    parse: as.optional(as.duration),
    cli: 'absent'
  },
  previewSleep: {
    description:
      'Makes `sweep` scale to zero the previews that were not deployed for this long, such as `1d`. Their data stays, and the next deploy wakes them.',
    parse: as.optional(as.duration),
    cli: 'absent'
  },
  comment: {
    description:
      'Keep one comment per release on the pull request: `true`, `false`, or `with-logs` to add pod log lines.',
    parse: as.oneOf('true', 'false', 'with-logs'),
    default: 'true',
    cli: 'absent'
  },
  environment: {
    description: 'Record a GitHub Deployment in this environment, and name it in the report. A preview adds `-pr-N`.',
    parse: as.optional(as.text),
    cli: 'absent'
  },
  url: {
    description:
      'The address to show. It may hold references. By default from the Ingress, HTTPRoute or load balancer.',
    parse: as.optional(as.text)
  }
} satisfies Record<string, Input<unknown>>

export type Settings = { [Key in keyof typeof inputs]: ReturnType<(typeof inputs)[Key]['parse']> }

export interface NamedInput extends Input<unknown> {
  key: keyof Settings
  /** As users write it: `dry-run`. */
  name: string
}

export const namedInputs: NamedInput[] = Object.entries(inputs).map(([key, input]) => ({
  ...input,
  key: key as keyof Settings,
  name: key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
}))
