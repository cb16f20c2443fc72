import { UserError } from './problem.ts'

export interface ImageReference {
  /** As written. */
  repository: string
  /** `:tag`, `@digest`, both, or empty. */
  version: string
}

/** Gives every image of one repository a new reference. */
export interface ImageRule {
  text: string
  from: string
  to: ImageReference
}

/** An image of the manifests, and the item of the `images` input that replaces it. */
export interface SetImage {
  declared: string
  rule: string
  /** What the registry had under its tag, where it was asked. */
  digest?: string
}

export function splitImage(image: string): ImageReference {
  // A colon before the last slash belongs to the registry's port.
  const version = /(:[^:/@]*)?(@.*)?$/.exec(image)?.[0] ?? ''
  return { repository: image.slice(0, image.length - version.length), version }
}

/** One spelling for `nginx`, `library/nginx` and `docker.io/library/nginx`. */
export function fullRepository(repository: string): string {
  const short = repository.toLowerCase().replace(/^((index|registry-1)\.)?docker\.io\//, '')
  if (/^([^/]*[.:][^/]*|localhost)\//.test(short)) return short
  return short.includes('/') ? `docker.io/${short}` : `docker.io/library/${short}`
}

const validRepository = /^([\w.-]+(:\d+)?\/)?[a-z0-9][a-z0-9._-]*(\/[a-z0-9][a-z0-9._-]*)*$/
const validVersion = /^(:\w[\w.-]{0,127})?(@[a-z0-9]+:[0-9a-f]{32,})?$/

/** `github.repository` may have capitals, and the actions that push an image lower-case it. */
function withLowerCaseRepository(image: string): string {
  const { repository, version } = splitImage(image)
  return repository.toLowerCase() + version
}

export function parseImageRule(typed: string): ImageRule {
  const text = typed.replace(/[^=\s]+/g, withLowerCaseRepository)
  const [first = '', second] = text.split(/\s*=\s*(.*)/)
  const to = splitImage(second ?? first)
  if (!validRepository.test(to.repository) || !validVersion.test(to.version)) {
    const hint = /[:@]$/.test(text)
      ? 'Its tag or digest is empty.'
      : 'Repositories and tags have letters, digits, "_", "." and "-".'
    throw new UserError(`"${typed}" is not a valid image reference. ${hint}`)
  }
  if (second === undefined && to.version === '') {
    throw new UserError(
      `"${typed}" changes nothing. Write repository:tag, repository@digest or old-repository=new-reference.`
    )
  }
  return { text, from: fullRepository(splitImage(first).repository), to }
}

/** What a rule makes of an image. */
export const imageUnder = ({ to }: ImageRule, image: string): string =>
  to.repository + (to.version || splitImage(image).version)

export const leftSideOf = ({ text }: ImageRule): string => text.split(/\s*=/)[0] ?? ''

export const rulesOf = (setImages: SetImage[]): ImageRule[] =>
  [...new Set(setImages.map(({ rule }) => rule))].map(parseImageRule)

export const withoutDigest = (image: string): string => image.replace(/@.*/, '')
