import { replaceImages } from '../../src/images/rules/replace-images.ts'
import { writeManifest } from '../../src/manifest/stored.ts'
import { earlierImages } from '../../src/images/rules/read-from-history.ts'
import { idle } from '../support/objects.ts'

const workloads = (images) => images.map((image, index) => idle(`w${index}`, { container: { image } }))

test.each([
  ['a tag that the manifest lacks stays', ['r.test/web:1'], [], ['r.test/web'], ['r.test/web:1']],
  ['so does a renamed image', ['r.test/web:1'], ['web=r.test/web:1'], ['web'], ['r.test/web:1']],
  ["a manifest's own tag wins", ['r.test/web:1', 'db:1'], [], ['r.test/web:2', 'db'], ['r.test/web:2', 'db:1']],
  ['of two tags, neither is guessed', ['r.test/web:1', 'r.test/web:2'], [], ['r.test/web'], ['r.test/web']],
  ['an image that had no tag gets none', ['r.test/web'], [], ['r.test/web'], ['r.test/web']]
])('after a record that does not say what images set, %s', (_name, stored, output, declared, expected) => {
  const manifest = writeManifest(workloads(stored))
  const history = [{ number: 1, status: 'deployed', manifest, data: { succeeded: true, images: output } }]
  const manifests = workloads(declared).map((object) => ({ object }))
  replaceImages(manifests, [], earlierImages(history, manifests))
  expect(manifests.map(({ object }) => object.spec.template.spec.containers[0].image)).toEqual(expected)
})

test("a failed deploy's images do not stay", () => {
  const revision = (number, status, tag) => {
    const setImages = [{ declared: 'r.test/web', rule: `r.test/web:${tag}` }]
    return { number, status, data: { succeeded: status === 'deployed', setImages } }
  }
  const manifests = workloads(['r.test/web']).map((object) => ({ object }))
  replaceImages(manifests, [], earlierImages([revision(1, 'deployed', '1'), revision(2, 'failed', 'bad')], manifests))
  expect(manifests[0].object.spec.template.spec.containers[0].image).toBe('r.test/web:1')
})
