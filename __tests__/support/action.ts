import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { load } from 'js-yaml'
import { root, scratchFolder, start, writeFiles } from './processes.ts'

/** A folder with another build's action.yml and dist/, to show that a test fails without its fix. */
const buildUnderTest = process.env.KUBE_RELEASE_BUILD || root

const definitions = new Map()

function definitionIn(actionPath) {
  if (!definitions.has(actionPath))
    definitions.set(actionPath, load(readFileSync(join(actionPath, 'action.yml'), 'utf8')))
  return definitions.get(actionPath)
}

function readCommandFile(path) {
  const entries = readFileSync(path, 'utf8').matchAll(/^([\w-]+)<<(\S+)\n([\s\S]*?)\n\2$/gm)
  return Object.fromEntries([...entries].map(([, name, , value]) => [name, value]))
}

/** Starts the built action as the runner does: defaults from action.yml, files for outputs, state and summary. */
export function startAction(
  inputs,
  { cwd, env = {}, event, step = 'main', actionPath = buildUnderTest, nodeArgs = [], echo } = {}
) {
  const definition = definitionIn(actionPath)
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
  /** Runs the post step with the state that has been saved so far. `changed` replaces some of its inputs. */
  const post = (changed = {}) => {
    const state = Object.entries(readCommandFile(join(folder, 'state'))).map(([name, value]) => [
      `STATE_${name}`,
      value
    ])
    const options = { cwd, event, actionPath, step: 'post', env: { ...env, ...Object.fromEntries(state) } }
    return startAction({ ...inputs, ...changed }, options).ended
  }
  const ended = running.ended.then((end) => {
    const outputs = readCommandFile(join(folder, 'output'))
    const summary = readFileSync(join(folder, 'summary'), 'utf8')
    const resources = JSON.parse(outputs.resources || '[]')
    const byName = (field) => Object.fromEntries(resources.map((one) => [`${one.kind}/${one.name}`, one[field]]))
    return {
      ...end,
      command: inputs.command ?? 'deploy',
      outputs,
      summary,
      resources,
      status: outputs.status,
      jobs: JSON.parse(outputs.jobs || '{}'),
      changes: byName('change'),
      states: byName('state'),
      warnings: end.log.match(/^::warning.*/gm)?.join('\n') ?? '',
      everything: [end.log, summary, JSON.stringify(outputs)].join('\n'),
      post
    }
  })
  return { ...running, ended, post }
}

function exitCodeFor(status, command) {
  // A rollback is a success only where it is what was asked for.
  if (status === 'rolled-back') return command === 'rollback' || command === 'abort' ? 0 : 1
  if (status === 'held') return command === 'hold' ? 0 : 1
  return status === 'drifted' || status === 'failed' ? 1 : 0
}

/** Insists on a status, or one of several, and its exit code. Fails with the whole log, which explains a wrong one. */
export function mustBe(status, run) {
  const allowed = [status].flat()
  if (allowed.includes(run.status) && run.code === exitCodeFor(run.status, run.command)) return run
  const expected = allowed.map((one) => `${one} with exit code ${exitCodeFor(one, run.command)}`).join(' or ')
  throw new Error(`Expected ${expected}, got ${run.status} with ${run.code}:\n${run.log}`)
}
