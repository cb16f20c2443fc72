import type { KubeObject } from '../model/object.ts'
import { UserError } from '../model/problem.ts'
import type { Manifest } from '../model/resource.ts'
import type { Revision, StoredRevision } from '../model/revision.ts'
import { readManifests } from './documents.ts'
import { newReading, writeYaml } from './yaml.ts'

function readStored(text: string, revision: Revision): Manifest[] {
  // What has been stored must open, and a failed revision holds the objects of two.
  const uncounted = { ...newReading(), objects: -Infinity }
  return readManifests({ file: `revision ${revision.number}`, text, kind: 'stored' }, uncounted) ?? []
}

/** Stands for a manifest that is too large for Helm's record. Helm cannot build it, and so stops before it deletes anything. */
export const stubManifest = `---
# This revision is too large for Helm. Use kube-release.
apiVersion: kube-release/v1
kind: TooLargeForHelm
metadata:
  name: use-kube-release
`

export function storedManifests(revision: Revision & Pick<StoredRevision, 'damage'>): Manifest[] {
  if (revision.damage) throw new UserError(revision.damage)
  return revision.manifest === stubManifest ? [] : readStored(revision.manifest, revision)
}

export function storedHooks(revision: Revision): Manifest[] {
  return revision.hooks.flatMap(({ manifest }) => readStored(manifest, revision))
}

/** Helm takes a manifest that starts with `{` for JSON, so even the first document gets its separator. */
export function writeManifest(objects: KubeObject[]): string {
  return objects.map((object) => `---\n${writeYaml(object)}`).join('')
}
