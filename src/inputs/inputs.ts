import * as as from './values.ts'
import { parseImageRule } from '../model/image.ts'
import { commands, type Command } from '../model/run-report.ts'
import { parseCopy } from './copy.ts'
import { inlineYaml, onlyFor, takenBy, toggle, type Input } from './input.ts'
import { parseSteps } from './steps.ts'
import { parseWorkloads } from './workloads.ts'

const deploy: Command[] = ['deploy']
/** `promote` is not among them, because it goes on with the options of the deploy that paused. */
const rollingOut: Command[] = ['deploy', 'abort', 'rollback']
const changing: Command[] = ['deploy', 'promote', 'abort', 'rollback', 'uninstall']

const common = {
  release: takenBy(commands, {
    description: "The release's name, up to 53 characters. Required, except for `list` and `sweep`, which it narrows.",
    parse: as.optional(as.releaseName)
  }),
  namespace: takenBy(commands, {
    description: "Holds the history, and objects that name no namespace. By default the context's, else `default`.",
    parse: as.optional(as.namespaceName)
  }),
  kubeconfig: takenBy(commands, {
    description:
      "A kubeconfig's text, plain or base64 (on the command line, its path). By default `KUBECONFIG`, then `~/.kube/config`, then the pod's service account.",
    parse: as.optional(as.text)
  }),
  manifests: takenBy(deploy, {
    description: 'A list of files, folders, globs, `!` exclusions, kustomize folders and URLs.',
    parse: as.list,
    cli: 'repeated'
  }),
  images: takenBy(deploy, {
    description: 'A list of `repository:tag`, `repository@digest` or `old-repository=new-reference`.',
    parse: as.listOf(parseImageRule),
    cli: 'repeated'
  }),
  checks: takenBy(deploy, {
    description: 'A list of `Service/name:port/path` and URLs. Each must answer 2xx.',
    parse: as.list,
    cli: 'repeated'
  })
}

