// Rollouts as releases up to c7b38e9 left them, with the new version in a copy of the Deployment.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Fields } from '../../src/model/object.ts'
import { toYaml } from './cluster.ts'
import { root } from './processes.ts'
import { blueGreen, canary, frontFor, type Box, type Front } from './rollouts.ts'

export interface CopiedRollout {
  /** Of its fixture, and of its namespace, which the stored hashes cover. */
  name: string
  front: Front
  inputs: Fields
  /** What the ConfigMap holds in `v2`. In `v1` it is blue. */
  colour: string
  /** Both versions have traffic. Otherwise the copy has all of it. */
  isShared?: boolean
  /** Killed in its promotion, just after the write to the stable Deployment. The others pause. */
  isKilled?: boolean
}

export const copiedRollouts: CopiedRollout[] = [
  { name: 'paused-by-pod-counts', front: 'Ingress', inputs: canary('50%', 'pause'), colour: 'green', isShared: true },
  { name: 'paused-by-weights', front: 'HTTPRoute', inputs: canary('30%', 'pause'), colour: 'blue', isShared: true },
  { name: 'paused-blue-green', front: 'Ingress', inputs: blueGreen('100%', 'pause'), colour: 'blue' },
  { name: 'killed-in-promotion', front: 'HTTPRoute', inputs: canary('50%'), colour: 'green', isKilled: true }
]

export const fixturePath = (file: string): string => join(root, '__tests__/fixtures/copied-rollouts', file)

export function manifestsOf(box: Box, { front, colour }: CopiedRollout, version: 'v1' | 'v2'): string {
  const first = `${readFileSync(fixturePath('app.yaml'), 'utf8')}---\n${toYaml(frontFor(box, front))}`
  return version === 'v1' ? first : first.replace('value: v1', 'value: v2').replace('colour: blue', `colour: ${colour}`)
}
