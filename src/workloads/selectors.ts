import { listAt, textAt } from '../model/field-path.ts'
import { isFields, isSubset } from '../model/object.ts'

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
