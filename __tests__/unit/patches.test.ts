import { patchedByUs } from '../support/patches.ts'

test.each([
  [
    'kind: Deployment\nmetadata: {name: wob}',
    'p.yaml:1 The patch for Deployment/wob matches no object. The release has apps/v1 Deployment/web.'
  ],
  ['- {op: remove, path: /spec}', 'p.yaml:1 A JSON patch names no target.'],
  ['target: {kinds: Service}\npatch: "[]"', 'p.yaml:1 A target has no kinds. Did you mean kind?'],
  ['target: {name: "*"}\npatch: "[]"', 'p.yaml:1 target.name must be a regular expression'],
  ['target: {}\npach: x', 'p.yaml:2 A patch has no pach. Did you mean patch?'],
  [
    'target: {kind: Service}\npatch: |\n  - {op: remove, path: /spec}\n  - {op: remove, path: /spec}',
    'p.yaml:4 Service/web: remove /spec failed'
  ],
  ['target: {kind: Service}\npatch:\n- {op: add, path: /kind/a, value: 1}', 'p.yaml:3 Service/web: add /kind/a failed'],
  ['target: {kind: Service}\npatch:\n- {op: add, path: spec, value: 1}', 'p.yaml:3 path must start with /'],
  ['target: {kind: Service}\npatch: [{op: remove, path: /metadata}]', 'Service/web: The patch leaves it without'],
  ['kind: Service\nmetadata: {name: web}\nspec: {ports: [{name: http}]}', 'An item of spec.ports has no port'],
  ['kind: Service\nmetadata: {name: web}\nspec: {$patch: drop}', '$patch must be merge, replace or delete.']
])('refuses %j', (text, message) => {
  expect(patchedByUs(text).problems).toEqual([expect.stringContaining(message)])
})
