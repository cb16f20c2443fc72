import { pause } from '../system/signals.ts'
import type { RegistryAccess } from './access.ts'
import { anonymous, type FoundLogins, type Login } from './rules/login.ts'

/** The logins to try for one image. */
export class Keyring {
  /** Why there may be fewer logins than the user thinks. It grows as they are tried. */
  readonly troubles: string[]
  readonly #ofPod: Login[]
  readonly #ofDocker: () => Promise<FoundLogins>
  readonly #access: RegistryAccess

  constructor(ofPod: FoundLogins, ofDocker: () => Promise<FoundLogins>, access: RegistryAccess) {
    this.troubles = [...ofPod.troubles]
    this.#ofPod = ofPod.logins
    this.#ofDocker = ofDocker
    this.#access = access
  }

  /** The pod's come first: the node pulls with them, and they start no program. */
  async *[Symbol.asyncIterator](): AsyncGenerator<Login> {
    yield* this.#ofPod
    const { waitMs, signal } = this.#access
    const ofDocker = this.#ofDocker()
    // A helper that waits for a passphrase must not use up the time of a public image.
    const isSlow = !(await Promise.race([ofDocker, pause(waitMs / 2, signal).catch(() => undefined)]))
    if (isSlow && !signal.aborted) yield anonymous
    const { logins, troubles } = await ofDocker
    this.troubles.push(...troubles)
    yield* logins
    if (!isSlow) yield anonymous
  }
}
