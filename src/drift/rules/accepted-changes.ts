import { isSameObject } from '../../changes/diff.ts'
import type { KubeObject } from '../../model/object.ts'
import { withoutIgnored } from './ignored-fields.ts'
import { withoutPlatformAdditions } from './platform-additions.ts'

/** An object, less what others may change in it: a platform's additions, and the fields that its manifest gives up. */
export const withoutAccepted = (object: KubeObject, declared: KubeObject): KubeObject =>
  withoutIgnored(withoutPlatformAdditions(object, declared), declared)

/** Whether an apply would only undo accepted changes, which their controller would then make again. */
export const onlyUndoesAccepted = (result: KubeObject, live: KubeObject, declared: KubeObject): boolean =>
  isSameObject(withoutAccepted(result, declared), withoutAccepted(live, declared))
