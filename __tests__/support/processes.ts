import { spawn } from 'node:child_process'
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'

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

/** The child gets only PATH and what is given, so it never sees a developer's kubeconfig, proxy or token. */
export function start(command, args, { cwd = root, env = {}, input = '', echo = false } = {}) {
  const child = spawn(command, args, { cwd, env: { PATH: process.env.PATH, ...env } })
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