const running = {
  command: takenBy(commands, {
    description: `What to do: ${commands.map((name) => `\`${name}\``).join(', ')}.`,
    parse: as.oneOf(...commands),
    default: 'deploy',
    cli: 'absent'
  }),
  dryRun: takenBy(commands, toggle(false, 'Check everything and show the plan. Writes nothing.')),
  context: takenBy(commands, {
    description: 'The kubeconfig context. By default the current one.',
    parse: as.optional(as.text)
  }),
  timeout: takenBy(commands, {
    description:
      'The limit for the whole command. Waiting for the lock, and undoing a failure, each get the same time again.',
    parse: as.timeLimit,
    default: '10m'
  }),
  description: takenBy(['deploy', 'rollback', 'hold'], {
    description: 'One line for the history. `hold` requires it.',
    parse: as.optional(as.text)
  })
}

const sources = {
  secrets: takenBy(commands, {
    description:
      'Like `vars` (on the command line, bare names only), and hidden. Used as `${secrets.NAME}`, in Secrets and the `headers` of a Check.',
    parse: as.namedValues,
    cli: 'repeated'
  }),
  vars: takenBy(deploy, {
    description: 'A list of `NAME=value`, or a bare `NAME` from the environment. Used as `${vars.NAME}`.',
    parse: as.namedValues,
    cli: 'repeated'
  }),
  replaceText: takenBy(deploy, {
    description: 'A list of `TEXT=value`, for placeholders such as `__HOST__`.',
    parse: as.replacements,
    cli: 'repeated'
  }),
  manifestsYaml: takenBy(deploy, inlineYaml('Manifests as text, read after `manifests`.')),
  patches: takenBy(deploy, {
    description: "A list of files and URLs with patches in kustomize's forms. A path that ends in `?` may be missing.",
    parse: as.list,
    cli: 'repeated'
  }),
  patchesYaml: takenBy(deploy, inlineYaml('Patches as text, applied after `patches`.')),
  copy: takenBy(deploy, {
    description: 'A list of `Secret/namespace/name` and `ConfigMap/namespace/name` to copy into the release.',
    parse: parseCopy,
    cli: 'repeated'
  }),
  labels: takenBy(deploy, {
    description: "A list of `key=value` for every object's own metadata, but not its selectors or pod template.",
    parse: as.labels,
    cli: 'repeated'
  }),
  createNamespace: takenBy(deploy, toggle(false, 'Create the namespace if it is missing.')),
  restartOnConfigChange: takenBy(
    rollingOut,
    toggle(true, 'Restart a workload when a ConfigMap or Secret that it uses changes.')
  )
}

const imageInputs = {
  pinImages: takenBy(['deploy', 'rollback'], {
    description:
      'Deploy a tag of `images` as `tag@digest`: `auto` where a workload has it already and it has moved, `true` always, or `false`.',
    parse: as.oneOf('auto', 'true', 'false'),
    default: 'auto'
  }),
  imagePullSecrets: takenBy(deploy, {
    description: 'A list of Secret names to add to every pod template.',
    parse: as.list,
    cli: 'repeated'
  }),
  workloads: takenBy(deploy, {
    description: 'A list of existing `Kind/name` on which only `images` are set, in place of manifests.',
    parse: parseWorkloads,
    cli: 'repeated'
  })
}

const charts = {
  chart: takenBy(deploy, {
    description: 'A Helm chart: a path, an address, or a name in `chart-repo`.',
    parse: as.optional(as.text)
  }),
  chartRepo: takenBy(deploy, { description: "The address of the chart's repository.", parse: as.optional(as.text) }),
  chartVersion: takenBy(deploy, {
    description: "The chart's version. By default the latest.",
    parse: as.optional(as.text)
  }),
  chartUsername: takenBy(deploy, {
    description: "The user name for the chart's repository or registry.",
    parse: as.optional(as.text)
  }),
  chartPassword: takenBy(deploy, {
    description: 'Its password (on the command line, the name of the environment variable that holds it).',
    parse: as.optional(as.text)
  }),
  chartCa: takenBy(deploy, {
    description: "The certificate authority of the chart's repository or registry: PEM text, or a file's path.",
    parse: as.optional(as.text)
  }),
  values: takenBy(deploy, {
    description: 'A list of values files and URLs. A path that ends in `?` may be missing.',
    parse: as.list,
    cli: 'repeated'
  }),
  valuesYaml: takenBy(deploy, inlineYaml('Values as text. They win over `values`, and lose to `set`.')),
  set: takenBy(deploy, { description: 'A list of `key=value` for the chart.', parse: as.pairs, cli: 'repeated' }),
  setString: takenBy(deploy, {
    description: 'Like `set`, but every value is a string.',
    parse: as.pairs,
    cli: 'repeated'
  }),
  crds: takenBy(deploy, {
    description: "For the chart's `crds/`: `create` the missing ones, `update` the others too, or `skip` them.",
    parse: as.oneOf('create', 'update', 'skip'),
    default: 'create'
  }),
  hooks: takenBy([...rollingOut, 'uninstall', 'sweep'], toggle(true, 'Run Helm hooks.')),
  test: takenBy(deploy, toggle(false, "Run the chart's test hooks as checks."))
}

const waiting = {
  wait: takenBy(
    [...rollingOut, 'uninstall', 'restart', 'sweep'],
    toggle(
      true,
      'Wait until every object is ready, or gone. With `false`, only explicit dependencies are waited for, and nothing is pruned.'
    )
  ),
  failFast: takenBy(
    [...rollingOut, 'uninstall', 'restart', 'run', 'sweep'],
    toggle(true, 'Stop as soon as a rollout cannot succeed.')
  ),
  stableFor: takenBy([...rollingOut, 'restart'], {
    description:
      'How long new pods must stay ready without a restart. By default `5s` where a container has no readiness probe, else `0s`.',
    parse: as.optional(as.duration)
  }),
  rollbackOnFailure: takenBy(
    deploy,
    toggle(false, 'After a failure, restore the last revision that worked. With none, act as `cleanup-on-fail`.')
  ),
  cleanupOnFail: takenBy(deploy, toggle(false, 'After a failure, delete what this run created.'))
}

const rollouts = {
  strategy: takenBy(deploy, {
    description: '`rolling`, `canary` or `blue-green`.',
    parse: as.oneOf('rolling', 'canary', 'blue-green'),
    default: 'rolling'
  }),
  steps: takenBy(deploy, {
    description:
      'A list of `PERCENT% [DURATION]` and `pause`. By default `10% 1m` and `50% 1m` for a canary, and `100% 1m` for blue-green.',
    parse: parseSteps,
    cli: 'repeated'
  }),
  overlap: takenBy(['deploy', 'promote'], {
    description:
      'How long new pods serve beside the stable ones before those lose their traffic. By default `30s` where pods have a readiness gate, else `0s`.',
    parse: as.optional(as.duration)
  })
}

const gates = {
  expectPlan: onlyFor(changing, {
    description:
      'The `plan-digest` of a dry run. The command is refused if it would now do anything else. Empty is an error.',
    parse: as.text,
    default: 'none'
  }),
  holdFor: onlyFor(['hold'], {
    description: 'End the hold after this long, such as `3d`. By default it lasts until `resume`.',
    parse: as.optional(as.period)
  }),
  ignoreHold: onlyFor(['deploy', 'promote'], toggle(false, 'Go on although the release is held.'))
}

const history = {
  adopt: takenBy(
    [...rollingOut, 'uninstall'],
    toggle(false, 'Take over unowned objects, and a release that only Helm has written.')
  ),
  prune: takenBy(rollingOut, toggle(true, 'Delete what left the manifests, after the rest is ready.')),
  allowDataLoss: takenBy([...rollingOut, 'uninstall'], {
    description: '`true`, or a list of `Kind/name`: lets protected objects, such as claims, be deleted.',
    parse: as.allOrNames,
    default: 'false',
    cli: 'repeated'
  }),
  historyMax: takenBy(rollingOut, {
    description: 'How many revisions to keep; `0` keeps all.',
    parse: as.wholeNumber(0),
    default: '10'
  }),
  revision: onlyFor(['rollback', 'status', 'promote', 'abort'], {
    description: 'The revision to restore or show. `promote` and `abort` are refused if they find another.',
    parse: as.optional(as.wholeNumber(0))
  }),
  restoreSecrets: onlyFor(['rollback'], toggle(false, "Bring back the revision's old values from `secrets`."))
}

const previews = {
  preview: takenBy(
    commands.filter((name) => name !== 'sweep'),
    {
      ...toggle(
        false,
        "Act on the pull request's own release, `RELEASE-pr-N`, in a namespace of that name unless `namespace` is set."
      ),
      cli: 'absent'
    }
  ),
  previewAdapt: takenBy(deploy, {
    ...toggle(false, "Fit an environment's own manifests to a preview."),
    cli: 'absent'
  }),
  previewDomain: takenBy(deploy, {
    description: '`shop.example.com` becomes `shop-pr-7.DOMAIN`.',
    parse: as.optional(as.domainName),
    cli: 'absent'
  }),
  previewLabel: takenBy(['deploy', 'sweep'], {
    description: 'Keep a preview only while its pull request has this label.',
    parse: as.optional(as.text),
    cli: 'absent'
  }),
  allowForkPreview: takenBy(deploy, {
    ...toggle(false, "Let a fork's pull request be previewed with this repository's secrets."),
    cli: 'absent'
  }),
  previewTtl: takenBy(['sweep'], {
    description: 'Remove previews that were not deployed for this long, such as `7d`.',
    parse: as.optional(as.duration),
    cli: 'absent'
  }),
  previewSleep: takenBy(['sweep'], {
    description: 'Scale to zero the previews that were not deployed for this long.',
    parse: as.optional(as.duration),
    cli: 'absent'
  })
}

const reporting = {
  comment: takenBy([...changing, 'sweep'], {
    description:
      'Keep one comment per release on the pull request: `true`, `false`, or `with-logs` to add pod log lines.',
    parse: as.oneOf('true', 'false', 'with-logs'),
    default: 'true',
    cli: 'absent'
  }),
  environment: takenBy(commands, {
    description:
      'Name this environment in the report. A command that writes a revision also records a GitHub Deployment in it. A preview adds `-pr-N`.',
    parse: as.optional(as.text),
    cli: 'absent'
  }),
  url: takenBy(deploy, {
    description:
      'The address to show. It may hold references. By default from the Ingress, HTTPRoute or load balancer.',
    parse: as.optional(as.text)
  }),
  notes: takenBy(deploy, { description: 'Text to show after success. It may hold references.', parse: as.text }),
  commit: takenBy(deploy, {
    description: "The commit that is deployed. By default the event's.",
    parse: as.optional(as.matching(/^[\da-f]{7,64}$/i, 'Give the hash of a commit, not a branch or a tag.'))
  }),
  pullRequest: takenBy(
    commands.filter((name) => name !== 'sweep' && name !== 'list'),
    {
      description: "The pull request's number. By default the event's, or the commit's.",
      parse: as.optional(as.wholeNumber(1)),
      cli: 'absent'
    }
  ),
  githubToken: takenBy(commands, {
    description: 'The token for comments, Deployments, `changes` and pull request states.',
    parse: as.optional(as.text),
    cli: 'absent'
  })
}

const operations = {
  allNamespaces: onlyFor(['list'], toggle(false, "List the whole cluster's releases.")),
  only: onlyFor(['restart'], {
    description: 'A list of workloads, as `Kind/name`. By default all.',
    parse: as.listOf(as.objectName),
    cli: 'repeated'
  }),
  from: onlyFor(['run'], {
    description: 'The workload, CronJob or Job whose pod template the task uses, such as `Deployment/web`.',
    parse: as.optional(as.objectName)
  }),
  args: onlyFor(['run'], {
    description: "The task's command, one argument a line (on the command line, also all that follows `--`).",
    parse: as.lines,
    cli: 'repeated',
    isVerbatim: true
  })
}

/** The one list of inputs. action.yml, docs/reference.md, the command line's flags and Settings all come from it. */
const groups = [
  { title: 'What most deploys need', page: 'getting-started.md', inputs: common },
  { title: 'Choosing what to do', page: 'operations.md', inputs: running },
  { title: 'Filling in manifests', page: 'manifests.md', inputs: sources },
  { title: 'Images', page: 'images.md', inputs: imageInputs },
  { title: 'Helm charts', page: 'charts.md', inputs: charts },
  { title: 'Waiting and failing', page: 'waiting.md', inputs: waiting },
  { title: 'Canary and blue-green', page: 'canary.md', inputs: rollouts },
  { title: 'Gates and holds', page: 'gates.md', inputs: gates },
  { title: 'History and deleting', page: 'history.md', inputs: history },
  { title: 'Previews', page: 'previews.md', inputs: previews },
  { title: 'Reports and GitHub', page: 'github.md', inputs: reporting },
  { title: 'Listing, restarting and tasks', page: 'operations.md', inputs: operations }
]

type Inputs = typeof common &
  typeof running &
  typeof sources &
  typeof imageInputs &
  typeof charts &
  typeof waiting &
  typeof rollouts &
  typeof gates &
  typeof history &
  typeof previews &
  typeof reporting &
  typeof operations

export type Settings = { [Key in keyof Inputs]: ReturnType<Inputs[Key]['parse']> }

export interface NamedInput extends Input<unknown> {
  key: keyof Settings
  /** As users write it: `dry-run`. */
  name: string
}

export interface InputGroup {
  title: string
  /** The manual's page on this task. */
  page: string
  inputs: NamedInput[]
}

export const inputGroups: InputGroup[] = groups.map((group) => ({
  ...group,
  inputs: Object.entries<Input<unknown>>(group.inputs).map(([key, input]) => ({
    ...input,
    key: key as keyof Settings,
    name: key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
  }))
}))

export const namedInputs: NamedInput[] = inputGroups.flatMap(({ inputs }) => inputs)
