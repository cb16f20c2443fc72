import type { ReleaseId } from '../../model/identity.ts'
import { jsonIn, toJson } from '../../model/json.ts'
import type { Metadata } from '../../model/object.ts'
import { Annotation, Label, previewLabel } from '../../model/ownership.ts'
import type { Preview } from '../../model/revision.ts'
import { namesPullRequest } from './own-address.ts'

/** What a preview writes on the namespace that it creates. */
export interface NamespaceCreator extends Preview {
  release: string
  /** The `namespace` input named it, so it was never meant for the preview alone. */
  isShared?: boolean
}

export function namespaceMarks(creator: NamespaceCreator): Pick<Metadata, 'labels' | 'annotations'> {
  return {
    labels: { [Label.previewOf]: previewLabel(creator.repository) },
    annotations: { [Annotation.preview]: toJson(creator) }
  }
}

/** Undefined for a namespace that no preview created. */
export function creatorOf({ annotations }: Metadata): NamespaceCreator | undefined {
  const text = annotations?.[Annotation.preview]
  const creator = jsonIn(text ?? '') as Partial<NamespaceCreator> | undefined
  return creator?.release && creator.repository ? (creator as NamespaceCreator) : undefined
}

/** What a namespace that a preview created was made for, as `release` sees it. */
export function purposeOf(
  { release: name, isShared, pullRequest }: NamespaceCreator,
  release: ReleaseId
): 'this preview' | 'a pull request' | 'anything' {
  if (!isShared && name === release.namespace && name === release.name) return 'this preview'
  return namesPullRequest(release.namespace, { number: pullRequest }) ? 'a pull request' : 'anything'
}

export const isSameRepository = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase()
