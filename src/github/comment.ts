import type { ReleaseId } from '../model/identity.ts'
import { statusOf, type Common, type GitHubApi, type Rest } from './api.ts'

/** A comment holds 65,536 characters. */
export const commentLimit = 62_000

/** Tells one release's comment from another's. The cluster is unknown where the run could not read its kubeconfig. */
export interface CommentKey {
  release: ReleaseId
  cluster?: string
}

const markerOf = ({ release, cluster }: CommentKey): string =>
  `<!-- kube-release ${release.name} ${release.namespace || '?'} ${cluster ?? '?'} -->`

/** The marker must come first: in a quotation it stands behind a `>`. */
function isFor({ release, cluster }: CommentKey, body: string | undefined): boolean {
  const [, name, namespace, place] = /^<!-- kube-release (\S+) (\S+) (\S+) -->/.exec(body ?? '') ?? []
  const agrees = (theirs: string | undefined, ours: string | undefined): boolean =>
    theirs === '?' || !ours || theirs === ours
  return name === release.name && agrees(namespace, release.namespace) && agrees(place, cluster)
}

async function findOwn(rest: Rest, common: Common, pullRequest: number, key: CommentKey): Promise<number | undefined> {
  let login: string | undefined
  for (let page = 1; ; page++) {
    const { data, headers } = await rest.issues.listComments({
      ...common,
      issue_number: pullRequest,
      per_page: 100,
      page
    })
    for (const { id, user } of data.filter(({ body }) => isFor(key, body))) {
      if (user?.type === 'Bot') return id
      // A person's comment is ours only with that person's token. The workflow's token cannot ask who it is.
      login ??= await rest.users.getAuthenticated({ request: common.request }).then(
        ({ data: self }) => self.login,
        () => ''
      )
      if (user?.login === login) return id
    }
    if (data.length < 100 && !headers.link?.includes('rel="next"')) return undefined
  }
}

/** One release's comment on one pull request. */
export class Comment {
  readonly #api: GitHubApi
  readonly #pullRequest: number
  readonly #key: CommentKey
  #id?: number

  constructor(api: GitHubApi, pullRequest: number, key: CommentKey) {
    this.#api = api
    this.#pullRequest = pullRequest
    this.#key = key
  }

  write(markdown: string, only?: 'if-present' | 'if-absent'): Promise<void> {
    const body = `${markerOf(this.#key)}\n${markdown}`
    return this.#api.call(async (rest, common) => {
      this.#id ??= await findOwn(rest, common, this.#pullRequest, this.#key)
      if (only === (this.#id ? 'if-absent' : 'if-present')) return
      if (this.#id) {
        try {
          await rest.issues.updateComment({ ...common, comment_id: this.#id, body })
          return
        } catch (error) {
          // Someone deleted it meanwhile.
          if (statusOf(error) !== 404) throw error
          this.#id = undefined
        }
      }
      this.#id = (await rest.issues.createComment({ ...common, issue_number: this.#pullRequest, body })).data.id
    })
  }
}
