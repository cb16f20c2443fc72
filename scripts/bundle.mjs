// Builds dist/. With --check, fails if the committed one differs from a fresh build.
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { minifySync } from '@swc/core'
import ncc from '@vercel/ncc'

const { version } = JSON.parse(readFileSync('package.json', 'utf8'))
const { code, assets } = await ncc(resolve('src/entry.ts'), {
  minify: true,
  cache: false,
  quiet: true,
  transpileOnly: true,
  target: 'es2024',
  license: 'licenses.txt'
}).catch((error) => {
  // Uncaught, it would be printed with the line that threw it: all of ncc, minified.
  console.error(error.message)
  process.exit(1)
})

// Libraries try optional packages at run time: fdir picomatch, and the proxy agent kerberos. Node would look for them
// in every node_modules above dist/, so both ways to reach Node's own require get one that finds nothing.
const runtimeRequire = /eval\("require"\)|\(0,\s*\w+\.createRequire\)\(import\.meta\.url\)/g
const sealed = (source) => source.replace(runtimeRequire, '((name) => { throw new Error(`${name} is not bundled`) })')
// ncc minifies only the entry, and not the parts that it loads on demand.
const minify = (source) =>
  minifySync(source, { module: true, compress: false, mangle: { keepFnNames: true, keepClassNames: true } }).code
const launcher = (call) => `import * as kubeRelease from './lib/index.js'\n\nawait kubeRelease.${call}\n`
const files = new Map([
  ['index.js', launcher('action()')],
  ['post.js', launcher('post()')],
  ['cli.js', `#!/usr/bin/env node\n${launcher(`cli('${version}')`)}`],
  ['package.json', '{ "type": "module" }\n'],
  ['lib/index.js', sealed(code)],
  ...Object.entries(assets)
    .filter(([name]) => name !== 'package.json')
    .map(([name, { source }]) =>
      name === 'licenses.txt' ? [name, source.toString()] : [`lib/${name}`, minify(sealed(source.toString()))]
    )
])

if (process.argv.includes('--check')) {
  const present = globSync('**', { cwd: 'dist' }).filter((name) => statSync(join('dist', name)).isFile())
  const isCurrent = (name) =>
    existsSync(join('dist', name)) && readFileSync(join('dist', name), 'utf8') === files.get(name)
  const stale = [...new Set([...present, ...files.keys()])].filter((name) => !isCurrent(name))
  if (stale.length > 0) {
    console.error(`dist/ is stale (${stale.join(', ')}). Run: npm run bundle`)
    process.exit(1)
  }
} else {
  rmSync('dist', { recursive: true, force: true })
  for (const [name, content] of files) {
    mkdirSync(dirname(join('dist', name)), { recursive: true })
    writeFileSync(join('dist', name), content, { mode: name === 'cli.js' ? 0o755 : 0o644 })
  }
}
