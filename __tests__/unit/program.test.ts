import { runProgram } from '../../src/system/program.ts'

const node = (script, args = [], more = {}) =>
  runProgram(process.execPath, ['-e', script, '--', ...args], {
    env: {},
    signal: new AbortController().signal,
    whenMissing: 'Install it.',
    ...more
  })

test('a program gets its input, and its arguments as text', async () => {
  const args = ['a b', '$(id)', '"; & %PATH%']
  const script = 'console.log(JSON.stringify([fs.readFileSync(0, "utf8"), process.argv.slice(1)]))'
  expect(JSON.parse((await node(script, args, { input: 'größe' })).stdout)).toEqual(['größe', args])
  expect(JSON.parse((await node(script)).stdout)).toEqual(['', []])
})

test("a program sees neither the action's inputs nor its state", async () => {
  const env = { INPUT_SECRETS: 'a', STATE_undo: 'b', AWS_PROFILE: 'c' }
  const { stdout } = await node('console.log(JSON.stringify(process.env))', [], { env })
  expect(JSON.parse(stdout)).toEqual({ AWS_PROFILE: 'c' })
})

test('a program that fails without reading its input is reported by its own words', async () => {
  const finished = await node('console.error("no key"); process.exit(1)', [], { input: Buffer.alloc(4 << 20) })
  expect(finished).toEqual({ succeeded: false, stdout: '', stderr: 'no key\n' })
})

test('a missing program, endless output and a cancel each end the run with their reason', async () => {
  const invocation = { env: {}, signal: new AbortController().signal, whenMissing: 'Install it.' }
  await expect(runProgram('/no/such/program', [], invocation)).rejects.toThrow('Install it.')
  const endless = 'const more = () => process.stdout.write(Buffer.alloc(1 << 20), more); more()'
  await expect(node(endless)).rejects.toThrow(/printed more than \d+ MiB/)
  const cancel = new AbortController()
  const running = node('setInterval(() => {}, 1000)', [], { signal: cancel.signal })
  cancel.abort(new Error('Cancelled.'))
  await expect(running).rejects.toThrow('Cancelled.')
})
