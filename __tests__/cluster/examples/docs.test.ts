import { loadAll } from 'js-yaml'
import { sandbox } from '../../support/cluster.ts'
import { pages, samplesIn } from '../../support/manual.ts'
import { scratchFolder, start, writeFiles } from '../../support/processes.ts'

const samples = pages.flatMap((page) => samplesIn(page, 'ya?ml'))

const isManifest = ({ sample }) => /^apiVersion:/m.test(sample)
const isWorkflow = ({ sample }) => /^jobs:/m.test(sample)

const fileOf = ({ place }) => `${place.replace(/\W/g, '-')}.yaml`

const filesOf = (some) => Object.fromEntries(some.map((one) => [fileOf(one), one.sample]))

test.concurrent("the manual's workflows pass actionlint", async () => {
  const [cwd, files] = [scratchFolder(), filesOf(samples.filter(isWorkflow))]
  writeFiles(cwd, files)
  expect(await start('actionlint', Object.keys(files), { cwd }).ended).toMatchObject({ code: 0, log: '' })
})

/** As few releases as can hold these samples, with no object in one twice. */
function releasesOf(manifests) {
  const namesIn = ({ sample }) => loadAll(sample).map(({ kind, metadata }) => `${kind}/${metadata.name}`)
  const releases = []
  for (const one of manifests) {
    const release = releases.find((others) => !others.flatMap(namesIn).some((name) => namesIn(one).includes(name)))
    if (release) release.push(one)
    else releases.push([one])
  }
  return releases
}

test.concurrent("the manual's manifests pass the server's dry run", async () => {
  const box = await sandbox()
  for (const files of releasesOf(samples.filter(isManifest)).map(filesOf)) {
    box.write(files)
    expect((await box.plan(null, { manifests: Object.keys(files) })).outputs.changed).toBe('true')
  }
})
