import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { kindAndName } from '../model/identity.ts'
import { isSameJson } from '../model/json.ts'
import { isKind, isWorkload, Kind } from '../model/kinds.ts'
import { keyValueOf } from '../model/list-items.ts'
import { isFields, type Fields } from '../model/object.ts'
import { containersOf, podSpecsOf, type Container } from '../model/pod-spec.ts'
import { problemAt, restating, UserError, type Problem } from '../model/problem.ts'
import type { Manifest } from '../model/resource.ts'

// kubectl takes a list with two items of one key. A server-side apply does not, so they are folded into one here.

type Warn = (message: string) => void

/** The groups of items that share a key. Items without one are left for the server to refuse. */
function repeatsIn(holder: unknown, list: string, keyOf: (item: Fields) => unknown): Fields[][] {
  const items = listAt(holder, list).filter((item) => isFields(item) && keyOf(item) !== undefined) as Fields[]
  return [...Map.groupBy(items, keyOf).values()].filter((group) => group.length > 1)
}

function drop(holder: object, list: string, items: unknown[]): void {
  Object.assign(holder, { [list]: listAt(holder, list).filter((item) => !items.includes(item)) })
}

/** The last one wins, but those in between may have read the earlier one as `$(NAME)`. */
function dropVariable(container: Container, earlier: Fields, next: Fields): void {
  const all = listAt(container, 'env') as Fields[]
  const name = String(earlier.name)
  const use = new RegExp(`\\$\\$|\\$\\(${RegExp.escape(name)}\\)`, 'g')
  const readers = all.slice(all.indexOf(earlier) + 1, all.indexOf(next) + 1).filter((variable) =>
    textAt(variable, 'value')
      ?.match(use)
      ?.some((found) => found !== '$$')
  )
  const value = textAt(earlier, 'value') ?? ''
  const isLiteral = !earlier.valueFrom && !value.includes('$')
  // A value that only the pod can work out stays, under another name.
  if (readers.length > 0 && !isLiteral) earlier.name = `${name}_${all.indexOf(earlier) + 1}`
  else drop(container, 'env', [earlier])
  const replacement = isLiteral ? value : `$(${String(earlier.name)})`
  for (const reader of readers)
    reader.value = String(reader.value).replace(use, (found) => (found === '$$' ? found : replacement))
}

function foldContainer(container: Container, warn: Warn): void {
  for (const group of repeatsIn(container, 'env', ({ name }) => name)) {
    warn(`container ${container.name} lists the variable ${String(group[0]?.name)} twice. The last one is used.`)
    group.reduce((earlier, next) => {
      dropVariable(container, earlier, next)
      return next
    })
  }
  const portOf = (port: Fields): string => `${String(port.containerPort)}/${String(keyValueOf(port, 'protocol'))}`
  for (const [first = {}, ...others] of repeatsIn(container, 'ports', portOf)) {
    const twice = `container ${container.name} lists the port ${portOf(first)} twice`
    const clashes = (other: Fields): boolean =>
      Object.keys(other).some((field) => field in first && !isSameJson(first[field], other[field]))
    for (const other of others) {
      if (clashes(other))
        throw new UserError(
          `${twice}, under two names or host ports. A server-side apply can keep only one: remove the other.`
        )
      Object.assign(first, other)
    }
    warn(`${twice}. It is listed once.`)
    drop(container, 'ports', others)
  }
}

function foldNames(holder: object, list: string, warn: Warn): void {
  for (const [first, ...others] of repeatsIn(holder, list, ({ name }) => name)) {
    warn(`${list} lists ${String(first?.name)} twice. It is listed once.`)
    drop(holder, list, others)
  }
}

function foldAll({ object }: Manifest, warn: Warn): void {
  const { finalizers } = object.metadata
  if (Array.isArray(finalizers)) object.metadata.finalizers = [...new Set(finalizers)]
  if (isKind(object, Kind.serviceAccount)) foldNames(object, 'secrets', warn)
  for (const spec of isWorkload(object) ? podSpecsOf(object) : []) {
    for (const container of containersOf(spec)) foldContainer(container, warn)
    foldNames(spec, 'imagePullSecrets', warn)
    for (const [first = {}, ...others] of repeatsIn(spec, 'hostAliases', (alias) => valueAt(alias, 'ip'))) {
      warn(`hostAliases lists ${String(first.ip)} twice. It is listed once, with all its names.`)
      first.hostnames = [first, ...others].flatMap((alias) => listAt(alias, 'hostnames'))
      drop(spec, 'hostAliases', others)
    }
  }
}

/** Changes the object in place. */
export function foldRepeatedItems(manifest: Manifest, warnings: Problem[]): void {
  const { object, origin } = manifest
  const about = ({ message }: Problem): Problem => problemAt(origin, `${kindAndName(object)}: ${message}`)
  const warn: Warn = (message) => warnings.push(about({ message }))
  restating(about, () => foldAll(manifest, warn))
}
