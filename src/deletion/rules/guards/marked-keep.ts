import { isMarkedKeep } from '../../../model/ownership.ts'
import type { Guard } from '../deletion.ts'

export const markedKeep: Guard = ({ live }) =>
  isMarkedKeep(live) ? { action: 'keep', reason: 'it is marked helm.sh/resource-policy: keep' } : undefined
