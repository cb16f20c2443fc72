import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'

/** What each folder under src/ may import, besides model/. docs/architecture.md explains the layers. */
const mayImport = {
  model: [],
  inputs: [],
  manifest: [],
  health: [],
  preview: [],
  report: [],
  plan: ['manifest', 'health'],
  system: [],
  sources: ['system', 'manifest', 'inputs'],
  kube: ['system', 'manifest'],
  session: ['system', 'kube', 'inputs'],
  checks: ['system', 'kube', 'session', 'manifest', 'health'],
  store: ['kube', 'session', 'plan', 'manifest'],
  lock: ['system', 'kube', 'session', 'store', 'plan'],
  preflight: ['kube', 'session', 'plan', 'manifest', 'health'],
  execute: ['checks', 'system', 'kube', 'session', 'plan', 'manifest', 'health'],
  commands: [
    'system',
    'sources',
    'kube',
    'session',
    'store',
    'lock',
    'preflight',
    'execute',
    'checks',
    'health',
    'plan',
    'manifest',
    'preview',
    'report',
    'inputs'
  ],
  github: ['system', 'commands', 'preview', 'report', 'inputs'],
  cli: ['system', 'commands', 'report', 'inputs']
}

const pure = ['model', 'inputs', 'manifest', 'health', 'preview', 'report', 'plan']

function layerRules(folder) {
  const forbidden = Object.keys(mayImport).filter((other) => ![folder, 'model', ...mayImport[folder]].includes(other))
  const isPure = pure.includes(folder)
  const patterns = [
    { regex: `^(\\.\\./)+(${forbidden.join('|')})/`, message: `${folder}/ may not import this layer.` },
    ...(folder === 'github' ? [] : [{ regex: '^@actions/', message: 'Only github/ talks to the runner.' }]),
    ...(isPure
      ? [{ regex: '^node:(?!(crypto|util)$)', allowImportNames: ['isIP'], message: `${folder}/ does no I/O.` }]
      : [])
  ]
  const clocksAndIo = ['process', 'fetch', 'console', 'performance', 'setTimeout', 'setInterval']
  return {
    files: [`src/${folder}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns }],
      ...(isPure && {
        'no-restricted-globals': ['error', ...clocksAndIo],
        'no-restricted-properties': ['error', { object: 'Date', property: 'now' }]
      })
    }
  }
}

export default defineConfig(
  { ignores: ['dist/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['__tests__/**/*.ts'],
    extends: [typescript.configs.recommended],
    languageOptions: { globals: globals.jest }
  },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] }
  },
  Object.keys(mayImport).map(layerRules)
)
