import { readDirectives } from '../../manifest/directives.ts'
import { hashOf, isSameJson } from '../../model/json.ts'
import { MiB } from '../../model/limits.ts'
import { annotationOf, type KubeObject } from '../../model/object.ts'
import { Annotation, Label, prefix } from '../../model/ownership.ts'
import { containersOf, podTemplateOf } from '../../model/pod-spec.ts'
import {
  collect,
  didYouMean,
  placeOf,
  problemAt,
  problemsOf,
  refuseIfAny,
  UserError,
  type Problem
} from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'
import { isBundle, mergeLists, readBundleSpec, type Bundle, type Folder, type Functions } from './bundle.ts'
import { egressRules } from './egress.ts'
import { entryPoint, entryPointName, mountPath } from './entry-point.ts'
import { flatten } from './flatten.ts'
import { installMount } from './functions/runtime.ts'

export interface Expansion {
  namespace: string
  /** The contents of each `filesFrom` folder. */
  folders: Map<string, Folder>
  /** Reads a bundle's functions and dependencies, if it has any. */
  functionsOf: (name: string, bundle: Bundle) => Functions | undefined
  warnings: Problem[]
}

const defaultImages = { alpine: 'alpine:3.22', ubuntu: 'ubuntu:24.04' }

// Node publishes no Ubuntu image. Its Debian one has the same package manager.
const nodeImages = { alpine: 'node:24-alpine', ubuntu: 'node:24-slim' }

function filesOf(bundle: Bundle, functions: Functions | undefined): Folder {
  const files: Folder = { [entryPointName]: entryPoint(bundle, functions) }
  const scripts = [bundle.preInstallScripts, bundle.setupScripts, bundle.cleanupScripts]
  for (const group of [bundle.files, ...scripts, functions?.files]) {
    for (const [name, content] of Object.entries(group ?? {})) {
      if (Object.hasOwn(files, name) && files[name] !== content) {
        throw new UserError(`Two different files would be ${mountPath}/${name}. Rename one.`)
      }
      files[name] = content
    }
  }
  const folder = Object.keys(files)
    .map((path) => /^[^/]+(?=\/)/.exec(path)?.[0])
    .find((name) => name && Object.hasOwn(files, name))
  if (folder) throw new UserError(`${mountPath}/${folder} would be both a file and a folder. Rename one.`)
  return files
}

function checkSize(files: Folder): void {
  const sizes = Object.entries(files).map(([path, content]) => ({ path, bytes: Buffer.byteLength(content) }))
  const total = sizes.reduce((sum, { bytes }) => sum + bytes, 0)
  if (total <= MiB) return
  const inKiB = (bytes: number): string => `${Math.ceil(bytes / 1024)} KiB`
  const largest = sizes.sort((a, b) => b.bytes - a.bytes).slice(0, 3)
  throw new UserError(
    `Its files take ${inKiB(total)}, and a ConfigMap holds at most 1 MiB. Move large ones into an image or a package: ${largest.map(({ path, bytes }) => `${path} (${inKiB(bytes)})`).join(', ')}.`
  )
}

/** A ConfigMap's keys cannot hold a slash, so the volume maps them back to paths. */
const keyFor = (path: string): string =>
  /^\w[\w.-]*$/.test(path) ? path : `${hashOf(path)}-${path.replace(/[^\w.-]/g, '_').slice(-236)}`

function configMapFor(name: string, namespace: string, files: Folder): KubeObject {
  const data: Record<string, string> = {}
  const binaryData: Record<string, string> = {}
  for (const [path, content] of Object.entries(files)) {
    if (typeof content === 'string') data[keyFor(path)] = content
    else binaryData[keyFor(path)] = Buffer.from(content).toString('base64')
  }
  // The hash in the name makes a changed script a changed pod template, and leaves old pods their old scripts.
  const metadata = { name: `${name}-scripts-${hashOf([data, binaryData]).slice(0, 10)}`, namespace }
  const binary = Object.keys(binaryData).length > 0 && { binaryData }
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata, data, ...binary }
}

