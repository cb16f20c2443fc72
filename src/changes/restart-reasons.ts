import { uniqueBy } from '../model/collections.ts'
import { mapStrings, textAt, valueAt } from '../model/field-path.ts'
import { isSameJson } from '../model/json.ts'
import { isRolledOut } from '../model/kinds.ts'
import { omit, type KubeObject } from '../model/object.ts'
import { allConfigUsesOf, containersIn, containersOf, podSpecsOf, podTemplateOf } from '../model/pod-spec.ts'
import type { ImageChange } from '../model/run-report.ts'
import type { ResourceChange } from './change.ts'
import { withoutHashSuffix } from './generated-names.ts'
import { isTask } from './rerun-job.ts'

/** A container that is new has no `from`. */
export function changedImages({ action, live, result, body }: ResourceChange): ImageChange[] {
  if (action === 'none' || action === 'await') return []
  const before = live ? podSpecsOf(live).map(containersOf) : []
  // A custom resource may have several templates, and something other than text as an image.
  const changed = podSpecsOf(result ?? body).flatMap((spec, index) =>
    containersOf(spec).flatMap(({ name, image: to }) => {
      const from = textAt(
        before[index]?.find((one) => one.name === name),
        'image'
      )
      return typeof to === 'string' && to !== from ? { from, to } : []
    })
  )
  return uniqueBy(changed, ({ from, to }) => `${from} ${to}`)
}

/** Each once. A Job or a new container that gets an image which other containers have, or get, is no further news. */
export function imageChangesOf(changes: ResourceChange[]): ImageChange[] {
  const { tasks = [], others = [] } = Object.groupBy(changes, ({ resource }) => (isTask(resource) ? 'tasks' : 'others'))
  const { updated = [], added = [] } = Object.groupBy(others.flatMap(changedImages), ({ from }) =>
    from ? 'updated' : 'added'
  )
  const running = others.flatMap(({ live }) => (live ? containersIn(live).map(({ image }) => image) : []))
  const known = new Set([...running, ...updated.map(({ to }) => to)])
  const rest = [...added, ...tasks.flatMap(changedImages)].filter(({ to }) => !known.has(to))
  return [...uniqueBy(updated, ({ from, to }) => `${from} ${to}`), ...uniqueBy(rest, ({ to }) => to)]
}

/** Those whose content changes, under one name or under a new hash in the name. */
function changedConfig({ live, result, body, restartedBy }: ResourceChange): string[] {
  const namesIn = (object: KubeObject | undefined): string[] =>
    (object ? allConfigUsesOf(object) : []).map(({ source }) => `${source.kind}/${source.name}`)
  const before = namesIn(live)
  const renamed = namesIn(result ?? body)
    .filter((name) => !before.includes(name))
    .map(withoutHashSuffix)
    .filter((name) => before.some((one) => one !== name && withoutHashSuffix(one) === name))
  return [...new Set([...restartedBy, ...renamed])]
}

/** Without what only follows from an image or from configuration. Charts put the latter's checksum in an annotation. */
function restOfTemplate(workload: KubeObject | undefined): unknown {
  const template = workload && podTemplateOf(workload)
  const annotations = omit(template?.metadata?.annotations, (name) => /checksum|hash/i.test(name))
  return mapStrings(
    { labels: valueAt(template, 'metadata', 'labels'), annotations, spec: template?.spec },
    (text, path) => (path.at(-1) === 'image' ? '' : withoutHashSuffix(text))
  )
}

const changesRestOfTemplate = ({ live, result }: ResourceChange): boolean =>
  !isSameJson(restOfTemplate(live), restOfTemplate(result))

/** Why a workload's pods are replaced. `isSure` is false where that depends on what is known only later. */
export function whyRestarted(
  change: ResourceChange,
  changesTemplate: boolean
): { reasons: string[]; isSure: boolean } | undefined {
  const { resource, live, action, isProvisional, unchecked, isPredicted, mayRestartBy = [] } = change
  if (!isRolledOut(resource.id) || !live || action === 'create') return undefined
  const [config, isOpen] = [changedConfig(change), isProvisional && unchecked !== undefined && !isPredicted]
  const reasons = [
    changedImages(change).length > 0 && 'a new image',
    config.length > 0 && `${config.join(' and ')} changed`,
    changesTemplate && !isOpen && changesRestOfTemplate(change) && 'its pod template changed'
  ].filter((reason) => typeof reason === 'string')
  if (reasons.length > 0) return { reasons, isSure: true }
  if (isProvisional && mayRestartBy.length > 0)
    return { reasons: [`if ${mayRestartBy.join(' or ')} changes`], isSure: false }
  if (isOpen) return { reasons: ['if its pod template changes'], isSure: false }
  return changesTemplate ? { reasons: ['a checksum in its pod template changed'], isSure: true } : undefined
}

/** The images first: they are what a deploy is for. Where there are none, `opening` leads to the configuration. */
export function describeRestart(change: ResourceChange, opening = 'because'): string[] {
  const images = change.live
    ? changedImages(change).map(({ from, to }) => `new image ${from ? `${from} → ` : ''}${to}`)
    : []
  const config = isRolledOut(change.resource.id) ? changedConfig(change) : []
  return [
    ...images,
    ...(config.length > 0 ? [`${images.length > 0 ? 'also because' : opening} ${config.join(' and ')} changed`] : [])
  ]
}
