import { statusOf, type Common, type GitHubApi, type Rest } from './api.ts'
import { matchOf, stampOf, type ReleaseKey, type Stamp } from './release-key.ts'

function markerOf(key: ReleaseKey): string {
  const { release, namespace = '?', cluster = '?' } = stampOf(key)
  return `<!-- kube-release ${release} ${namespace} ${cluster} -->`
}

/** The marker must come first: in a quotation it stands behind a `>`. */
function stampIn(body: string | undefined): Stamp {
  const words = /^<!-- kube-release (\S+) (\S+) (\S+) -->/.exec(body ?? '') ?? []
  const [, release, namespace, cluster] = words.map((word) => (word === '?' ? undefined : word))
  return { release, namespace, cluster }
}

async function findOwn(rest: Rest, common: Common, pullRequest: number, key: ReleaseKey): Promise<number | undefined> {
  let login: Promise<string> | undefined
  // A person's comment is ours only with that person's token. The workflow's token cannot ask who it is.
  const ownLogin = (): Promise<string> =>
    (login ??= rest.users.getAuthenticated({ request: common.request }).then(
      ({ data }) => data.login,
      () => ''
    ))
  let possible: number | undefined
  for (let page = 1; ; page++) {
    const paging = { per_page: 100, page }
    const { data, headers } = await rest.issues.listComments({ ...common, issue_number: pullRequest, ...paging })
    for (const { id, user, body } of data) {
      const match = matchOf(key, stampIn(body))
      if (!match || (user?.type !== 'Bot' && user?.login !== (await ownLogin()))) continue
      if (match === 'exact') return id
      possible ??= id
    }
    if (data.length < 100 && !headers.link?.includes('rel="next"')) return possible
  }
}

/** One release's comment on one pull request. */
export class Comment {
  readonly #api: GitHubApi
  readonly #pullRequest: number
  readonly #key: ReleaseKey
  #id?: number

  constructor(api: GitHubApi, pullRequest: number, key: ReleaseKey) {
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
