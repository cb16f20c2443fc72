import { isFields } from './object.ts'

/** A list item is picked by its index, or by one of its fields as in `[name=app]`. */
export type PathStep = string | number | { field: string; value: string }

export type FieldPath = PathStep[]

const step = /(?:^|\.)([^.[\]"'=\s]+)|\[(\d+)\]|\[(["'])(.*?)\3\]|\[(\w+)="?([^\]"]*)"?\]/gy

/** Reads `status.loadBalancer.ingress[0].ip`, `data["tls.crt"]` or `.spec.containers[name="app"].image`. */
export function parsePath(text: string): FieldPath | undefined {
  const matches = [...text.matchAll(step)]
  if (text === '' || matches.map(([whole]) => whole).join('') !== text) return undefined
  return matches.map(
    ([, name, index, , quoted, field = '', value = '']) => name ?? quoted ?? (index ? Number(index) : { field, value })
  )
}

export function formatPath(path: FieldPath): string {
  const steps = path.map((part) => {
    if (typeof part === 'object') return `[${part.field}=${part.value}]`
    return typeof part === 'string' && /^[\w-]+$/.test(part) ? `.${part}` : `[${JSON.stringify(part)}]`
  })
  return steps.join('').replace(/^\./, '')
}

function child(value: unknown, part: PathStep): unknown {
  if (!Array.isArray(value)) {
    return isFields(value) && typeof part !== 'object' && Object.hasOwn(value, part) ? value[part] : undefined
  }
  if (typeof part !== 'object') return value[Number(part)]
  return value.find((item) => isFields(item) && String(item[part.field]) === part.value)
}

export function valueAt(value: unknown, ...path: FieldPath): unknown {
  return path.reduce(child, value)
}

export function textAt(value: unknown, ...path: FieldPath): string | undefined {
  const found = valueAt(value, ...path)
  return typeof found === 'string' ? found : undefined
}

export function listAt(value: unknown, ...path: FieldPath): unknown[] {
  const found = valueAt(value, ...path)
  return Array.isArray(found) ? found : []
}

/** A copy with every string value passed through `replace`. Keys are left alone. */
export function mapStrings<T>(value: T, replace: (text: string, path: FieldPath) => unknown, path: FieldPath = []): T {
  if (typeof value === 'string') return replace(value, path) as T
  if (Array.isArray(value)) return value.map((item: unknown, index) => mapStrings(item, replace, [...path, index])) as T
  if (!isFields(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapStrings(item, replace, [...path, key])])
  ) as T
}
