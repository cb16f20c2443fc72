import { sandbox, unique } from './cluster.ts'
import { loopbackGitHub } from './github.ts'

/** A repository with previews. `box` is the namespace of pull request 7, or with `isShared` one that exists. */
export async function previews({ isShared = false } = {}) {
  const [github, release] = [await loopbackGitHub(`acme/${unique('shop')}`), unique('shop')]
  const box = await sandbox(isShared ? {} : { exists: false, namespace: `${release}-pr-7` })
  const inputs = { ...github.inputs, release, namespace: '', preview: true }
  return {
    box,
    github,
    release,
    inputs,
    on: (event, status, manifests, more = {}) =>
      box.expect(status, manifests, { ...inputs, ...more }, github.run(event)),
    sweep: (status, more = {}) =>
      box.expect(
        status,
        null,
        { ...github.inputs, command: 'sweep', release: '', namespace: '', ...more },
        github.run({ name: 'schedule' })
      ),
    exists: async (pull) => (await box.get('namespace', `${release}-pr-${pull}`)) !== undefined
  }
}
