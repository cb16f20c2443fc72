import { tagKey, tagsUpTo } from '../../src/images/rules/earlier-tags.ts'
import { digestRunBy, tagOf, withPins } from '../../src/images/rules/pinned-images.ts'
import { idle } from '../support/objects.ts'

const [a, b] = ['a', 'b'].map((letter) => `sha256:${letter.repeat(64)}`)

test.each([
  ['nginx', 'docker.io/library/nginx:latest'],
  [`docker.io/acme/shop:1@${a}`, 'docker.io/acme/shop:1'],
  ['localhost:5000/shop', 'localhost:5000/shop:latest']
])('the tag of %s is %s', (image, tag) => {
  expect(tagOf(image)).toBe(tag)
})

const set = (rule, digest) => [{ declared: 'r.io/app', rule, digest }]

test.each([
  ['its pin', { setImages: set(`r.io/app:1@${a}`), images: [`r.io/app@${b}`] }, a],
  ['what pods ran, and not what the registry had', { setImages: set('r.io/app:1', a), images: [`r.io/app@${b}`] }, b],
  ['what the registry had, where no pod ran', { setImages: set('r.io/app:1', a), images: ['r.io/app:1'] }, a],
  ['what pods ran in a record of format 2', { images: [`old=r.io/app@${a}`, `r.io/other@${b}`] }, a],
  [
    'nothing where only another tag ran',
    { setImages: set('web=r.io/app:web'), images: [`web=r.io/app@${a}`] },
    undefined
  ],
  [
    'the digest of its own rule',
    {
      setImages: [...set('web=r.io/app:web'), ...set('job=r.io/app:1')],
      images: [`job=r.io/app@${b}`, `web=r.io/app@${a}`]
    },
    b
  ],
  ['nothing where two versions ran', { images: [`one=r.io/app@${a}`, `two=r.io/app@${b}`] }, undefined]
])('a revision ran %s', (_name, data, digest) => {
  expect(digestRunBy(data, 'r.io/app:1')).toBe(digest)
})

test.each([
  ['r.io/app:1', 'r.io/app', 'r.io/app:1', `r.io/app:1@${a}`],
  ['old = r.io/app:1', 'old:0', 'r.io/app:1', `old = r.io/app:1@${a}`],
  ['old=r.io/app', 'old:1', 'r.io/app:1', `old=r.io/app:1@${a}`],
  ['r.io/app:2', 'r.io/app', 'r.io/app:2', 'r.io/app:2'],
  [`r.io/app:1@${b}`, 'r.io/app', `r.io/app:1@${b}`, `r.io/app:1@${b}`]
])('pinning r.io/app:1 under the rule %s', (rule, declared, image, pinned) => {
  const workload = idle('web', { container: { image } })
  expect(withPins([workload], [{ declared, rule }], new Map([['r.io/app:1', a]]))).toEqual([{ declared, rule: pinned }])
  expect(workload.spec.template.spec.containers[0].image).toBe(pinned.split(/= ?/).at(-1))
})

test('the latest hundred tags are remembered, a failed one with no digest', () => {
  let data = {}
  for (let tag = 0; tag <= 100; tag++)
    data = {
      earlierTags: tagsUpTo(data),
      setImages: set(`r.io/app:${tag}`),
      images: tag < 100 ? [`r.io/app@${a}`] : undefined
    }
  const tags = tagsUpTo(data)
  expect([0, 1, 100].map((tag) => tags[tagKey(`r.io/app:${tag}`)])).toEqual([undefined, 'sha256:aaaaaaaaaaaa', ''])
})
