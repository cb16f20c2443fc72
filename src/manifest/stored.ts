import type { KubeObject } from '../model/object.ts'
import type { Manifest } from '../model/resource.ts'
import type { Revision } from '../model/revision.ts'
import { readManifests } from './documents.ts'
import { newReading, writeYaml } from './yaml.ts'

function readStored(text: string, revision: Revision): Manifest[] {
  // What has been stored must open, and a failed revision holds the objects of two.
  const uncounted = { ...newReading(), objects: -Infinity }
  return readManifests({ file: `revision ${revision.number}`, text, kind: 'stored' }, uncounted) ?? []
}

export function storedManifests(revision: Revision): Manifest[] {
  return readStored(revision.manifest, revision)
}

export function storedHooks(revision: Revision): Manifest[] {
  return revision.hooks.flatMap(({ manifest }) => readStored(manifest, revision))
}

/** Helm takes a manifest that starts with `{` for JSON, so even the first document gets its separator. */
export function writeManifest(objects: KubeObject[]): string {
  return objects.map((object) => `---\n${writeYaml(object)}`).join('')
}
