import { EVENT_ID, getScalarValue, type Event } from 'js-yaml'
import type { FieldPath, PathStep } from '../model/field-path.ts'

interface Child {
  key?: string
  offset: number
  children: Child[]
  scalar?: string
}

function offsetOf(event: Event): number {
  if (event.type === EVENT_ID.SCALAR) return event.valueStart
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart
  return 'start' in event ? event.start : 0
}

function toTree(source: string, events: Event[]): Child {
  let next = 1
  const read = (): Child => {
    const event = events[next++] as Event
    const node: Child = { offset: offsetOf(event), children: [] }
    if (event.type === EVENT_ID.SCALAR) node.scalar = getScalarValue(source, event)
    if (event.type !== EVENT_ID.MAPPING && event.type !== EVENT_ID.SEQUENCE) return node
    while (events[next]?.type !== EVENT_ID.POP) {
      const first = read()
      node.children.push(
        event.type === EVENT_ID.MAPPING ? { ...read(), key: first.scalar, offset: first.offset } : first
      )
    }
    next++
    return node
  }
  return read()
}

function childAt(node: Child, step: PathStep): Child | undefined {
  if (typeof step === 'number') return node.children[step]
  if (typeof step === 'string') return node.children.findLast(({ key }) => key === step)
  return node.children.find((item) => childAt(item, step.field)?.scalar === step.value)
}

export function newlinesBefore(text: string, offset: number): number {
  let lines = 0
  for (let at = text.indexOf('\n'); at !== -1 && at < offset; at = text.indexOf('\n', at + 1)) lines++
  return lines
}

/** Counts lines from 0 at the document's start. */
export function firstLineOf(source: string, events: Event[]): number {
  return newlinesBefore(source, events[1] ? offsetOf(events[1]) : 0)
}

/** Finds the line of a field, or of its nearest parent that is written out. */
export function lineFinder(source: string, events: Event[]): (path: FieldPath) => number {
  const root = toTree(source, events)
  return (path) => {
    let node = root
    for (const step of path) {
      const child = childAt(node, step)
      if (!child) break
      node = child
    }
    return newlinesBefore(source, node.offset)
  }
}
