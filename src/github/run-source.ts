import type { Settings } from '../inputs/inputs.ts'
import { remembered } from '../model/collections.ts'
import type { PullRequest, PullRequestState } from '../preview/rules/pull-request.ts'
import type { Ask } from './ask.ts'
import type { RunContext } from './context.ts'
import { getPullRequest, pullRequestOfCommit } from './pull-requests.ts'

const permission = 'pull-requests: read'

/** Which commit and pull request a run is for. An input wins, then the event, and GitHub is asked for the rest. */
export class RunSource {
  readonly #settings: Settings
  readonly #context: RunContext
  readonly #ask: Ask
  readonly #details = new Map<number, Promise<PullRequest | undefined>>()
  #pullRequest?: Promise<PullRequest | undefined>

  constructor(settings: Settings, context: RunContext, ask: Ask) {
    this.#settings = settings
    this.#context = context
    this.#ask = ask
  }

  /** Undefined where it is a pull request's head that cannot be learned: the default branch's would be wrong. */
  async commit(): Promise<string | undefined> {
    const { commit, pullRequest, preview, command } = this.#settings
    const { event, run } = this.#context
    const stated = commit?.toLowerCase() ?? event.commit
    const number = preview || event.pullRequest ? (pullRequest ?? event.pullRequest?.number) : undefined
    if (stated || !number) return stated ?? run.commit
    return command === 'deploy' ? (await this.#detailsOf(number))?.head : undefined
  }

  pullRequest(): Promise<PullRequest | undefined> {
    return (this.#pullRequest ??= this.#find())
  }

  /** A push is the repository's own code, whatever pull request it came from. */
  async isForkCode(): Promise<boolean | undefined> {
    const { event } = this.#context
    const { preview, pullRequest: named } = this.#settings
    if (event.isFork) return true
    const found = preview || named || event.pullRequest ? await this.pullRequest() : undefined
    if (!found) return false
    const known = found.isFork === undefined ? await this.#detailsOf(found.number) : found
    return known?.isMerged ? false : known?.isFork
  }

  /** Never cached. */
  async stateOf(number: number): Promise<PullRequestState | undefined> {
    const failure = `The state of pull request ${number} could not be read`
    return (await this.#ask(failure, permission, (api) => getPullRequest(api, number)))?.state
  }

  async #find(): Promise<PullRequest | undefined> {
    const { event } = this.#context
    const named = this.#settings.pullRequest
    const found: PullRequest | undefined =
      named && named !== event.pullRequest?.number
        ? { number: named, isClosed: false }
        : (event.pullRequest ?? (await this.#ofCommit()))
    // Only a preview depends on where the code comes from.
    if (!found || !this.#settings.preview) return found
    return { ...found, isFork: event.isFork || (found.isFork ?? (await this.#detailsOf(found.number))?.isFork) }
  }

  async #ofCommit(): Promise<PullRequest | undefined> {
    const { isOnIssue, branch } = this.#context.event
    const commit = await this.commit()
    if (!commit || (isOnIssue && !this.#settings.commit)) return undefined
    return this.#ask("The commit's pull request could not be found", permission, (api) =>
      pullRequestOfCommit(api, commit, branch)
    )
  }

  #detailsOf(number: number): Promise<PullRequest | undefined> {
    return remembered(this.#details, number, () =>
      this.#ask(`Pull request ${number} could not be read`, permission, (api) => getPullRequest(api, number))
    )
  }
}
