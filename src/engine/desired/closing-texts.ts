import { referencesIn } from '../../manifest/deferred.ts'
import { plainText, substitute, type Variables } from '../../manifest/references.ts'
import type { ReleaseId } from '../../model/identity.ts'
import { collect, prefixed, type Problem } from '../../model/problem.ts'
import type { Resource } from '../../model/resource.ts'
import { splitLines } from '../../model/wording.ts'
import type { DesiredRelease } from '../../plan/desired-release.ts'
import { Names } from '../../plan/names.ts'
import type { Session } from '../../session/session.ts'

function unknownReferences(value: unknown, resources: Resource[], { namespace }: ReleaseId): Problem[] {
  const problems: Problem[] = []
  for (const { reference } of referencesIn(value))
    collect(problems, () => new Names(resources).find(reference.target, namespace))
  return problems
}

/** What a deploy says when it has ended. These texts and its checks may refer only to objects of the release. */
export function closingTexts(
  { settings, release }: Session,
  { action, resources, checks }: Pick<DesiredRelease, 'action' | 'resources' | 'checks'>,
  variables: Variables,
  problems: Problem[]
): Pick<DesiredRelease, 'description' | 'notes' | 'url'> {
  for (const check of problems.length === 0 ? checks : [])
    for (const { message } of unknownReferences(check, resources, release))
      problems.push({ message: `Check ${check.name}: ${message}`, place: check.place })
  const textOf = (input: 'notes' | 'url'): string => {
    const found: Problem[] = []
    const placement = { ...plainText, ref: () => undefined }
    const text = collect(found, () => substitute(settings[input] ?? '', undefined, variables, placement)) ?? ''
    if (problems.length === 0) found.push(...unknownReferences(text, resources, release))
    problems.push(...found.map(prefixed(`Input ${input}: `)))
    return text
  }
  const description =
    splitLines(settings.description ?? '')[0] || (action === 'install' ? 'Install complete' : 'Upgrade complete')
  return { description, notes: textOf('notes'), url: textOf('url') || undefined }
}
