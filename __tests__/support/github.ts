import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import Ajv from 'ajv'
import { commitHistory } from './commit-history.ts'
import { root } from './processes.ts'
import { serve } from './servers.ts'

const description = JSON.parse(
  readFileSync(join(root, 'node_modules/@octokit/openapi/generated/api.github.com.json'), 'utf8')
)
const ajv = new Ajv({ strict: false, validateFormats: false })

/** What is wrong with a request, by GitHub's own OpenAPI description. */
function violationsOf(method, template, url, body) {
  const operation = description.paths[template]?.[method.toLowerCase()]
  if (!operation) return [`${method} ${url.pathname} is not in the API`]
  const parameters = (operation.parameters ?? []).map((one) =>
    one.$ref ? description.components.parameters[one.$ref.split('/').pop()] : one
  )
  const schema = operation.requestBody?.content['application/json'].schema
  const unknown = [
    ...[...url.searchParams.keys()].filter((key) => !parameters.some(({ name }) => name === key)),
    ...Object.keys(body ?? {}).filter((key) => !schema?.properties[key])
  ]
  const problems = unknown.map((key) => `${method} ${template} has no ${key}`)
  if (schema && !ajv.validate(schema, body)) problems.push(`${method} ${template}: ${ajv.errorsText()}`)
  return problems
}

export const sha = '0123456789abcdef0123456789abcdef01234567'

