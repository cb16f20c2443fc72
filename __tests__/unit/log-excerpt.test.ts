import { excerptOf } from '../../src/health/log-excerpt.ts'

const times = (count, make) => Array.from({ length: count }, (_item, index) => make(index)).flat()

test.each([
  ['Node', (n) => `    at load${n} (node:internal/modules/esm/loader:691:20)`],
  ['Java', (n) => `\tat org.springframework.Bean.create${n}(Bean.java:12) ~[spring.jar:6.1]`],
  ['.NET', (n) => `   at Shop.Program.Main${n}(String[] args)`],
  ['Ruby', (n) => `\tfrom /app/config/boot.rb:${n}:in 'require'`],
  ['PHP', (n) => `#${n} /app/index.php(3): connect()`],
  ['Rust', (n) => [`  ${n}: core::panicking::panic_fmt`, '             at ./src/main.rs:2:5']],
  ['Go', (n) => [`main.connect${n}(0xc000012345)`, '\t/app/main.go:14 +0x1d']]
])('the error above a long stack trace of %s is shown', (_language, frame) => {
  const trace = times(40, frame)
  expect(excerptOf(['Error: no database', ...trace, 'exiting'])).toEqual([
    'Error: no database',
    ...trace.slice(0, 2),
    `    … ${trace.length - 2} more lines of this stack trace`,
    'exiting'
  ])
})

test('each error of a chain is shown', () => {
  const trace = [...times(30, () => '\tat a.B.c(B.java:1)'), '\t... 12 common frames omitted']
  const errors = ['BeanCreationException', 'Caused by: SQLException', 'Caused by: UnknownHostException: db']
  expect(excerptOf(errors.flatMap((error) => [error, ...trace])).filter((line) => /^\S/.test(line))).toEqual(errors)
})

test.each([
  ['a log without a trace', times(40, (n) => `  batch ${n} at 12:00`)],
  ['a trace that fits', ['Error', ...times(14, () => '    at main (app.js:1:1)')]]
])('of %s, the last 15 lines are shown as they are', (_name, log) => {
  expect(excerptOf(log)).toEqual(log.slice(-15))
})
