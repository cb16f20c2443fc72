/**
 * Each key after those that it depends on, and the first cycle, if there is one. The edge that closes a cycle is ignored.
 * It keeps its own stack, because a chain can be thousands long.
 */
export function topologicalOrder(
  keys: Iterable<string>,
  dependenciesOf: (key: string) => string[]
): { order: string[]; cycle?: string[] } {
  const finished = new Set<string>()
  const onPath = new Set<string>()
  const path: { key: string; rest: Iterator<string> }[] = []
  let cycle: string[] | undefined
  const enter = (key: string): void => {
    if (onPath.has(key)) cycle ??= [...onPath].slice([...onPath].indexOf(key))
    else if (!finished.has(key)) {
      onPath.add(key)
      path.push({ key, rest: dependenciesOf(key).values() })
    }
  }
  for (const key of keys) {
    enter(key)
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.rest.next()
      if (!next.done) enter(next.value)
      else {
        path.pop()
        onPath.delete(top.key)
        finished.add(top.key)
      }
    }
  }
  return { order: [...finished], cycle }
}
