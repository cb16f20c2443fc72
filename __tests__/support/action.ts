import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { load } from 'js-yaml'
import { root, scratchFolder, start, writeFiles } from './processes.ts'

const definition = load(readFileSync(join(root, 'action.yml'), 'utf8'))

function readCommandFile(path) {
  const entries = readFileSync(path, 'utf8').matchAll(/^([\w-]+)<<(\S+)\n([\s\S]*?)\n\2$/gm)
  return Object.fromEntries([...entries].map(([, name, , value]) => [name, value]))
}

/** Starts the built action as the runner does: defaults from action.yml, files for outputs, state and summary. */
export function startAction(
  inputs,
  { cwd, env = {}, event, step = 'main', actionPath = root, nodeArgs = [], echo } = {}
) {
  const folder = scratchFolder()
  writeFiles(folder, { output: '', state: '', summary: '', 'event.json': JSON.stringify(event ?? {}) })
  const defaults = Object.entries(definition.inputs).map(([name, input]) => [
    name,
    name === 'github-token' ? '' : (input.default ?? '')
  ])
  const variables = Object.entries({ ...Object.fromEntries(defaults), ...inputs }).map(([name, value]) => [
    `INPUT_${name.toUpperCase()}`,
    [value].flat().join('\n')
  ])
  const running = start(process.execPath, [...nodeArgs, join(actionPath, definition.runs[step])], {
    cwd,
    echo,
    env: {
      HOME: folder,
      RUNNER_TEMP: folder,
      GITHUB_OUTPUT: join(folder, 'output'),
      GITHUB_STATE: join(folder, 'state'),
      GITHUB_STEP_SUMMARY: join(folder, 'summary'),
      GITHUB_EVENT_PATH: join(folder, 'event.json'),
      ...Object.fromEntries(variables),
      ...env
    }
  })
  const ended = running.ended.then((end) => {
    const outputs = readCommandFile(join(folder, 'output'))
    const summary = readFileSync(join(folder, 'summary'), 'utf8')
    const resources = JSON.parse(outputs.resources || '[]')
    const state = Object.entries(readCommandFile(join(folder, 'state'))).map(([name, value]) => [
      `STATE_${name}`,
      value
    ])
    return {
      ...end,
      outputs,
      summary,
      resources,
      status: outputs.status,
      jobs: JSON.parse(outputs.jobs || '{}'),
      changes: Object.fromEntries(resources.map(({ kind, name, change }) => [`${kind}/${name}`, change])),
      everything: [end.log, summary, JSON.stringify(outputs)].join('\n'),
      post: () => startAction(inputs, { cwd, event, step: 'post', env: { ...env, ...Object.fromEntries(state) } }).ended
    }
  })
  return { ...running, ended }
}

/** Fails with the whole log, which is what explains a wrong status. */
export function mustBe(status, run) {
  const code = status === 'failed' ? 1 : 0
  if (run.status === status && (run.code === code || status === 'rolled-back')) return run
  throw new Error(`Expected ${status}, got ${run.status} with exit code ${run.code}:\n${run.log}`)
}
