import type { V1Service } from '@kubernetes/client-node'
import { listAt, textAt } from '../model/field-path.ts'
import { isFields, isSubset, namespaceOf, type KubeObject, type Labels, type Typed } from '../model/object.ts'
import { templateOf } from '../model/pod-spec.ts'

/** Whether a LabelSelector selects an object with these labels. An empty one selects all, and a missing one none. */
export function selectsLabels(selector: unknown, labels: Record<string, string>): boolean {
  const holds = (expression: unknown): boolean => {
    const value = labels[textAt(expression, 'key') ?? '']
    const operator = textAt(expression, 'operator')
    const isMet =
      operator === 'In' || operator === 'NotIn' ? listAt(expression, 'values').includes(value) : value !== undefined
    return operator === 'NotIn' || operator === 'DoesNotExist' ? !isMet : isMet
  }
  return (
    isFields(selector) && isSubset(selector.matchLabels, labels) && listAt(selector, 'matchExpressions').every(holds)
  )
}

export type Service = Typed<V1Service>

/** Undefined for a Service whose endpoints do not come from pods. */
export function selectorOf({ spec }: Service): Labels | undefined {
  return spec?.type !== 'ExternalName' && Object.keys(spec?.selector ?? {}).length > 0 ? spec?.selector : undefined
}

/** Whether a Service selects a pod, or the pods that a workload makes. */
export function selectsPodsOf(service: KubeObject, source: KubeObject): boolean {
  const selector = selectorOf(service)
  return !!selector && namespaceOf(service) === namespaceOf(source) && isSubset(selector, templateOf(source).labels)
}
