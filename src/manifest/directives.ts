import { checkIgnoredPaths } from '../drift/rules/ignored-fields.ts'
import { parsePath } from '../model/field-path.ts'
import { parseObjectName, type ObjectName } from '../model/identity.ts'
import { isKind, isWorkload, Kind } from '../model/kinds.ts'
import { annotationOf, type KubeObject } from '../model/object.ts'
import { Annotation, prefix } from '../model/ownership.ts'
import { didYouMean, messageOf, nearest, problemAt, refuseIfAny, UserError, type Problem } from '../model/problem.ts'
import {
  defaultDirectives,
  modes,
  type Directives,
  type Hook,
  type Manifest,
  type StatusTest
} from '../model/resource.ts'
import { decryptedAnnotation } from '../secrets/decrypted.ts'

function oneOf<const T extends string>(text: string, choices: readonly T[]): T {
  const choice = choices.find((known) => known === text)
  if (choice) return choice
  throw new UserError(`"${text}" is not one of ${choices.join(', ')}.${didYouMean(text, [...choices])}`)
}

const isTrue = (text: string): boolean => oneOf(text.toLowerCase(), ['true', 'false']) === 'true'

const splitList = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean)

function objectName(text: string): ObjectName {
  const name = parseObjectName(text)
  if (name) return name
  throw new UserError(`"${text}" is not Kind/name or Kind/namespace/name.`)
}

function statusTest(text: string): StatusTest {
  const [, condition, status = 'True'] = /^condition=([^=\s]+)(?:=(\w+))?$/.exec(text) ?? []
  if (condition) return { text, condition, status }
  const [, field = '', value] = /^((?:\[[^\]]*\]|[^=[])+?)\s*==?\s*(.*)$/.exec(text) ?? []
  const path = parsePath(field)
  if (path && value !== undefined) return { text, path, value }
  throw new UserError(`"${text}" is not a test. Write condition=Ready, condition=Stalled=True or status.phase=Running.`)
}

function onJob(object: KubeObject, directives: Partial<Directives>): Partial<Directives> {
  if (isKind(object, Kind.job)) return directives
  throw new UserError('It is for Jobs only. Order other objects with kube-release/depends-on.')
}

/** Every annotation that users may write under the prefix. */
const readers: Record<string, (text: string, object: KubeObject) => Partial<Directives>> = {
  'depends-on': (text) => ({ dependsOn: splitList(text).map(objectName) }),
  phase: (text, object) => onJob(object, { phase: oneOf(text, ['before', 'after']) }),
  run: (text, object) => onJob(object, { runsAlways: oneOf(text, ['on-change', 'always']) === 'always' }),
  mode: (text) => ({ mode: oneOf(text, modes) }),
  'ready-when': (text) => ({ readyWhen: statusTest(text) }),
  'failed-when': (text) => ({ failedWhen: statusTest(text) }),
  wait: (text) => ({ wait: isTrue(text) }),
  replace: (text) => ({ replace: isTrue(text) }),
  'restart-on-config-change': (text) => ({ restartOnConfigChange: isTrue(text) }),
  // It takes effect later, from the stored manifest.
  'ignore-drift': (text, object) => {
    checkIgnoredPaths(text, object)
    return {}
  },
  // It takes effect earlier, while the manifests are read.
  'keep-encrypted': () => ({}),
  scripts: (text, object) => {
    if (!isWorkload(object)) throw new UserError('It is for workloads and Jobs only.')
    const [bundle = '', container] = text.split('@')
    return { scripts: { bundle, container } }
  }
}

const directiveNames = Object.keys(readers)

/** Ours, in a manifest that was exported from a cluster. */
const generated: string[] = [...Object.values(Annotation), decryptedAnnotation]

function readHook(object: KubeObject): Hook | undefined {
  const events = annotationOf(object, Annotation.hook)
  if (events === undefined) return undefined
  return {
    events: splitList(events.toLowerCase()),
    weight: Number.parseInt(annotationOf(object, 'helm.sh/hook-weight') ?? '', 10) || 0,
    deletePolicies: splitList(annotationOf(object, 'helm.sh/hook-delete-policy')?.toLowerCase() ?? '')
  }
}

export function readDirectives({ object, origin }: Manifest): Directives {
  const directives: Directives = { ...defaultDirectives(), hook: readHook(object) }
  const problems: Problem[] = []
  for (const [annotation, text] of Object.entries(object.metadata.annotations ?? {})) {
    if (!annotation.startsWith(prefix) || generated.includes(annotation)) continue
    const name = annotation.slice(prefix.length)
    try {
      const read = directiveNames.includes(name) ? readers[name] : undefined
      if (!read)
        throw new UserError(`There is no such annotation. Did you mean ${prefix}${nearest(name, directiveNames)}?`)
      Object.assign(directives, read(text.trim(), object))
    } catch (error) {
      problems.push(problemAt(origin, `${annotation}: ${messageOf(error)}`, ['metadata', 'annotations', annotation]))
    }
  }
  refuseIfAny(problems)
  return directives
}
