import type { ObjectId } from '../model/identity.ts'
import type { Resource } from '../model/resource.ts'
import type { Address } from './cluster.ts'
import { knownTypes } from './known-types.ts'

export function addressOf({ type, id }: Pick<Resource, 'type' | 'id'>): Address {
  return { type, namespace: id.namespace, name: id.name }
}

export function configAddress({ kind, namespace, name }: ObjectId): Address {
  return { type: kind === 'Secret' ? knownTypes.secret : knownTypes.configMap, namespace, name }
}

export const jsonPointer = (...path: string[]): string => path.map((step) => `/${step.replaceAll('/', '~1')}`).join('')
