import { isCheck } from '../model/check.ts'
import { valueAt, type FieldPath } from '../model/field-path.ts'
import { fromBase64 } from '../model/json.ts'
import { isKind, Kind } from '../model/kinds.ts'
import { annotationOf, isFields, type KubeObject } from '../model/object.ts'
import { prefix } from '../model/ownership.ts'
import { problemAt, refuseIfAny } from '../model/problem.ts'
import type { Manifest } from '../model/resource.ts'
import {
  hasReference,
  randomOnlyOnce,
  secretsOnlyInSecrets,
  substitute,
  type Placement,
  type Variables
} from './references.ts'

const mustBeKnown = 'This field must be known before the deploy starts. Use a variable.'

const placementInCheck: Placement = {
  secret: (path) =>
    path[0] === 'spec' && path[2] === 'headers' ? undefined : "In a Check, a secret's value may only go into headers.",
  random: () => randomOnlyOnce,
  ref: (path) =>
    path[0] === 'spec' && ['url', 'port', 'path', 'headers', 'contains', 'query'].some((field) => field === path[2])
      ? undefined
      : mustBeKnown
}

function placementIn(object: KubeObject): Placement {
  if (isCheck(object)) return placementInCheck
  const isSecret = isKind(object, Kind.secret)
  const isUnder = (path: FieldPath, section: string): boolean => isSecret && path[0] === section
  const isCreateOnly = annotationOf(object, `${prefix}mode`) === 'create-only'
  return {
    secret: (path) => (isUnder(path, 'stringData') || isUnder(path, 'data') ? undefined : secretsOnlyInSecrets),
    random: (path) => (isCreateOnly && isUnder(path, 'stringData') ? undefined : randomOnlyOnce),
    ref: (path) => {
      if (isUnder(path, 'data')) return 'It gives plain text, and data takes base64. Move it to stringData.'
      const isIdentity = /^(apiVersion|kind|metadata,(name|generateName|namespace|annotations,kube-release\/.*))$/.test(
        path.filter((step) => typeof step === 'string').join()
      )
      return isIdentity ? mustBeKnown : undefined
    }
  }
}

/** kustomize's secretGenerator encodes a placeholder before we can see it, and the app would get it as its password. */
function checkEncodedPlaceholders({ object, origin }: Manifest): void {
  const data = isKind(object, Kind.secret) ? valueAt(object, 'data') : undefined
  refuseIfAny(
    Object.entries(isFields(data) ? data : {})
      .filter(([, value]) => typeof value === 'string' && !hasReference(value) && hasReference(fromBase64(value)))
      .map(([key]) =>
        problemAt(
          origin,
          `Secret/${object.metadata.name} holds a base64-encoded placeholder in ${key}, which would be deployed as it is. Write a Secret with stringData instead of generating it.`,
          ['data', key]
        )
      )
  )
}

export function substituteInManifest(manifest: Manifest, variables: Variables): Manifest {
  const { object, origin } = manifest
  checkEncodedPlaceholders(manifest)
  return { origin, object: substitute(object, origin, variables, placementIn(object)) }
}
