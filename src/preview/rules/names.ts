import { hashOf } from '../../model/json.ts'

const longestRelease = 53

/**
 * Valid for a release and for a namespace. Where the base has to be cut or loses its dots,
 * a hash of it keeps two bases apart.
 */
export function previewName(base: string, pullRequest: number): string {
  const suffix = `-pr-${pullRequest}`
  if (!base.includes('.') && base.length + suffix.length <= longestRelease) return base + suffix
  const hash = `-${hashOf(base).slice(0, 8)}`
  const start = base.replaceAll('.', '-').slice(0, longestRelease - suffix.length - hash.length)
  return start.replace(/-+$/, '') + hash + suffix
}

export const pullRequestIn = (release = ''): number | undefined => Number(/-pr-(\d+)$/.exec(release)?.[1]) || undefined

export function isPreviewOf(base: string, name: string): boolean {
  const pullRequest = pullRequestIn(name)
  return pullRequest !== undefined && previewName(base, pullRequest) === name
}

export function previewEnvironment(environment: string, pullRequest: number): string {
  return `${environment}-pr-${pullRequest}`
}
