import type { FieldPath } from './field-path.ts'
import type { ApiType, ObjectId, ObjectName } from './identity.ts'
import type { KubeObject } from './object.ts'
import type { Origin } from './problem.ts'

export const modes = ['owned', 'create-only', 'patch', 'create-or-patch', 'external'] as const

/** `images` is for the `workloads` input, and no annotation can ask for it. */
export type Mode = (typeof modes)[number] | 'images'

export type StatusTest = { text: string } & ({ condition: string; status: string } | { path: FieldPath; value: string })

/** What a command does to a release, in the words of Helm's hooks. */
export type ReleaseAction = 'install' | 'upgrade' | 'rollback' | 'delete'

/** When an object is written: hooks before and after the rest, and test hooks once all is ready. */
export type Stage = 'pre' | 'main' | 'post' | 'test'

export interface Hook {
  events: string[]
  weight: number
  deletePolicies: string[]
}

/** What an object's annotations ask for. */
export interface Directives {
  mode: Mode
  dependsOn: ObjectName[]
  phase?: 'before' | 'after'
  runsAlways: boolean
  readyWhen?: StatusTest
  failedWhen?: StatusTest
  wait: boolean
  replace: boolean
  restartOnConfigChange: boolean
  scripts?: { bundle: string; container?: string }
  hook?: Hook
}

/** How an object is treated when no annotation says otherwise. */
export const defaultDirectives = (): Directives => ({
  mode: 'owned',
  dependsOn: [],
  runsAlways: false,
  wait: true,
  replace: false,
  restartOnConfigChange: true
})

/** A parsed object whose kind has not been looked up yet. */
export interface Manifest {
  object: KubeObject
  origin: Origin
}

/** An object that the release should have. */
export interface Resource extends Manifest {
  /** The object's key; with `@stage` behind it where the object is also written at another stage. */
  key: string
  stage: Stage
  id: ObjectId
  /** The name in the manifest: `name`, or else `generateName`. */
  declaredName: string
  type: ApiType
  /** False while a CRD of this release still has to bring the type. */
  isServed: boolean
  /** For a hook of a kind that the cluster lacks. As in Helm, that matters only when it fires. */
  whyNoType?: string
  directives: Directives
  /** For an object that exists only during a rollout: the key of its original. */
  copyOf?: string
}
