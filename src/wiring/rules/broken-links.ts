import type { UnprovenPort } from '../../model/check.ts'
import type { FieldPath } from '../../model/field-path.ts'
import { displayName, idOf, keyOfObject, kindAndName, type ReleaseId } from '../../model/identity.ts'
import { isService, isWorkload } from '../../model/kinds.ts'
import { annotationOf, namespaceOf, type KubeObject } from '../../model/object.ts'
import { isOwnedBy, prefix } from '../../model/ownership.ts'
import { makesPods, templateOf } from '../../model/pod-spec.ts'
import { problemAt, type Origin, type Problem } from '../../model/problem.ts'
import { selectorOf, type Service } from '../../workloads/selectors.ts'
import { backendsOf, isRoute, type Backend } from './links.ts'
import { formatLabels, isJob, type BrokenLink, type Network, type ServicePort } from './network.ts'
import {
  changesLinks,
  networksOf,
  operatedBy,
  outsidersOf,
  type ReleaseChange,
  type Surroundings
} from './release-change.ts'

export interface Finding {
  /** It worked before, and certainly will not afterwards. Anything less is a warning. */
  isBroken: boolean
  problem: Problem
  /** Where Services and pods from outside the release could change the verdict. */
  namespace: string
  /** A port that only a request to the new pods can settle. */
  unproven?: UnprovenPort
}

/** A Service or route that is there after the run. Only the release's own have an origin. */
interface Subject {
  object: KubeObject
  before?: KubeObject
  origin?: Origin
  isChanged: boolean
}

const isExempt = (object: KubeObject | undefined): boolean =>
  annotationOf(object, `${prefix}wait`)?.trim().toLowerCase() === 'false'

export const adviceOnBreak = (object: KubeObject): string =>
  `This would break traffic that works today. Fix it or, if you intend it, annotate ${kindAndName(object)} with ${prefix}wait: "false".`

const isSameBackend = (a: Backend, b: Backend): boolean =>
  a.namespace === b.namespace && a.name === b.name && a.port === b.port

/** The ports by which a Service is reached; `undefined` stands for a headless one's pods as such. */
const portsOrWhole = ({ spec }: Service): (ServicePort | undefined)[] =>
  spec?.ports?.length ? spec.ports : [undefined]

/** Compares the ways from users to pods before and after a deploy. */
class Wiring {
  readonly #release: ReleaseId
  readonly #change: ReleaseChange
  readonly #around: Surroundings
  readonly #before: Network
  readonly #after: Network
  readonly #findings = new Map<string, Finding>()
  /** Services with a finding of their own, which their routes need not repeat, and whether it is a break. */
  readonly #reported = new Map<KubeObject, boolean>()

  constructor(release: ReleaseId, change: ReleaseChange, around: Surroundings) {
    const { before, after } = networksOf(change, around)
    this.#release = release
    this.#change = change
    this.#around = around
    this.#before = before
    this.#after = after
  }

