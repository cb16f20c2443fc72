/** What a name such as `Ready`, `ReconcileError` or `Setting up primary` says, if it is true of an object. */
export type Meaning = 'good' | 'busy' | 'bad'

const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/))

const vocabulary: Record<Meaning, Set<string>> = {
  bad: setOf(`
    aborted broken conflict conflicted crash crashed degraded denied err error errored errors exceeded fail failed
    failing failure failures fatal faulted invalid lost misconfigured missing rejected stalled timeout unable
    unavailable unhealthy unreachable unrecoverable unschedulable`),
  busy: setOf(`
    applying bootstrapping building configuring creating deleting deploying expanding importing initialising
    initializing installing migrating pending preparing processing progress progressing provisioning queued
    reconciling recovering restarting restoring rolling scaling scheduling setting starting syncing terminating
    updating upgrading waiting`),
  good: setOf(`
    accepted admitted applied available bound complete completed compliant configured deployed established healthy
    initialized installed programmed provisioned ready reconciled resolved scheduled succeeded success successful
    synced valid validated`)
}

/** These describe a state well. As a condition's type, `Active=False` or `Warning=True` is no fault. */
const stateVocabulary: Record<Meaning, Set<string>> = {
  bad: setOf('red warning'),
  busy: setOf('yellow unknown'),
  good: setOf('active green ok online operational running stable')
}

const negations = setOf('no non not')

function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z\d])([A-Z])|([A-Z])(?=[A-Z][a-z])/g, '$1$3 $2')
  return spaced.toLowerCase().match(/[a-z]+/g) ?? []
}

function meaningIn(words: string[], ...vocabularies: Record<Meaning, Set<string>>[]): Meaning | undefined {
  return (['bad', 'busy', 'good'] as const).find((meaning) =>
    vocabularies.some((known) => words.some((word) => known[meaning].has(word)))
  )
}

/** `NotReady` is bad and `NoErrors` is good. `PartiallyReady` and `PartiallyFailed` are both bad. */
function negate(meaning: Meaning | undefined, words: string[]): Meaning | undefined {
  if (meaning === 'good' && words.includes('partially')) return 'bad'
  if (!words.some((word) => negations.has(word))) return meaning
  return meaning === 'good' ? 'bad' : meaning === 'bad' ? 'good' : undefined
}

/** For a condition's type or reason. The last word decides, as in `ErrorPagesReady`, or else the first, as in `InvalidSpec`. */
export function meaningOfName(name: string): Meaning | undefined {
  const words = wordsOf(name)
  if (words.slice(-3).join('') === 'uptodate') return negate('good', words)
  return negate(meaningIn(words.slice(-1), vocabulary) ?? meaningIn(words.slice(0, 1), vocabulary), words)
}

/** For a phase, which may be a whole sentence. Its worst word decides. */
export function meaningOfState(state: string): Meaning | undefined {
  const words = wordsOf(state)
  const meanings = words.map((word, index) =>
    negate(meaningIn([word], vocabulary, stateVocabulary), words.slice(Math.max(0, index - 1), index))
  )
  return (['bad', 'busy', 'good'] as const).find((meaning) => meanings.includes(meaning))
}