/** Rewrites the workload in place, and returns the objects that it now needs. */
function attach(
  user: Manifest,
  name: string,
  containerName: string | undefined,
  bundle: Bundle,
  expansion: Expansion
): KubeObject[] {
  const template = podTemplateOf(user.object)
  const containers = template ? containersOf(template.spec) : []
  const container = containerName ? containers.find((one) => one.name === containerName) : template?.spec.containers[0]
  const names = containers.map((one) => one.name)
  if (!template || !container)
    throw new UserError(`There is no container ${containerName ?? 'to run'}.${didYouMean(containerName ?? '', names)}`)
  if (container.image && !container.command && !container.args) {
    throw new UserError(`Give container ${container.name} a command: the bundle replaces its image's entry point.`)
  }
  const namespace = user.object.metadata.namespace || expansion.namespace
  const functions = expansion.functionsOf(name, bundle)
  const files = filesOf(bundle, functions)
  checkSize(files)
  const configMap = configMapFor(name, namespace, files)
  const volume = 'kube-release-scripts'
  const items = Object.keys(files).map((path) => ({ key: keyFor(path), path }))

  container.image ??= bundle.image ?? (functions ? nodeImages : defaultImages)[bundle.distribution ?? 'alpine']
  container.args = [...(container.command ?? []), ...(container.args ?? [])]
  container.command = ['/bin/sh', `${mountPath}/${entryPointName}`]
  if (bundle.env) container.env = mergeLists(bundle.env, container.env)
  container.volumeMounts = mergeLists(
    [...(bundle.volumeMounts ?? []), { name: volume, mountPath, readOnly: true }, ...(functions ? [installMount] : [])],
    container.volumeMounts
  )
  template.spec.volumes = mergeLists(
    [
      ...(bundle.volumes ?? []),
      { name: volume, configMap: { name: configMap.metadata.name, defaultMode: 0o555, items } },
      ...(functions ? [{ name: installMount.name, emptyDir: {} }] : [])
    ],
    template.spec.volumes
  )
  const selector = { [Label.scripts]: name.length > 63 ? hashOf(name) : name }
  configMap.metadata.labels = selector
  if (!bundle.allowedEndpoints) return [configMap]

  template.metadata = { ...template.metadata, labels: { ...template.metadata?.labels, ...selector } }
  const egress = egressRules(bundle.allowedEndpoints, (message) =>
    expansion.warnings.push(problemAt(user.origin, message))
  )
  const spec = { podSelector: { matchLabels: selector }, policyTypes: ['Egress'], egress }
  const metadata = { name: `${name}-egress`, namespace, labels: selector }
  return [configMap, { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata, spec }]
}

/** Replaces the ScriptBundles by what the workloads that use them need. */
export function expandBundles(manifests: Manifest[], expansion: Expansion): Manifest[] {
  const problems: Problem[] = []
  const declared = new Map<string, Manifest>()
  for (const manifest of manifests.filter(({ object }) => isBundle(object))) {
    const { name } = manifest.object.metadata
    if (declared.has(name))
      problems.push(problemAt(manifest.origin, `ScriptBundle/${name} is declared twice. Keep one.`))
    declared.set(name, manifest)
    collect(problems, () => readBundleSpec(manifest))
  }
  refuseIfAny(problems)

  const others = manifests.filter(({ object }) => !isBundle(object))
  const generated = new Map<string, Manifest>()
  for (const user of others.filter(({ object }) => annotationOf(object, `${prefix}scripts`) !== undefined)) {
    const scripts = collect(problems, () => readDirectives(user).scripts)
    if (!scripts) continue
    try {
      const bundle = flatten(scripts.bundle, declared, expansion.folders)
      const { file = '', line } = declared.get(scripts.bundle)?.origin ?? {}
      const origin = { file, line }
      for (const object of attach(user, scripts.bundle, scripts.container, bundle, expansion)) {
        generated.set(`${object.kind}/${object.metadata.namespace}/${object.metadata.name}`, { object, origin })
      }
      if (annotationOf(user.object, Annotation.hook)?.includes('delete'))
        throw new UserError('A delete hook cannot use a bundle.')
    } catch (error) {
      const path = ['metadata', 'annotations', `${prefix}scripts`]
      for (const { message, place } of problemsOf(error)) {
        const problem = {
          message: `ScriptBundle/${scripts.bundle}: ${message}`,
          place: place ?? placeOf(user.origin, path)
        }
        // A module's mistake comes up once for each workload that uses its bundle.
        if (!problems.some((other) => isSameJson(other, problem))) problems.push(problem)
      }
    }
  }
  refuseIfAny(problems)
  return [...generated.values(), ...others]
}
