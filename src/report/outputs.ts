import { describeHold } from '../history/holds.ts'
import { pullRequestsIn } from '../model/comparison.ts'
import { changeOf, type RunReport } from '../model/run-report.ts'
import { causeOf, withoutChatMentions } from './cause.ts'
import { commentLimit, reportMarkdown, type Page } from './markdown.ts'
import { hasChanges } from './overview.ts'

interface Surroundings extends Partial<Omit<Page, 'limit'>> {
  /** Where the caller has saved the manifests. */
  manifestFile?: string
}

export interface Output {
  description: string
  value: (report: RunReport, more: Surroundings) => unknown
}

/** The one list of outputs, for action.yml, docs/reference.md and `--json`. */
export const outputs: Record<string, Output> = {
  status: {
    description:
      "`deployed`, `unchanged`, `paused`, `failed`, `held` (a hold refused it), `rolled-back`, `planned`, `uninstalled` or `skipped`. From `status`: the revision's own, `paused`, `asleep` or `not-found`. From `drift`: `in-sync` or `drifted`. A `sweep` that only put previews to sleep gives `asleep`. A good `hold`, `resume`, `list`, `restart` or `run` gives `held`, `resumed`, `listed`, `restarted` or `completed`.",
    value: ({ status }) => status
  },
  release: {
    description: "The release's name; for a preview, with its `-pr-N`.",
    value: ({ release }) => release.name
  },
  namespace: { description: "The release's namespace.", value: ({ release }) => release.namespace },
  revision: {
    description: 'The revision that this run wrote, or else the one that it found.',
    value: ({ revision }) => revision
  },
  commit: {
    description: 'The commit that was deployed or restored. From `status`: the one that serves. Empty if unknown.',
    value: ({ commit }) => commit
  },
  'previous-commit': {
    description: 'The commit that users had before this command. Empty if unknown.',
    value: ({ previousCommit }) => previousCommit
  },
  changes: {
    description:
      'A JSON list of `{number, title, author, url}`: the pull requests between `previous-commit` and the commit that goes out, oldest first.',
    value: ({ comparison }) => pullRequestsIn(comparison)
  },
  images: {
    description:
      'The images that `images` has set, or else all, with the digests that the pods run. One a line, as the input takes them.',
    value: ({ images }) => images?.join('\n')
  },
  cause: { description: 'After a failure: one line on why. Secrets are hidden.', value: causeOf },
  report: {
    description: 'The whole report as Markdown, as the comment has it. Secrets are hidden.',
    value: (report, { withLogs = false, runUrl }) =>
      withoutChatMentions(reportMarkdown(report, { limit: commentLimit, withLogs, runUrl }))
  },
  hold: {
    description: 'Why the release is held, by whom and until when, one hold a line.',
    value: ({ holds }) => holds?.map(describeHold).join('\n')
  },
  url: { description: "The release's address.", value: ({ url }) => url },
  notes: { description: 'The notes, with their references filled in.', value: ({ notes }) => notes },
  changed: { description: '`true` or `false`: whether any object changed, or in a dry run would.', value: hasChanges },
  resources: {
    description:
      'A JSON list of `{apiVersion, kind, namespace, name, change, state}`. `change` is `created`, `updated`, `replaced`, `unchanged`, `deleted` or `kept`.',
    value: ({ resources }) =>
      resources.map((resource) => {
        const { apiVersion, kind, namespace, name, state } = resource
        return { apiVersion, kind, namespace, name, change: changeOf(resource), state }
      })
  },
  jobs: {
    description:
      "A JSON map from each Job's `name` or `generateName` to `{name, uid, state, startTime, completionTime, status}`.",
    value: ({ jobs }) => jobs
  },
  'plan-digest': { description: 'From a dry run: the value for `expect-plan`.', value: ({ planDigest }) => planDigest },
  history: {
    description: 'From `status`: a JSON list of `{revision, status, description, deployedAt, commit}`.',
    value: ({ history }) => history
  },
  releases: {
    description:
      'From `list`: a JSON list of `{release, namespace, revision, status, commit, deployedAt, managedBy}`. `managedBy` is `kube-release` or `Helm`. One that is held also has `hold`.',
    value: ({ releases }) => releases
  },
  'exit-code': {
    description: "From `run`: the command's exit code. Empty where it did not finish.",
    value: ({ exitCode }) => exitCode
  },
  'manifest-file': {
    description: "From `status`: the path of a file with the revision's manifests, Secret values hidden.",
    value: (_report, { manifestFile }) => manifestFile
  }
}

export function outputValues(report: RunReport, more: Surroundings = {}): Record<string, unknown> {
  return Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, value(report, more)]))
}
