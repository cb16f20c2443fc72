import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'

/** What each folder under src/ may import, besides model/. docs/architecture.md explains the layers. */
const mayImport = {
  model: [],
  settings: [],
  manifest: [],
  health: [],
  preview: [],
  report: [],
  plan: ['manifest', 'health'],
  system: [],
  sources: ['system', 'manifest', 'settings'],
  cluster: ['system', 'manifest'],
  release: ['system', 'cluster', 'plan', 'settings'],
  preflight: ['cluster', 'release', 'plan', 'manifest', 'health'],
  rollout: ['system', 'cluster', 'release', 'preflight', 'plan', 'manifest', 'health'],
  commands: [
    'system',
    'sources',
    'cluster',
    'release',
    'preflight',
    'rollout',
    'plan',
    'manifest',
    'preview',
    'report',
    'settings'
  ],
  github: ['system', 'commands', 'preview', 'report', 'settings'],
  cli: ['system', 'commands', 'report', 'settings']
}

const pure = ['model', 'settings', 'manifest', 'health', 'preview', 'report', 'plan']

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
