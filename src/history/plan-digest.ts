import { isTask } from '../changes/rerun-job.ts'
import { publicPartOf } from '../checks/rules/read-checks.ts'
import { isKept } from '../deletion/rules/deletion.ts'
import { mapStrings } from '../model/field-path.ts'
import { keyOf, type ReleaseId } from '../model/identity.ts'
import { hashOf } from '../model/json.ts'
import { isKind, isRolledOut, Kind } from '../model/kinds.ts'
import { UserError } from '../model/problem.ts'
import type { Resource } from '../model/resource.ts'
import type { Snapshot } from '../plan/snapshot.ts'

function approvedPart({ object, declaredName }: Resource): unknown {
  const { data, stringData, ...rest } = object
  const content = isKind(object, Kind.secret)
    ? { ...rest, keys: Object.keys({ ...(data as object), ...(stringData as object) }).sort() }
    : object
  // Charts put the checksum of a Secret into an annotation, and that would bring its values back in.
  return mapStrings({ ...content, metadata: { ...object.metadata, name: declaredName } }, (text, path) =>
    path.at(-2) === 'annotations' && /checksum|hash/i.test(path.at(-1) as string) && /^[\da-f]{64}$/.test(text)
      ? ''
      : text
  )
}

/** In the order of the digest's parts, so that a refusal can say which one differs. */
const differences = [
  'it is for another cluster',
  'it is for another release, namespace or command',
  'the release has changed since',
  'the desired objects differ (manifests, images, vars, labels, checks, strategy, steps or restart-on-config-change)',
  'the objects to delete or replace differ'
]

export function digestOf(
  plan: Pick<Snapshot, 'desired' | 'history' | 'changes' | 'deletions' | 'removes'>,
  cluster: string,
  release: ReleaseId
): string {
  const { desired, history, deletions } = plan
  const base = history.at(-1)
  // What is already gone counts as deleted, so that an expiring Job does not shut the gate.
  const due = deletions.filter((deletion) => plan.removes && !isKept(deletion))
  // Whether a Secret is replaced depends on its values, which the plan does not cover.
  const replaced = plan.changes.filter(
    ({ action, resource }) => action === 'replace' && !isTask(resource) && !isKind(resource.id, Kind.secret)
  )
  const rollout = desired.rollout ? [[desired.rollout.strategy, desired.rollout.steps]] : []
  const unrestarted = desired.resources
    .filter(({ object, directives }) => isRolledOut(object) && !directives.restartOnConfigChange)
    .map(({ key }) => key)
  const parts = [
    ...desired.resources.map(approvedPart),
    ...desired.checks.map(publicPartOf),
    ...rollout,
    ...unrestarted
  ]
  const content = parts.map((part) => hashOf(part)).sort()
  const command = [release, desired.action === 'delete', desired.restores?.number, ...(desired.keptSecrets ?? [])]
  const going = [...due.map(({ entry }) => keyOf(entry)), ...replaced.map(({ resource }) => `replace ${resource.key}`)]
  return [
    cluster.slice(0, 8),
    hashOf(command).slice(0, 8),
    `r${base?.number ?? 0}x${hashOf(base?.uid).slice(0, 6)}`,
    hashOf([0, content]) + hashOf([1, content]),
    hashOf(going.sort())
  ].join('-')
}

export function checkGate(expected: string, actual: string): void {
  if (expected === actual) return
  const [was, is] = [expected.split('-'), actual.split('-')]
  if (was.length !== is.length)
    throw new UserError('Input expect-plan is not a plan-digest. Pass on the output of a dry run unchanged.')
  const revisionIn = (parts: string[]): string => /^r(\d+)/.exec(parts[2] ?? '')?.[1] ?? '?'
  const reasons = differences
    .map((reason, index) =>
      index === 2 ? `${reason} (planned on revision ${revisionIn(was)}, now at revision ${revisionIn(is)})` : reason
    )
    .filter((_reason, index) => was[index] !== is[index])
  throw new UserError(
    `The approved plan is out of date: ${reasons.join('; ')}. Nothing was changed. Plan again, and approve the new plan.`
  )
}
