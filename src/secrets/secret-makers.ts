import { leavesOf } from '../manifest/encrypted.ts'
import { formatPath } from '../model/field-path.ts'
import { isCustomResource, isKind, Kind } from '../model/kinds.ts'
import type { KubeObject } from '../model/object.ts'

/** Whether an object is the Secret of this name, or may lead a controller or a Job to make it. */
export const mayMakeSecret = (object: KubeObject, name: string): boolean =>
  (isCustomResource(object) || isKind(object, Kind.job, Kind.secret)) &&
  ((object.metadata.name === name && /Secret$/.test(object.kind)) ||
    leavesOf(object.spec).some(
      ({ path, text }) => !/pullSecret/i.test(formatPath(path)) && (text === name || text.endsWith(`=${name}`))
    ))
