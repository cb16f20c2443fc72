import type { V1EnvVar, V1Volume, V1VolumeMount } from '@kubernetes/client-node'
import { uniqueBy } from '../../model/collections.ts'
import { textAt, valueAt } from '../../model/field-path.ts'
import { isFields, type Fields, type KubeObject, type Raw } from '../../model/object.ts'
import {
  collect,
  didYouMean,
  errorAt,
  problemAt,
  refuseIfAny,
  type Origin,
  type Place,
  type Problem
} from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'

export type Files = Record<string, string>

export type Distribution = 'alpine' | 'ubuntu'

/** The fields that a distribution's block may hold too. */
interface Block {
  image?: string
  preInstallPackages?: string[]
  preInstallScripts?: Files
  packages?: string[]
  allowedEndpoints?: string[]
}

export interface BundleSpec extends Block, Partial<Record<Distribution, Block>> {
  distribution?: Distribution
  include?: string[]
  setupScripts?: Files
  cleanupScripts?: Files
  files?: Files
  filesFrom?: string
  functions?: Record<string, string>
  dependencies?: Record<string, string | number>
  env?: Raw<V1EnvVar>[]
  volumes?: Raw<V1Volume>[]
  volumeMounts?: Raw<V1VolumeMount>[]
}

/** A folder's files by their relative paths. Those that are not text stay bytes. */
export type Folder = Record<string, string | Uint8Array>

/** A value, and where it was written. */
export interface Written {
  value: string
  place: Place
}

export interface Bundle extends Omit<BundleSpec, 'files' | 'functions' | 'dependencies' | Distribution> {
  files?: Folder
  functions?: Record<string, Written>
  dependencies?: Record<string, Written>
}

export function isBundle(object: KubeObject): boolean {
  return object.apiVersion.startsWith('kube-release/')
}

const isText = (value: unknown): boolean => typeof value === 'string' && value !== ''
const listOf = (test: (item: unknown) => boolean) => (value: unknown) => Array.isArray(value) && value.every(test)
const mappingOf = (key: RegExp, test: (item: unknown) => boolean) => (value: unknown) =>
  isFields(value) && Object.entries(value).every(([name, item]) => key.test(name) && test(item))

const fileName = /^\w[\w.-]*$/

export const packageName = /^(@\w[\w.-]*\/)?\w[\w.-]*$/

type Check = [test: (value: unknown) => boolean, expected: string, fields?: Record<string, Check>]

const words: Check = [listOf(isText), 'a list of text']
const packages: Check = [listOf((name) => isText(name) && /^\w\S*$/.test(name as string)), 'a list of package names']
const named: Check = [listOf((item) => textAt(item, 'name') !== undefined), 'a list of items with a name']
const files: Check = [mappingOf(fileName, (text) => typeof text === 'string'), 'a mapping of plain file names to text']

const blockChecks: Record<keyof Block, Check> = {
  image: [isText, 'text'],
  preInstallPackages: packages,
  preInstallScripts: files,
  packages,
  allowedEndpoints: words
}

const checks: Record<keyof BundleSpec, Check> = {
  ...blockChecks,
  distribution: [(value) => value === 'alpine' || value === 'ubuntu', 'alpine or ubuntu'],
  alpine: [isFields, 'a mapping', blockChecks],
  ubuntu: [isFields, 'a mapping', blockChecks],
  include: words,
  setupScripts: files,
  cleanupScripts: files,
  files,
  filesFrom: [isText, 'the path of a folder'],
  functions: [mappingOf(fileName, isText), 'a mapping of plain file names to the paths of modules'],
  dependencies: [
    // YAML reads 8.10 as 8.1.
    mappingOf(packageName, (version) => isText(version) || Number.isInteger(version)),
    "a mapping of npm package names to versions, such as pg: '8.10'"
  ],
  env: named,
  volumes: named,
  volumeMounts: named
}

/** Returns the fields that are set. */
function readFields(given: Fields, known: Record<string, Check>, path: string[], origin: Origin): Fields {
  const problems: Problem[] = []
  const read: Fields = {}
  for (const [field, value] of Object.entries(given)) {
    const at = [...path, field]
    const complain = (text: string): unknown => problems.push(problemAt(origin, `${at.join('.')} ${text}`, at))
    const [test, expected, fields] = (Object.hasOwn(known, field) && known[field]) || []
    if (!test && Object.hasOwn(checks, field)) complain('cannot differ by distribution. Write it directly under spec.')
    else if (!test) complain(`is not a field of ScriptBundle.${didYouMean(field, Object.keys(known))}`)
    else if (value === null) continue
    else if (!test(value)) complain(`must be ${expected}.`)
    else read[field] = fields ? collect(problems, () => readFields(value as Fields, fields, at, origin)) : value
  }
  refuseIfAny(problems)
  return read
}

export function readBundleSpec({ object, origin }: Manifest): BundleSpec {
  const spec = valueAt(object, 'spec') ?? {}
  if (object.apiVersion !== 'kube-release/v1' || object.kind !== 'ScriptBundle' || !isFields(spec)) {
    throw errorAt(origin, 'Write apiVersion: kube-release/v1, kind: Check or ScriptBundle, and a spec mapping.')
  }
  return readFields(spec, checks, ['spec'], origin)
}

/** A later item replaces an earlier one of the same identity. */
export function mergeLists<T>(earlier: T[] = [], later: T[] = []): T[] {
  const identity = (item: T): unknown => textAt(item, 'mountPath') ?? textAt(item, 'name') ?? item
  return uniqueBy([...earlier, ...later], identity)
}

export function mergeBundles(earlier: Bundle, later: Bundle): Bundle {
  const merged: Record<string, unknown> = { ...earlier }
  for (const [field, value] of Object.entries(later) as [string, unknown][]) {
    const before = merged[field]
    if (Array.isArray(value)) merged[field] = mergeLists(before as unknown[] | undefined, value)
    else merged[field] = isFields(value) ? { ...(isFields(before) && before), ...value } : value
  }
  return merged
}

/** What a bundle's functions add to its pod. */
export interface Functions {
  files: Folder
  /** Commands that the entry point runs before the setup scripts. */
  installation: string[]
  /** Shell assignments, which let scripts find the dependencies too. */
  variables: string[]
}