/** A loopback GitHub Enterprise: commits, comments, pull requests and Deployments. `intercept` may answer a request first. */
export async function loopbackGitHub(repository = 'acme/shop') {
  const github = {
    comments: [],
    edits: [],
    deployments: [],
    pulls: new Map(),
    /** By number, where a pull request's `{ sha, ref, repository }` are not the usual ones. */
    heads: new Map(),
    /** By number, the names of a pull request's labels. */
    labels: new Map(),
    history: commitHistory(repository),
    violations: [],
    requests: [],
    intercept: () => undefined
  }
  let nextId = 1000
  const repo = '/repos/{owner}/{repo}'
  const page = (items, url) => {
    const size = Number(url.searchParams.get('per_page') ?? 30)
    const number = Number(url.searchParams.get('page') ?? 1)
    return [200, items.slice((number - 1) * size, number * size)]
  }
  const saveComment = (comment, body) => {
    if (body.length > 65_536) return [422, { message: 'Body is too long' }]
    if (!github.comments.includes(comment)) github.comments.push(comment)
    github.edits.push(body)
    return [200, Object.assign(comment, { body })]
  }
  const deployment = (id) => github.deployments.find((one) => one.id === id)
  const labelsOf = (number) => (github.labels.get(number) ?? []).map((name) => ({ name }))
  const described = (number) => {
    const head = { sha, ref: `branch-${number}`, repository, ...github.heads.get(number) }
    return {
      number,
      state: github.pulls.get(number),
      labels: labelsOf(number),
      head: { sha: head.sha, ref: head.ref, repo: head.repository && { full_name: head.repository } },
      base: { repo: { full_name: repository } }
    }
  }
  const pullsWhere = (test) => [200, [...github.pulls.keys()].map(described).filter(({ head }) => test(head))]
  const routes = {
    'GET /user': () => [403, { message: 'Resource not accessible by integration' }],
    [`GET ${repo}/issues/{issue_number}/comments`]: (number, _body, url) =>
      page(
        github.comments.filter(({ issue }) => issue === number),
        url
      ),
    [`POST ${repo}/issues/{issue_number}/comments`]: (issue, { body }) =>
      saveComment({ id: nextId++, issue, user: { login: 'github-actions[bot]', type: 'Bot' } }, body),
    [`PATCH ${repo}/issues/comments/{comment_id}`]: (id, { body }) => {
      const comment = github.comments.find((one) => one.id === id)
      return comment ? saveComment(comment, body) : [404, { message: 'Not Found' }]
    },
    [`GET ${repo}/pulls/{pull_number}`]: (number) =>
      github.pulls.has(number) ? [200, described(number)] : [404, { message: 'Not Found' }],
    [`GET ${repo}/compare/{basehead}`]: (_id, _body, url) => {
      const comparison = github.history.compare(url.pathname.split('/').at(-1))
      return comparison
        ? [200, { ...comparison, commits: page(comparison.commits, url)[1] }]
        : [404, { message: 'Not Found' }]
    },
    [`GET ${repo}/pulls`]: (_id, _body, url) =>
      url.searchParams.get('state') === 'closed'
        ? page(github.history.closedPulls(), url)
        : pullsWhere((head) => `${head.repo?.full_name.split('/')[0]}:${head.ref}` === url.searchParams.get('head')),
    // As on GitHub, a fork's pull request is not found by its commit.
    [`GET ${repo}/commits/{commit_sha}/pulls`]: (_id, _body, url) => {
      const commit = url.pathname.split('/').at(-2)
      if (github.history.has(commit)) return page(github.history.pullsOf(commit), url)
      return pullsWhere((head) => head.repo?.full_name === repository && [sha, commit].includes(head.sha))
    },
    [`GET ${repo}/deployments`]: (_id, _body, url) =>
      page(
        github.deployments.filter(({ environment }) => environment === url.searchParams.get('environment')).reverse(),
        url
      ),
    [`POST ${repo}/deployments`]: (_id, body) => {
      if (body.auto_merge !== false || body.required_contexts?.length !== 0)
        return [409, { message: 'Conflict: commit status checks failed' }]
      github.deployments.push({ ...body, id: nextId++, statuses: [] })
      return [201, github.deployments.at(-1)]
    },
    [`GET ${repo}/deployments/{deployment_id}/statuses`]: (id, _body, url) =>
      page(deployment(id).statuses.toReversed(), url),
    [`POST ${repo}/deployments/{deployment_id}/statuses`]: (id, body) => [
      201,
      { id: deployment(id).statuses.push(body) }
    ]
  }

  const { address } = await serve(async (request, response) => {
    const url = new URL(request.url, 'http://127.0.0.1')
    const body = JSON.parse((await text(request)) || 'null')
    const path = url.pathname.replace('/api/v3', '').replace(`/repos/${repository}`, repo)
    const match = (route) =>
      new RegExp(`^${route.replace(/\{(?!owner|repo)\w+\}/, '([^/]+)').replace(/[{}]/g, '\\$&')}$`).exec(
        `${request.method} ${path}`
      )
    const route = Object.keys(routes).find(match)
    github.requests.push(`${request.method} ${path}`)
    github.violations.push(...violationsOf(request.method, route?.split(' ')[1], url, body))
    const act = () => (route ? routes[route](Number(match(route)[1]), body, url) : [404, { message: 'Not Found' }])
    const [status, answer, headers] = (await github.intercept(`${request.method} ${path}`, act)) ?? act()
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(answer))
  })

  return Object.assign(github, {
    address: `${address}/api/v3`,
    inputs: { 'github-token': 'ghs_loopbackToken' },
    states: () => github.deployments.map(({ statuses }) => statuses.map(({ state }) => state)),
    /** Options for the action: a push, or with `pull` an event of that pull request. `event` is any other payload. */
    run({
      pull,
      action = 'synchronize',
      name = pull ? 'pull_request' : 'push',
      head = repository,
      number = 1,
      attempt = 1,
      commit = sha,
      event
    } = {}) {
      const state = action === 'closed' ? 'closed' : 'open'
      if (pull && !github.pulls.has(pull)) github.pulls.set(pull, state)
      const pullRequest = {
        number: pull,
        state,
        labels: labelsOf(pull),
        head: { sha, repo: { full_name: head } },
        base: { repo: { full_name: repository } }
      }
      return {
        event: event ?? (pull ? { action, number: pull, pull_request: pullRequest } : {}),
        env: {
          GITHUB_API_URL: `${address}/api/v3`,
          GITHUB_SERVER_URL: 'https://github.example',
          GITHUB_REPOSITORY: repository,
          GITHUB_EVENT_NAME: name,
          GITHUB_SHA: commit,
          GITHUB_WORKFLOW: 'deploy',
          GITHUB_RUN_ID: String(9000 + number),
          GITHUB_RUN_NUMBER: String(number),
          GITHUB_RUN_ATTEMPT: String(attempt)
        }
      }
    }
  })
}
