import { fullRepository, splitImage, type ImageRule } from '../../model/image.ts'
import type { Problem } from '../../model/problem.ts'
import type { Resource } from '../../model/resource.ts'
import { imagesIn } from './pinned-images.ts'

/** For a new commit that changes no object. It has probably pushed such an image, which no pod is going to pull. */
export function unnamedLatest(resources: Resource[], rules: ImageRule[]): Problem[] {
  const named = new Set(rules.map(({ to }) => fullRepository(to.repository)))
  const isAtRisk = (image: string): boolean => {
    const { repository, version } = splitImage(image)
    return /^(:latest(@|$)|$)/.test(version) && !named.has(fullRepository(repository))
  }
  const images = resources.flatMap(({ object, directives }) =>
    directives.mode === 'external' ? [] : imagesIn(object).filter(isAtRisk)
  )
  return [...new Set(images.map((image) => `${splitImage(image).repository}:latest`))].map((image) => ({
    message: `This commit changes no object, so a new build of ${image} would not be deployed. Name it in images, and the registry is asked whether it has moved.`,
    subject: image
  }))
}
