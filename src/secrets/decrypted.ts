import { parsePath, valueAt } from '../model/field-path.ts'
import { annotationOf, type KubeObject } from '../model/object.ts'
import { prefix } from '../model/ownership.ts'

/** Lists the fields that hold what SOPS decrypted, one a line, so that a run without the key can hide them too. */
export const decryptedAnnotation = `${prefix}decrypted`

export function decryptedValuesIn(object: KubeObject): string[] {
  const paths = object.metadata && annotationOf(object, decryptedAnnotation)
  return (typeof paths === 'string' ? paths.split('\n') : []).flatMap((path) => {
    const value = valueAt(object, ...(parsePath(path) ?? []))
    return typeof value === 'string' || typeof value === 'number' ? writtenForms(String(value)) : []
  })
}

/** A diff or a manifest shows a value as YAML, which doubles a quote. */
export const writtenForms = (value: string): string[] => [...new Set([value, value.replaceAll("'", "''")])]
