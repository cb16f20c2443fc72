import { noChange } from '../../src/changes/change.ts'
import { changedImages } from '../../src/changes/restart-reasons.ts'
import { refusedReport } from '../../src/model/run-report.ts'
import { causeOf } from '../../src/report/cause.ts'
import { countOf, describeImageChange } from '../../src/report/highlights.ts'
import { unlinked } from '../../src/report/markdown-text.ts'
import { reportMarkdown } from '../../src/report/markdown.ts'
import { outputValues } from '../../src/report/outputs.ts'
import { object } from '../support/objects.ts'

const reportOf = (parts) => ({ ...refusedReport([], new Map([['release', 'shop']])), ...parts })

const [one, other] = ['1', 'e'].map((digit) => digit.repeat(64))

test.each([
  ['a/web:1', 'a/web:2', 'a/web:1 → 2'],
  ['a/web', 'a/web:2', 'a/web:latest → 2'],
  ['host:5000/web:1', 'other/web:1', 'host:5000/web:1 → other/web:1'],
  [`web:1@sha256:${one}`, `web@sha256:${other}`, 'web:1@sha256:111111111111 → @sha256:eeeeeeeeeeee'],
  [undefined, 'redis:7', 'redis:7']
])('%s to %s', (from, to, text) => {
  expect(describeImageChange({ from, to })).toBe(text)
})

test.each([
  [2, 2, 0, false, '2 pull requests'],
  [4, 1, 2, false, '1 pull request and 2 commits without one'],
  [3, 0, 3, false, '3 commits with no pull request'],
  [3, 0, 0, true, '3 commits (the list of pull requests is cut)'],
  [900, 2, 5, true, 'at least 2 pull requests (the list is cut) in 900 commits']
])('%i commits of %i pull requests', (commits, length, directCommits, isCut, text) => {
  expect(countOf({ commits, pullRequests: Array.from({ length }), directCommits, isCut })).toBe(text)
})

test.each([
  '@team',
  'closes #1',
  'GH-12',
  'a/b#3',
  'reverts 0123456789abcdef',
  '[a](http://b.example)',
  'www.a.example',
  '<img>'
])('the title %s makes no link, mention or picture', (title) => {
  const shown = unlinked(title)
  expect(shown).not.toMatch(/@\w|(?<!&)#\d|GH-\d|[\da-f]{7}|(?<!\\)\[|:\/\/|www\.|</)
  expect(shown.replace(/&#8203;|\\/g, '').replace(/&#(\d+);/g, (_all, code) => String.fromCharCode(code))).toBe(title)
})

test("a custom resource's images are compared template by template, and only where they are text", () => {
  const cluster = (...images) =>
    object('example.com/v1', 'Cluster', 'c', {
      spec: { groups: images.map((image) => ({ containers: [{ name: 'c', image }] })) }
    })
  const change = { ...noChange({ object: cluster() }, cluster('head:1', 'worker:1', { tag: 1 })), action: 'apply' }
  expect(changedImages({ ...change, result: cluster('head:1', 'worker:2', { tag: 2 }) })).toEqual([
    { from: 'worker:1', to: 'worker:2' }
  ])
})

test('a cause is one line, with no mention and no log', () => {
  const explanations = [{ text: 'It exits:\n@here <!channel> app@sha256:1', logs: ['card 4242'], answer: 'card 4242' }]
  const failures = [{ headline: 'Deployment/web failed', explanations, events: [], nextCommand: '' }]
  expect(causeOf(reportOf({ failures, problems: [{ message: 'Timed out.' }] }))).toBe(
    'Deployment/web failed. It exits: @\u200bhere <\u200b!channel> app@sha256:1 (and 1 more)'
  )
  expect([causeOf(reportOf({ cancelled: true })), causeOf(reportOf({ succeeded: true }))]).toEqual([
    'Cancelled',
    undefined
  ])
})

test("the report output mentions nobody in a chat, from a pod's log either", () => {
  const explanations = [{ text: 'It exits', logs: ['<!channel> <@U123>'] }]
  const failures = [{ headline: 'Deployment/web failed', explanations, events: [], nextCommand: '' }]
  expect(outputValues(reportOf({ failures }), { withLogs: true }).report).toContain('<\u200b!channel> <\u200b@U123>')
})

test('a plan of hundreds of objects and pull requests still opens with a few short lines', () => {
  const many = (make) => Array.from({ length: 300 }, (_item, index) => make(index))
  const id = (kind, index) => ({
    apiVersion: 'v1',
    kind,
    namespace: '',
    name: `n${index}`,
    state: 'planned',
    details: []
  })
  const pullRequests = many((number) => ({
    number,
    title: 'long '.repeat(50),
    author: 'dev',
    url: 'https://a.example'
  }))
  const report = reportOf({
    status: 'planned',
    succeeded: true,
    dryRun: true,
    resources: [
      ...many((index) => ({
        ...id('Deployment', index),
        change: 'updated',
        restarts: true,
        reasons: [`Secret/s${index} changed`]
      })),
      ...many((index) => ({ ...id('Service', index), change: 'deleted' })),
      ...many((index) => ({ ...id('ConfigMap', index), change: 'created' }))
    ],
    imageChanges: many((index) => ({ from: `i${index}:1`, to: `i${index}:2` })),
    comparison: { url: 'https://a.example', added: { commits: 300, pullRequests, directCommits: 0, isCut: false } }
  })
  const markdown = reportMarkdown(report, { limit: 62_000, withLogs: false })
  const lines = markdown.split('<details')[0].split('\n').filter(Boolean)
  expect(lines.map((line) => /\*\*(.*?):?\*\*/.exec(line)[1])).toEqual([
    'Plan',
    'Deletes',
    'Ships',
    'Images',
    'Restarts'
  ])
  expect([Math.max(...lines.map(({ length }) => length)) < 400, markdown.length < 62_000]).toEqual([true, true])
})
