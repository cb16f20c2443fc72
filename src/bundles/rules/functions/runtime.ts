import type { Files, Folder, Functions } from '../bundle.ts'
import { mountPath, quote } from '../entry-point.ts'

export interface Program {
  /** Each function's module, as a path in `files`. */
  modules: Record<string, string>
  /** By their paths in the workspace. */
  files: Folder
  dependencies: Record<string, string>
  /** Some TypeScript is more than annotations, such as an enum. */
  needsTransform: boolean
}

/** An emptyDir, because /scripts is read-only, and so may be the image. Any user can write to it. */
export const installMount = { name: 'kube-release-functions', mountPath: '/kube-release' }

const shipped = 'kube-release-functions'
const installed = `${installMount.mountPath}/functions`

/** Where a file of the workspace is in the pod. */
export const installedPath = (path: string): string => `${installed}/workspace/${path}`

const runner = `import Module from 'node:module'
import { pathToFileURL } from 'node:url'
import { inspect } from 'node:util'

const [name, path] = process.argv.splice(2, 2)

// Without this, Node wants a file extension in an import such as dayjs/plugin/utc.
Module.registerHooks?.({
  resolve(specifier, context, next) {
    try {
      return next(specifier, context)
    } catch (error) {
      if (!['ERR_MODULE_NOT_FOUND', 'ERR_UNSUPPORTED_DIR_IMPORT'].includes(error.code)) throw error
      try {
        return next(pathToFileURL(Module.createRequire(context.parentURL).resolve(specifier)).href, context)
      } catch {
        throw error
      }
    }
  }
})

// Process 1 does not die of a signal by itself.
for (const [signal, code] of process.pid === 1 ? [['SIGINT', 130], ['SIGTERM', 143]] : []) {
  process.prependListener(signal, () => process.listenerCount(signal) > 1 || process.exit(code))
}

try {
  const { default: exported } = await import(pathToFileURL(path))
  const run = typeof exported === 'function' ? exported : exported?.default
  if (typeof run !== 'function') throw new TypeError('Its default export is not a function.')
  await run(...process.argv.slice(2))
} catch (error) {
  if (error instanceof Error) console.error(error)
  // Last, because a report shows the end of the log.
  const message = typeof error === 'string' ? error : error?.message || (error instanceof Error ? error.name : inspect(error))
  console.error('kube-release: function ' + name + ' failed: ' + message)
  process.exitCode = 1
}

// An open connection or a timer must not keep the Job running.
for (const stream of [process.stdout, process.stderr]) await new Promise((done) => stream.write('', done))
process.exit()
`

function launcher(name: string, module: string, needsTransform: boolean): string {
  const flags = ['--disable-warning=ExperimentalWarning', '--disable-warning=MODULE_TYPELESS_PACKAGE_JSON']
  if (needsTransform) flags.push('--experimental-transform-types')
  return `#!/bin/sh\nexec node ${flags.join(' ')} ${installed}/run.mjs ${name} ${quote(installedPath(module))} "$@"\n`
}

/** The pod's Node removes the types, so that the ConfigMap does not depend on the Node that deploys it. */
export function packProgram({ modules, files, dependencies, needsTransform }: Program): Functions {
  const sorted = Object.fromEntries(Object.entries(dependencies).sort(([a], [b]) => (a < b ? -1 : 1)))
  const own: Files = { 'run.mjs': runner, 'package.json': `${JSON.stringify({ dependencies: sorted }, null, 2)}\n` }
  const packed: Folder = {}
  for (const [name, module] of Object.entries(modules)) packed[name] = launcher(name, module, needsTransform)
  for (const [name, text] of Object.entries(own)) packed[`${shipped}/${name}`] = text
  for (const [path, content] of Object.entries(files)) packed[`${shipped}/workspace/${path}`] = content

  // A restarted container finds the last one's copy.
  const installation = [`rm -rf ${installed}`, `cp -RL ${mountPath}/${shipped} ${installed}`]
  if (Object.keys(dependencies).length > 0) {
    const flags = '--install-links --no-save --no-package-lock --no-audit --no-fund --no-update-notifier'
    installation.push(`npm install --prefix ${installed} --cache ${installMount.mountPath}/npm ${flags}`)
  }
  const packages = `${installed}/node_modules`
  const variables = [`PATH="$PATH:${packages}/.bin"`, `NODE_PATH="\${NODE_PATH:+$NODE_PATH:}${packages}"`]
  return { files: packed, installation, variables }
}
