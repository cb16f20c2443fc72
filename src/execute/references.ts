import { resolveDeferred } from '../manifest/deferred.ts'
import { messageOf } from '../model/problem.ts'
import type { DesiredRelease } from '../plan/desired-release.ts'
import { Names } from '../plan/names.ts'
import { warn } from '../session/session.ts'
import type { ExecutionContext } from './context.ts'

/** A value with its references filled in from the objects as they now are. */
export function resolveReferences<T>({ session, runs }: ExecutionContext, value: T): T {
  let names: Names | undefined
  return resolveDeferred(value, (name) => {
    names ??= new Names([...runs.values()].map(({ change }) => change.resource))
    return runs.get(names.find(name, session.release.namespace).key)?.latest
  }).value
}

/** A mistake in a closing text is no reason to fail a deploy that works. */
export function resolveClosingTexts(context: ExecutionContext, desired: DesiredRelease): void {
  for (const input of ['notes', 'url'] as const) {
    try {
      if (desired[input]) context.result[input] = resolveReferences(context, desired[input])
    } catch (error) {
      warn(context.session, `Input ${input}: ${messageOf(error)}`)
    }
  }
}
