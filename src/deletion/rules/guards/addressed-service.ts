// A Service that no route leads to can still be the address that a workload was given.
import { leavesOf } from '../../../manifest/encrypted.ts'
import { foldStringData } from '../../../manifest/normalize.ts'
import { listAt, textAt } from '../../../model/field-path.ts'
import { kindAndName } from '../../../model/identity.ts'
import { fromBase64 } from '../../../model/json.ts'
import { isKind, isService, Kind } from '../../../model/kinds.ts'
import { isFields, namespaceOf, type KubeObject } from '../../../model/object.ts'
import { containersIn, makesPods } from '../../../model/pod-spec.ts'
import { selectorOf, selectsPodsOf, type Service } from '../../../workloads/selectors.ts'
import { allowsLossOf, protectWhere, withAdviceToAllow, type Deletion, type DeletionPolicy } from '../deletion.ts'

type Setting = [name: string, value: string]

function settingsOf(object: KubeObject): Setting[] {
  if (isKind(object, Kind.configMap, Kind.secret)) {
    const { data } = foldStringData(object)
    const decode = isKind(object, Kind.secret) ? fromBase64 : String
    return Object.entries(isFields(data) ? data : {}).map(([name, value]) => [name, decode(String(value))])
  }
  return containersIn(object).flatMap((container) => [
    ...listAt(container, 'env').map((one): Setting => [textAt(one, 'name') ?? '', textAt(one, 'value') ?? '']),
    ...leavesOf([container.command, container.args]).map(({ text }): Setting => ['', text])
  ])
}

function addresses(object: KubeObject, service: Service): boolean {
  const { name, namespace } = service.metadata
  if (namespaceOf(object) !== namespace) return false
  if (isKind(object, Kind.statefulSet) && textAt(object, 'spec', 'serviceName') === name) return true
  const host = `${name}(\\.${namespace}(\\.svc[\\w.]*)?)?`
  const ports = (service.spec?.ports ?? []).map(({ port }) => port).join('|') || '\\d+'
  const inText = new RegExp(
    `(://|@)${host}(?![\\w.-])|(?<![\\w./-])(${host}:(${ports})|${name}\\.${namespace}\\.svc)\\b`
  )
  return settingsOf(object).some(([key, value]) => inText.test(value) || (/host/i.test(key) && value === name))
}

/** Keeps a Service from the prune while its pods stay, and an object that stays has its address. */
export function spareAddressedServices(
  deletions: Deletion[],
  staying: KubeObject[],
  policy: DeletionPolicy
): Deletion[] {
  return protectWhere(deletions, (entry, live) => {
    if (!isService(entry) || entry.isCopy || allowsLossOf(entry, policy)) return undefined
    const hasPods = !selectorOf(live) || staying.some((object) => makesPods(object) && selectsPodsOf(live, object))
    const user = hasPods ? staying.find((object) => addresses(object, live)) : undefined
    return user && withAdviceToAllow(entry, `${kindAndName(user)} still has its address`)
  })
}
