import { boolYaml11Tag, CORE_SCHEMA, defineMappingTag, defineScalarTag, mergeTag, NOT_RESOLVED } from 'js-yaml'
import { fromBase64 } from '../model/json.ts'

// kubectl reads scalars with go-yaml 2, which is neither YAML 1.1 nor 1.2.

const numberStarts = [...'+-.0123456789']

function readInteger(source: string): number | bigint | typeof NOT_RESOLVED {
  const plain = source.replaceAll('_', '').replace(/^0b([+-])/, '$10b')
  const [, sign, digits] = /^([+-]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i.exec(plain) ?? []
  if (digits === undefined) return NOT_RESOLVED
  const value = BigInt(digits.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1n : 1n)
  if (value >= 2n ** 64n || value < -(2n ** 63n)) return NOT_RESOLVED
  return Number.isSafeInteger(Number(value)) ? Number(value) : value
}

function readFloat(source: string): number | typeof NOT_RESOLVED {
  if (/^([+-]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/.test(source)) return NaN
  const plain = source.replaceAll('_', '')
  const isFloat = /^[+-]?(\.\d+|\d+(\.\d*)?)(e[+-]?\d+)?$/i.test(plain) && !/^\.(_|.*(_$|__|_e|e[+-]?_))/i.test(source)
  return isFloat && Number.isFinite(Number(plain)) ? Number(plain) : NOT_RESOLVED
}

const scalarTags = [
  boolYaml11Tag,
  defineScalarTag('tag:yaml.org,2002:int', {
    implicit: true,
    implicitFirstChars: numberStarts,
    resolve: readInteger,
    identify: (value: unknown) => typeof value === 'bigint' || Number.isSafeInteger(value),
    represent: String
  }),
  defineScalarTag('tag:yaml.org,2002:float', {
    implicit: true,
    implicitFirstChars: numberStarts,
    resolve: readFloat,
    identify: (value: unknown) => typeof value === 'number',
    represent: (value: number) => (Number.isInteger(value) ? value.toExponential() : String(value))
  })
]

/** A mapping as written: in order, with its repeated keys and merges. */
export class Pairs {
  readonly items: [key: unknown, value: unknown][] = []
}

const pairsTag = defineMappingTag('tag:yaml.org,2002:map', {
  create: () => new Pairs(),
  addPair: (pairs, key, value) => {
    pairs.items.push([key, value])
    return ''
  },
  has: () => false,
  keys: () => [],
  get: () => undefined,
  identify: () => false
})

export const mergeKey = Symbol('<<')

export const readingSchema = CORE_SCHEMA.withTags(
  scalarTags,
  pairsTag,
  defineScalarTag('tag:kube-release,2026:merge', {
    implicit: true,
    implicitFirstChars: ['<'],
    resolve: (source) => (source === '<<' ? mergeKey : NOT_RESOLVED),
    identify: () => false
  }),
  defineScalarTag('tag:yaml.org,2002:binary', { resolve: fromBase64, identify: () => false }),
  defineScalarTag('tag:yaml.org,2002:timestamp', { resolve: (source) => source, identify: () => false })
)

/** Quotes every string that kubectl or Helm would read as something else. */
export const writingSchema = CORE_SCHEMA.withTags(scalarTags, mergeTag)
