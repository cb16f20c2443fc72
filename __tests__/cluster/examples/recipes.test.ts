import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { load } from 'js-yaml'
import { actIn } from '../../support/act.ts'
import { admin, kubeconfig, sandbox, toolEnv, toYaml } from '../../support/cluster.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { readPage, samplesIn } from '../../support/manual.ts'
import { configMap, failing, secret } from '../../support/objects.ts'
import { trustIssuer } from '../../support/oidc-issuer.ts'
import { eventually, mustRun, scratchFolder, start, writeFiles } from '../../support/processes.ts'
import { serve } from '../../support/servers.ts'

const { page, text } = readPage('docs/recipes.md')

/** A repository with this section's workflow, as it is printed. */
async function recipe(heading) {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  const section = text.split(/^## /m).find((part) => part.startsWith(`${heading}\n`))
  const sampleIn = (language) =>
    samplesIn({ page, text: section.replaceAll('shop-production', box.namespace) }, language)[0].sample
  const declare = (...objects) => box.write({ 'k8s/all.yaml': toYaml(objects) })
  box.write({ 'recipe.yml': sampleIn('yaml') })
  declare(configMap('settings', { a: 'first' }))
  const { act, git } = await actIn(box, github)
  const run = (name, event, args) => act(join(box.cwd, 'recipe.yml'), name, event, args)
  return { box, github, git, sampleIn, declare, run }
}

test.concurrent('the report reaches a chat, after a failure too, as text and without secrets', async () => {
  const { declare, run } = await recipe('Post the report to a chat')
  const messages = []
  const { address } = await serve(async (request, response) => {
    messages.push((await json(request)).text)
    response.end()
  })
  const push = () => run('push', {}, ['-s', `CHAT_WEBHOOK=${address}/hook`])
  await push()
  declare(configMap('settings'), secret('login', { key: 'hush-hush' }), configMap('"$(id)" hush-hush'))
  await expect(push()).rejects.toThrow('Job failed')
  expect(messages).toEqual([expect.stringContaining('**Deployed** `shop`'), expect.stringContaining('**Failed**')])
  expect(messages[1]).toContain('$(id)')
})

/** act runs these in place of the two actions, which it could only download. */
function branchDeployStandIns(repository) {
  const folder = scratchFolder()
  const outputs = ['continue', 'noop', 'sha']
  const composite = (fields, run) =>
    JSON.stringify({ ...fields, runs: { using: 'composite', steps: [{ id: 'step', shell: 'sh', run }] } })
  writeFiles(folder, {
    'branch-deploy/action.yml': composite(
      { outputs: Object.fromEntries(outputs.map((name) => [name, { value: `\${{ steps.step.outputs.${name} }}` }])) },
      'echo "$BRANCH_OUTPUTS" | tr " " "\\n" >>"$GITHUB_OUTPUT"'
    ),
    'checkout/action.yml': composite(
      { inputs: { ref: {} } },
      `git init -q && git fetch -q ${repository} \${{ inputs.ref }} && git checkout -q FETCH_HEAD`
    )
  })
  return [`github/branch-deploy@v12=${folder}/branch-deploy`, `actions/checkout@v5=${folder}/checkout`].flatMap(
    (action) => ['--local-repository', action]
  )
}

test.concurrent(
  'a comment plans or deploys the commit that branch-deploy names, and any other does nothing',
  async () => {
    const { box, github, git, declare, run } = await recipe('Deploy from a comment')
    await git('checkout', '-qb', 'feature')
    declare(configMap('settings', { a: 'from the branch' }))
    await git('commit', '-qam', 'Change the settings')
    const head = await git('rev-parse', 'HEAD')
    await git('checkout', '-q', '-')
    github.pulls.set(5, 'open')
    const args = [
      ...branchDeployStandIns(box.cwd),
      ...['-s', `STAGING_KUBECONFIG=${btoa(kubeconfig({ namespace: box.namespace }))}`]
    ]
    const comment = (outputs) =>
      run('issue_comment', { issue: { number: 5, pull_request: {} } }, [...args, '--env', `BRANCH_OUTPUTS=${outputs}`])

    await comment('continue=')
    expect(github.comments).toEqual([])
    await comment(`continue=true noop=true sha=${head}`)
    expect([await box.records(), github.comments[0].body]).toEqual([[], expect.stringContaining('**Plan**')])
    expect(await comment(`continue=true noop=false sha=${head}`)).not.toContain('::warning')
    expect([await box.value('settings'), github.comments]).toEqual([
      'from the branch',
      [expect.objectContaining({ issue: 5, body: expect.stringContaining(head.slice(0, 7)) })]
    ])
  }
)

test.concurrent('regions are deployed in turn, and a failure is rolled back and stops the next', async () => {
  const [{ box: eu, github, declare, run }, us] = [await recipe('Several regions in turn'), await sandbox()]
  const args = Object.entries({ EU: eu, US: us }).flatMap(([region, { namespace }]) => [
    '-s',
    `${region}_KUBECONFIG=${btoa(kubeconfig({ namespace }))}`
  ])
  const values = () => Promise.all([eu, us].map((region) => region.value('settings')))
  declare(configMap('settings', { a: 'one in ${vars.REGION}' }))
  await run('push', {}, args)
  expect([await values(), github.deployments.map(({ environment }) => environment)]).toEqual([
    ['one in eu', 'one in us'],
    ['production-eu', 'production-us']
  ])

  declare(configMap('settings', { a: 'two in ${vars.REGION}' }), failing('broken'))
  await expect(run('push', {}, args)).rejects.toThrow('Failed and rolled back')
  expect([await values(), await us.statuses()]).toEqual([['one in eu', 'one in us'], ['deployed']])
})

test.concurrent(
  "a cluster that trusts GitHub's token lets in that environment alone, and a token is renewed",
  async () => {
    const { box, sampleIn, run } = await recipe("A cluster that trusts GitHub's OIDC token")
    const signToken = await trustIssuer(load(sampleIn('yaml partial')))
    const tokenFor = (sub, aud, seconds = 300) =>
      signToken({ sub, aud, repository_owner: /:(\w+)\//.exec(sub)[1], exp: Math.floor(Date.now() / 1000) + seconds })
    const production = 'repo:acme/shop:environment:production'
    const isAccepted = async (token) =>
      (await start('kubectl', ['--token', token, 'auth', 'whoami'], { env: toolEnv }).ended).code === 0
    await mustRun('sh', ['-ec', sampleIn('sh')], { env: toolEnv })
    await eventually(() => isAccepted(tokenFor(production, 'shop-cluster')), 150_000)
    expect(await isAccepted(tokenFor('repo:stranger/shop:environment:production', 'shop-cluster'))).toBe(false)

    const push = async (subject) => {
      const issued = []
      const { address } = await serve(({ url, headers }, response) => {
        if (headers.authorization !== 'Bearer of-this-job') return response.writeHead(401).end()
        const audience = new URL(url, 'http://127.0.0.1').searchParams.get('audience')
        issued.push(tokenFor(subject, audience, issued.length === 0 ? -60 : 300))
        response.end(JSON.stringify({ value: issued.at(-1) }))
      })
      const log = await run(
        'push',
        {},
        [
          ['--env', `ACTIONS_ID_TOKEN_REQUEST_URL=${address}/token?api-version=2.0`],
          ['--env', 'ACTIONS_ID_TOKEN_REQUEST_TOKEN=of-this-job'],
          ['--var', `CLUSTER_URL=${admin.cluster.server}`],
          ['--var', `CLUSTER_CA=${admin.cluster['certificate-authority-data']}`]
        ].flat()
      )
      return { log, issued }
    }
    await expect(push('repo:acme/shop:pull_request')).rejects.toThrow('forbidden')
    const { log, issued } = await push(production)
    expect([await box.value('settings'), issued.length]).toEqual(['first', 2])
    for (const unwanted of [...issued, '::warning']) expect(log).not.toContain(unwanted)
  }
)
