import { storedHooks, storedManifests, writeManifest } from '../manifest/stored.ts'
import { UserError } from '../model/problem.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { withHiddenValues } from '../plan/diff.ts'
import { knownInventory } from '../plan/history.ts'
import { urlOf } from '../plan/url.ts'
import type { Session } from '../session/session.ts'
import { readRevision, readStoredRelease, readSummaries } from '../store/read-history.ts'

export async function status(session: Session): Promise<Result> {
  const { release, settings, cluster } = session
  const stored = await readStoredRelease(session)
  const history = await readSummaries(session, stored)
  if (history.length === 0) {
    return resultOf('not-found', {
      history: [],
      remarks: [`There is no release ${release.name} in namespace ${release.namespace}.`]
    })
  }
  const wanted = settings.revision ?? history.at(-1)?.number ?? 0
  const revision = stored.history.find(({ number }) => number === wanted) ?? (await readRevision(session, wanted))
  if (!revision) {
    throw new UserError(
      `Revision ${settings.revision} is not in the history, which has ${history.map(({ number }) => number).join(', ')}.`
    )
  }
  const objects = [...storedManifests(revision), ...storedHooks(revision)].map(({ object }) => object)
  objects.forEach(cluster.requestOptions.onObject)
  session.showOpenly(objects)
  const declared = [...knownInventory([revision], release).values()].filter((entry) => entry.declared)
  return resultOf(revision.status, {
    succeeded: true,
    revision: revision.number,
    commit: revision.data?.run.commit,
    notes: revision.notes || undefined,
    url: urlOf(objects),
    resources: declared.map(({ apiVersion, kind, namespace, name }) => ({
      apiVersion,
      kind,
      namespace,
      name,
      change: 'unchanged',
      state: 'recorded',
      details: []
    })),
    manifest: writeManifest(objects.map((object) => withHiddenValues(object))),
    history: history.map((one) => ({
      revision: one.number,
      status: one.status,
      description: one.description,
      deployedAt: one.lastDeployed,
      commit: one.data?.run.commit ?? ''
    }))
  })
}
