import { FAILSAFE_SCHEMA, load, mergeTag } from 'js-yaml'
import { textAt, valueAt, type FieldPath } from '../../model/field-path.ts'
import { isFields } from '../../model/object.ts'
import { stepsOf } from './json-patch.ts'

const textOnly = FAILSAFE_SCHEMA.withTags(mergeTag)

const isLabelOrAnnotation = (path: FieldPath): boolean =>
  path.at(-3) === 'metadata' && (path.at(-2) === 'labels' || path.at(-2) === 'annotations')

function readAsText(source: string): unknown {
  try {
    return load(source, { schema: textOnly, json: true, maxAliases: -1 })
  } catch {
    // It has a tag, such as !!int. The value stays as it is, and is refused like one in a manifest.
    return undefined
  }
}

/**
 * kustomize takes an unquoted number or boolean as the value of a label or an annotation. It is read again from
 * `source`, or the version 1.10 would become 1.1.
 */
export function withMetadataAsText(document: unknown, source: string | undefined): unknown {
  if (source === undefined) return document
  let asText: unknown
  const convert = (value: unknown, path: FieldPath, destination: FieldPath): unknown => {
    if (Array.isArray(value))
      return value.map((item: unknown, index) => convert(item, [...path, index], [...destination, index]))
    if (!isFields(value)) {
      const isUnquoted = typeof value !== 'string' && value !== null && isLabelOrAnnotation(destination)
      return isUnquoted ? (textAt((asText ??= readAsText(source)), ...path) ?? value) : value
    }
    const pointer = valueAt(value, 'op') === undefined ? undefined : textAt(value, 'path')
    const destinationOf = (key: string): FieldPath =>
      key === 'value' && pointer?.startsWith('/') ? stepsOf(pointer) : [...destination, key]
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, convert(item, [...path, key], destinationOf(key))])
    )
  }
  return convert(document, [], [])
}
