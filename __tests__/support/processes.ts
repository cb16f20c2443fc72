import { spawn } from 'node:child_process'
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { refusingProxy } from './servers.ts'

export { sleep }

export const root = fileURLToPath(new URL('../..', import.meta.url))

/** Inside the cluster's folder where there is one, so that it is deleted with it. */
export function scratchFolder() {
  const { TEST_KUBECONFIG } = process.env
  return mkdtempSync(join(TEST_KUBECONFIG ? dirname(TEST_KUBECONFIG) : tmpdir(), 'scratch-'))
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 })
  }
}

export async function eventually(check, ms = 90_000) {
  const deadline = Date.now() + ms
  for (;;) {
    const value = await check()
    if (value) return value
    if (Date.now() > deadline) throw new Error(`Still false after ${ms} ms: ${check}`)
    await sleep(100)
  }
}

/** Set by scripts/test alone. The benchmarks start the action cold, as a runner does. */
const { TEST_NODE_ARGS, TEST_COMPILE_CACHE } = process.env

/** What makes a short run cheaper: a fifth of one is page faults, and Go collects garbage that an exit would free. */
function quickStart(command, [script = '']) {
  if (!TEST_NODE_ARGS) return {}
  const forGo = { GOGC: '800', GOMAXPROCS: '1' }
  if (command !== process.execPath || !/\bdist\/\w+\.js$/.test(script)) return { env: forGo }
  const malloc = ['hugetlb=1', 'mmap_threshold=33554432', 'trim_threshold=268435456', 'top_pad=8388608']
  const GLIBC_TUNABLES = malloc.map((setting) => `glibc.malloc.${setting}`).join(':')
  return { args: TEST_NODE_ARGS.split('\n'), env: { ...forGo, GLIBC_TUNABLES, NODE_COMPILE_CACHE: TEST_COMPILE_CACHE } }
}

/** So that no look-up of an image or a chart leaves the machine. Loopback, and so the cluster, is never proxied. */
const noWayOut = await refusingProxy()
globalThis.afterAll?.(() => void noWayOut.server.close())

/** The child gets only PATH, that proxy and what is given, so it never sees a developer's kubeconfig, proxy or token. */
export function start(command, args, { cwd = root, env = {}, input = '', echo = false } = {}) {
  const quick = quickStart(command, args)
  const child = spawn(command, [...(quick.args ?? []), ...args], {
    cwd,
    env: { PATH: process.env.PATH, HTTPS_PROXY: noWayOut.address, ...quick.env, ...env }
  })
  const began = performance.now()
  const seen = { log: '', stdout: '' }
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      seen.log += text
      if (stream === child.stdout) seen.stdout += text
      if (echo) process.stdout.write(text)
    })
  }
  child.stdin.on('error', () => {}).end(input)
  let hasEnded = false
  const ended = new Promise((resolve, reject) => {
    child
      .on('error', reject)
      .on('close', (code) => resolve({ code, ...seen, seconds: (performance.now() - began) / 1000 }))
  }).finally(() => (hasEnded = true))
  const says = (text) =>
    eventually(() => {
      if (hasEnded && !seen.log.includes(text)) throw new Error(`It ended without saying "${text}":\n${seen.log}`)
      return seen.log.includes(text)
    })
  return { child, ended, says }
}

export async function mustRun(command, args, options) {
  const { code, stdout, log } = await start(command, args, options).ended
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} failed:\n${log}`)
  return stdout
}
