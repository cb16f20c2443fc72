import { uniqueBy } from '../model/collections.ts'
import { keyOf, parseObjectName, type ObjectId } from '../model/identity.ts'
import { UserError } from '../model/problem.ts'
import { list, type Parser } from './values.ts'

function parseSource(text: string): ObjectId {
  const { kind: typed, namespace, name } = parseObjectName(text) ?? {}
  const kind = ['Secret', 'ConfigMap'].find((one) => one.toLowerCase() === typed?.toLowerCase())
  if (kind && namespace && name) return { apiVersion: 'v1', kind, namespace, name }
  throw new UserError(`"${text}" is neither Secret/namespace/name nor ConfigMap/namespace/name.`)
}

export const parseCopy: Parser<ObjectId[]> = (value, env) => uniqueBy(list(value, env).map(parseSource), keyOf)
