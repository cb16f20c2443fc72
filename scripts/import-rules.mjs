// ESLint rules about which file imports which. eslint-plugin-import's no-cycle would let imports of types pass.
import { existsSync, readFileSync } from 'node:fs'
import { dirname, relative, resolve } from 'node:path'
import typescript from 'typescript'

const imported = new Map()

function importsOf(file) {
  if (!imported.has(file)) {
    const { importedFiles } = typescript.preProcessFile(existsSync(file) ? readFileSync(file, 'utf8') : '')
    const own = importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    imported.set(
      file,
      own.map(({ fileName }) => resolve(dirname(file), fileName))
    )
  }
  return imported.get(file)
}

/** The shortest chain of imports from one file to the other. */
function chainBetween(from, to) {
  const chains = new Map([[from, [from]]])
  for (const [file, chain] of chains) {
    if (file === to) return chain
    for (const next of importsOf(file)) if (!chains.has(next)) chains.set(next, [...chain, next])
  }
  return undefined
}

/** `objection` gets the linted file and one that it imports. */
const importRule = (objection) => ({
  create: (context) => ({
    'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration'({ source }) {
      if (!source?.value?.startsWith('.')) return
      const message = objection(context.filename, resolve(dirname(context.filename), source.value))
      if (message) context.report({ node: source, message })
    }
  })
})

const shown = (file) => relative(resolve(import.meta.dirname, '../src'), file).replaceAll('\\', '/')

export const noImportCircle = importRule((file, target) => {
  const chain = chainBetween(target, file)
  return chain && `These import each other in a circle: ${[file, ...chain].map(shown).join(' → ')}`
})

export const pureImports = (folders) =>
  importRule((_file, target) => {
    const [folder, inner] = shown(target).split('/')
    return folders.includes(folder) || inner === 'rules'
      ? undefined
      : `${shown(target)} may do I/O, so a pure file cannot import it.`
  })
