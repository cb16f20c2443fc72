import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'
import { noImportCircle, pureImports } from './scripts/import-rules.mjs'

// docs/architecture.md explains the layers.

/** These folders, and every rules/ folder, do no I/O, read no clock, and import only each other. */
const pure = ['model', 'inputs', 'manifest', 'health', 'report', 'plan', 'changes', 'history', 'secrets', 'workloads']

/** From the bottom up. No folder imports one of a higher layer. */
const layers = [
  ['system'],
  ['kube'],
  ['session', 'sources', 'registry'],
  [
    'store',
    'lock',
    'preflight',
    'execute',
    'deletion',
    'rollout',
    'wiring',
    'checks',
    'drift',
    'images',
    'charts',
    'bundles',
    'preview'
  ],
  ['engine'],
  ['commands'],
  ['github', 'cli']
]

const runnerOnlyInGitHub = { regex: '^@actions/', message: 'Only github/ talks to the runner.' }
const refusing = (patterns) => ({ 'no-restricted-imports': ['error', { patterns }] })
const outsideRules = (folders) => `^(\\.\\./)+(${folders.join('|')})/(?!rules/)`

const layerRules = layers.flatMap((folders, index) => {
  const higher = { regex: outsideRules(layers.slice(index + 1).flat()), message: 'That is a higher layer.' }
  return folders.map((folder) => ({
    files: [`src/${folder}/**`],
    rules: refusing(folder === 'github' ? [higher] : [higher, runnerOnlyInGitHub])
  }))
})

const pureRules = {
  files: [...pure.map((folder) => `src/${folder}/**`), 'src/*/rules/**'],
  rules: {
    'local/pure-imports': 'error',
    ...refusing([
      runnerOnlyInGitHub,
      { regex: '^node:(?!(crypto|util)$)', allowImportNames: ['isIP'], message: 'A pure file does no I/O.' }
    ]),
    'no-restricted-globals': ['error', 'process', 'fetch', 'console', 'performance', 'setTimeout', 'setInterval'],
    'no-restricted-properties': ['error', { object: 'Date', property: 'now' }]
  }
}

export default defineConfig(
  { ignores: ['dist/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['__tests__/**/*.ts'],
    extends: [typescript.configs.recommended],
    languageOptions: { globals: globals.jest },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreUsingDeclarations: true }] }
  },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { local: { rules: { 'no-import-circle': noImportCircle, 'pure-imports': pureImports(pure) } } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'local/no-import-circle': 'error'
    }
  },
  layerRules,
  pureRules
)
