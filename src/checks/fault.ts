import { isDenied } from '../kube/api-error.ts'
import { messageOf, type Explanation } from '../model/problem.ts'
import { asSentence } from '../model/wording.ts'

/** Why one attempt at a check did not pass. */
export class CheckFault extends Error {
  /** Users' text, which may hold secrets and is therefore never cut here. */
  readonly answer?: string
  readonly nextCommand?: string
  /** The pod that was asked. */
  readonly pod?: string
  /** Trying again cannot help. */
  readonly isFinal: boolean

  constructor(
    message: string,
    details: { answer?: string; nextCommand?: string; pod?: string; isFinal?: boolean } = {}
  ) {
    super(message)
    this.answer = details.answer
    this.nextCommand = details.nextCommand
    this.pod = details.pod
    this.isFinal = details.isFinal ?? false
  }

  get explanation(): Explanation {
    if (this.answer === undefined) return { text: this.message }
    if (this.answer.trim() === '') return { text: `${this.message} The answer is empty.` }
    return { text: `${this.message} The answer starts with:`, answer: this.answer }
  }
}

/** The API server, or the way to it, kept the request from being made. That says nothing about the pods. */
export class NoVerdict extends CheckFault {
  /** The connection broke before any answer. */
  readonly isCutOff: boolean

  constructor(cause: unknown, isCutOff = false) {
    super(`The check could not be run, so it says nothing about the pods. ${asSentence(messageOf(cause))}`)
    this.isCutOff = isCutOff
  }
}

export class MissingPermission extends CheckFault {
  constructor(verbs: string[], resource: string, namespace: string) {
    const [type, subresource] = resource.split('/')
    const wanted = verbs.map((verb) => `"${verb}"`).join(' and ')
    super(`The check needs ${wanted} on ${resource} in the namespace ${namespace}. Add that to the deployer's Role.`, {
      isFinal: true,
      nextCommand: `kubectl -n ${namespace} auth can-i ${verbs[0]} ${type}${subresource ? ` --subresource=${subresource}` : ''}`
    })
  }
}

/** For `.catch`: a denied request names the permission that it needs. */
export function needing(verb: string, resource: string, namespace: string): (error: unknown) => never {
  return (error) => {
    throw isDenied(error) ? new MissingPermission([verb], resource, namespace) : error
  }
}
