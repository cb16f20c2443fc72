import { withHiddenValues } from '../changes/diff.ts'
import { noSuchRelease } from '../history/current-revision.ts'
import { knownInventory } from '../history/inventory.ts'
import { statusOf } from '../history/revisions.ts'
import { imagesOfRevision } from '../images/revision-images.ts'
import { storedHooks, storedManifests, writeManifest } from '../manifest/stored.ts'
import { bareId } from '../model/identity.ts'
import { UserError } from '../model/problem.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { learnManifests, type Session } from '../session/session.ts'
import { readRevision, readStoredRelease, readSummaries } from '../store/read-history.ts'
import { urlOf } from '../wiring/rules/url.ts'

export async function status(session: Session): Promise<Result> {
  const { release, settings } = session
  const stored = await readStoredRelease(session)
  const history = await readSummaries(session, stored)
  if (history.length === 0) {
    return resultOf('not-found', { history: [], remarks: [noSuchRelease(release)] })
  }
  const wanted = settings.revision ?? history.at(-1)?.number ?? 0
  const revision = stored.history.find(({ number }) => number === wanted) ?? (await readRevision(session, wanted))
  if (!revision) {
    throw new UserError(
      `Revision ${settings.revision} is not in the history, which has ${history.map(({ number }) => number).join(', ')}.`
    )
  }
  const objects = [...storedManifests(revision), ...storedHooks(revision)].map(({ object }) => object)
  learnManifests(session, objects)
  const declared = [...knownInventory([revision], release).values()].filter((entry) => entry.declared)
  return resultOf(statusOf(revision), {
    succeeded: true,
    revision: revision.number,
    commit: revision.data?.run.commit,
    images: await imagesOfRevision(session, revision, objects),
    notes: revision.notes || undefined,
    url: urlOf(objects),
    resources: declared.map((entry) => ({ ...bareId(entry), change: 'unchanged', state: 'recorded', details: [] })),
    manifest: writeManifest(objects.map((object) => withHiddenValues(object))),
    history: history.map((one) => ({
      revision: one.number,
      // After `helm rollback`, a record may still say that it is paused.
      status: one === history.at(-1) ? statusOf(one) : one.status,
      description: one.description,
      deployedAt: one.lastDeployed,
      commit: one.data?.run.commit ?? ''
    }))
  })
}
