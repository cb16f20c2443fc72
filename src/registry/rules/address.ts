import { fullRepository, splitImage } from '../../model/image.ts'

/** Where a tag is to be found. */
export interface TagAddress {
  /** With its port, as an image names it. */
  host: string
  path: string
  tag: string
}

export const dockerHub = 'docker.io'

const validHost = /^([a-z\d]([a-z\d.-]*[a-z\d])?|\[[\da-f:]+\])(:\d+)?$/i
const validPathPart = /^[a-z\d]+((\.|__?|-+)[a-z\d]+)*$/
const validTag = /^:\w[\w.-]{0,127}$/

/** Undefined for what no registry could hold. Every part goes into a URL, so none may hold a `..` or a `?`. */
export function addressOf(image: string): TagAddress | undefined {
  const { repository, version } = splitImage(image)
  const [host = '', ...parts] = fullRepository(repository).split('/')
  const isValid =
    validHost.test(host) &&
    URL.canParse(`https://${host}`) &&
    parts.every((part) => validPathPart.test(part)) &&
    (version === '' || validTag.test(version))
  return isValid ? { host, path: parts.join('/'), tag: version.slice(1) || 'latest' } : undefined
}

export const apiHostOf = (host: string): string => (host === dockerHub ? 'registry-1.docker.io' : host)