  judge(): Finding[] {
    const { objects, deleted } = this.#change
    const pruned = new Set(deleted.map(({ metadata }) => metadata.uid))
    // What the manifests dropped and the run keeps no longer counts as a route, and what a pruned object owns goes with it.
    const outsiders = outsidersOf(this.#change, this.#around).filter(
      (object) =>
        !isOwnedBy(object, this.#release) && !object.metadata.ownerReferences?.some(({ uid }) => pruned.has(uid))
    )
    const subjects: Subject[] = [
      ...objects.flatMap((transition) => {
        const { resource, before, after } = transition
        return after && resource.directives.wait
          ? { object: after, before, origin: resource.origin, isChanged: changesLinks(transition) }
          : []
      }),
      ...outsiders.filter((object) => !isExempt(object)).map((object) => ({ object, before: object, isChanged: false }))
    ]
    const served = new Set(
      [...objects.flatMap(({ before }) => before ?? []), ...deleted]
        .filter(isRoute)
        .flatMap((route) => backendsOf(route).filter((backend) => !this.#before.linkOf(backend)))
        .flatMap(({ requests }) => requests)
    )
    for (const subject of subjects) if (isService(subject.object)) this.#judgeService(subject)
    for (const subject of subjects) if (isRoute(subject.object)) this.#judgeRoute(subject, served)
    return [...this.#findings.values()]
  }

  #judgeService(subject: Subject): void {
    const service = subject.object as Service
    const old: Service | undefined = subject.before
    const working = old ? portsOrWhole(old).filter((port) => !this.#before.linkToPods(old, port)) : []
    const isOnlyPort = old && portsOrWhole(old).length === 1 && portsOrWhole(service).length === 1
    for (const port of portsOrWhole(service)) {
      const same = working.filter(
        (one) => isOnlyPort || one?.port === port?.port || (one?.name && one.name === port?.name)
      )
      const link = this.#after.linkToPods(service, port, working.length === 0)
      if (link && !this.#isDecidedLater(link, service.metadata)) {
        const hasWorked = (link.type === 'selector' ? working : same).length > 0
        const text = `${link.text}.${link.type === 'selector' ? this.#formerPods(old) : ''}`
        const doubt = this.#doubt(link, service.metadata)
        const isBroken = this.#report(subject, text, link.path, hasWorked, doubt, namespaceOf(service))
        if (isBroken !== undefined) this.#reported.set(service, isBroken || this.#reported.get(service) === true)
      } else if (!link && old && port && same[0])
        this.#judgePortNumber(subject, port, this.#before.isDeclared(old, same[0]))
    }
  }

  /** A container may listen on a port that it does not declare, so the pods are asked once they are ready. */
  #judgePortNumber(subject: Subject, port: ServicePort, wasDeclared: boolean): void {
    const service = subject.object as Service
    if (!wasDeclared || !selectorOf(service) || this.#after.isDeclared(service, port)) return
    const text = `sends port ${port.port} to port ${port.targetPort || port.port}, which no container of its pods declares.`
    const path = ['spec', 'ports', service.spec?.ports?.indexOf(port) ?? 0]
    const isTcp = (port.protocol ?? 'TCP') === 'TCP'
    const advice = isTcp ? 'The deploy fails if they do not listen there.' : 'Make sure that they listen there.'
    const namespace = namespaceOf(service)
    const unproven = isTcp ? { namespace, name: service.metadata.name, port: port.port } : undefined
    this.#report(subject, text, path, true, advice, namespace, unproven)
  }

  #judgeRoute(subject: Subject, served: Set<string>): void {
    const former = subject.before ? backendsOf(subject.before) : []
    const backends = backendsOf(subject.object)
    const losesAll = former.some((one) => !this.#before.linkOf(one)) && backends.every((one) => this.#after.linkOf(one))
    for (const backend of backends) {
      const link = this.#after.linkOf(backend)
      if (!link || this.#isDecidedLater(link, backend)) continue
      const service = this.#after.service(backend)
      const isPruned = !service && this.#before.service(backend) !== undefined
      const hasWorked = former.some((one) => isSameBackend(one, backend))
        ? !this.#before.linkOf(backend)
        : losesAll || backend.requests.some((request) => served.has(request))
      const isOfService = link.type === 'selector' || link.type === 'target-port'
      if ((isOfService || !subject.origin) && isExempt(service ?? this.#before.service(backend))) continue
      const reported = service && isOfService ? this.#reported.get(service) : undefined
      if (reported === true || (reported === false && !hasWorked)) continue

      const name = displayName({ apiVersion: 'v1', kind: 'Service', ...backend }, this.#release)
      const text = `sends requests to ${name}, which ${isPruned ? 'is no longer in the manifests and would be pruned' : link.text}.`
      const doubt = isPruned ? undefined : this.#doubt(link, backend)
      this.#report(subject, text, backend.path, hasWorked, doubt, backend.namespace)
    }
  }

  /** Whether an object that cannot be worked out yet has a say. The wiring is judged again once it is written. */
  #isDecidedLater({ type }: BrokenLink, { namespace, name }: { namespace?: string; name: string }): boolean {
    return this.#change.objects.some(
      ({ resource: { id, object }, after }) =>
        !after &&
        id.namespace === namespace &&
        (isService(id)
          ? id.name === name
          : (isWorkload(id) || makesPods(object)) && type !== 'service' && type !== 'port')
    )
  }

  /** Why a link that looks broken may not be. */
  #doubt(link: BrokenLink, service: { namespace?: string; name: string }): string | undefined {
    const { namespace = '', name } = service
    if (link.type === 'port') return undefined
    const kind = link.type === 'service' ? 'services' : 'pods'
    if (!this.#around[kind].has(namespace))
      return `Only this release's objects were checked, because this account may not list ${kind} in ${namespace}.`

    const [old, current] = [this.#before.service(service), this.#after.service(service)]
    const words = link.type === 'service' ? [name] : Object.values((current && selectorOf(current)) ?? {})
    const remaining = new Set(this.#change.objects.map(({ resource }) => resource.key))
    const hasOwnPods =
      old && this.#before.selectedBy(old).some(({ source }) => isWorkload(source) && remaining.has(keyOfObject(source)))
    // Operators name what they make after the custom resource. While the former workload stays, nothing less is a reason.
    const operated = operatedBy(this.#change, namespace).find(
      ({ resource: { id }, before }) =>
        words.some((word) => word.includes(id.name) || word.includes(id.kind.toLowerCase())) ||
        (link.type === 'service' ? !before : !hasOwnPods)
    )
    return operated && `The operator of ${displayName(operated.resource.id, this.#release)} may still create it.`
  }

  #formerPods(old: Service | undefined): string {
    const source = old && selectorOf(old) && this.#before.selectedBy(old).find((group) => !isJob(group))?.source
    if (!source) return ''
    const key = keyOfObject(source)
    const name = displayName(idOf(source), this.#release)
    if (this.#change.deleted.some((object) => keyOfObject(object) === key))
      return ` Its pods came from ${name}, which is no longer in the manifests and would be pruned.`
    const next = this.#change.objects.find(({ resource }) => resource.key === key)?.after ?? source
    return ` Until now it selected ${name}, with the pod labels ${formatLabels(templateOf(next).labels)}.`
  }

  /** Returns whether it is a break, or undefined where it is old news. */
  #report(
    subject: Subject,
    text: string,
    path: FieldPath,
    hasWorked: boolean,
    doubt: string | undefined,
    namespace: string,
    unproven?: UnprovenPort
  ): boolean | undefined {
    const { object, origin, isChanged } = subject
    if (!hasWorked && !isChanged) return undefined
    const isBroken = hasWorked && doubt === undefined
    const name = `${displayName(idOf(object), this.#release)}${origin ? '' : ', which is not part of this release,'}`
    const advice = isBroken ? adviceOnBreak(object) : (doubt ?? 'No request will get through until that changes.')
    const message = `${name} ${text} ${advice}`
    if (!this.#findings.has(message))
      this.#findings.set(message, { isBroken, problem: problemAt(origin, message, path), namespace, unproven })
    return isBroken
  }
}

export function judgeWiring(release: ReleaseId, change: ReleaseChange, around: Surroundings): Finding[] {
  return new Wiring(release, change, around).judge()
}
