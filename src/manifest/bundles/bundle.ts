import type { V1EnvVar, V1Volume, V1VolumeMount } from '@kubernetes/client-node'
import { textAt, valueAt } from '../../model/field-path.ts'
import { isFields, type KubeObject, type Raw } from '../../model/object.ts'
import { didYouMean, problemAt, UserError, refuseIfAny, type Problem } from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'

export type Files = Record<string, string>

export interface BundleSpec {
  distribution?: 'alpine' | 'ubuntu'
  image?: string
  include?: string[]
  preInstallPackages?: string[]
  preInstallScripts?: Files
  packages?: string[]
  setupScripts?: Files
  cleanupScripts?: Files
  files?: Files
  filesFrom?: string
  env?: Raw<V1EnvVar>[]
  volumes?: Raw<V1Volume>[]
  volumeMounts?: Raw<V1VolumeMount>[]
  allowedEndpoints?: string[]
}

/** A folder's files by their relative paths. Those that are not text stay bytes. */
export type Folder = Record<string, string | Uint8Array>

export interface Bundle extends Omit<BundleSpec, 'files'> {
  files?: Folder
}

export function isBundle(object: KubeObject): boolean {
  return object.apiVersion.startsWith('kube-release/')
}

const isText = (value: unknown): boolean => typeof value === 'string' && value !== ''
const listOf = (test: (item: unknown) => boolean) => (value: unknown) => Array.isArray(value) && value.every(test)

type Check = [test: (value: unknown) => boolean, expected: string]

const words: Check = [listOf(isText), 'a list of text']
const packages: Check = [listOf((name) => isText(name) && /^\w\S*$/.test(name as string)), 'a list of package names']
const named: Check = [listOf((item) => textAt(item, 'name') !== undefined), 'a list of items with a name']
const files: Check = [
  (value) =>
    isFields(value) &&
    Object.entries(value).every(([name, text]) => /^\w[\w.-]*$/.test(name) && typeof text === 'string'),
  'a mapping of plain file names to text'
]

const checks: Record<keyof BundleSpec, Check> = {
  distribution: [(value) => value === 'alpine' || value === 'ubuntu', 'alpine or ubuntu'],
  image: [isText, 'text'],
  include: words,
  preInstallPackages: packages,
  preInstallScripts: files,
  packages,
  setupScripts: files,
  cleanupScripts: files,
  files,
  filesFrom: [isText, 'the path of a folder'],
  env: named,
  volumes: named,
  volumeMounts: named,
  allowedEndpoints: words
}

export function readBundleSpec({ object, origin }: Manifest): BundleSpec {
  const spec = valueAt(object, 'spec') ?? {}
  if (object.apiVersion !== 'kube-release/v1' || object.kind !== 'ScriptBundle' || !isFields(spec)) {
    throw new UserError([
      problemAt(origin, 'Write apiVersion: kube-release/v1, kind: ScriptBundle and a spec mapping.')
    ])
  }
  const known = Object.keys(checks)
  const problems: Problem[] = []
  for (const [field, value] of Object.entries(spec)) {
    const check = known.includes(field) ? checks[field as keyof BundleSpec] : undefined
    if (check?.[0](value) || (check && value === null)) continue
    const complaint = check ? `must be ${check[1]}.` : `is not a field of ScriptBundle.${didYouMean(field, known)}`
    problems.push(problemAt(origin, `spec.${field} ${complaint}`, ['spec', field]))
  }
  refuseIfAny(problems)
  return Object.fromEntries(Object.entries(spec).filter(([, value]) => value !== null))
}

/** A later item replaces an earlier one of the same identity. */
export function mergeLists<T>(earlier: T[] = [], later: T[] = []): T[] {
  const identity = (item: T): unknown => textAt(item, 'mountPath') ?? textAt(item, 'name') ?? item
  return [...new Map([...earlier, ...later].map((item) => [identity(item), item])).values()]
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
