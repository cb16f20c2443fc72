import type { Resource } from '../model/resource.ts'
import type { Address } from './cluster.ts'

export const addressOf = ({ type, id }: Resource): Address => ({ type, namespace: id.namespace, name: id.name })
