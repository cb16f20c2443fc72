import { storedHooks, storedManifests, writeManifest } from '../manifest/stored.ts'
import { resultOf, type Result } from '../model/run-report.ts'
import { UserError } from '../model/problem.ts'
import { urlOf } from '../plan/url.ts'
import { withHiddenValues } from '../plan/diff.ts'
import { knownInventory } from '../plan/history.ts'
import type { Session } from '../session/session.ts'
import { readHistory } from '../store/store.ts'

export async function status(session: Session): Promise<Result> {
  const { release, settings, cluster } = session
  const history = await readHistory(session)
  if (history.length === 0) {
    return resultOf('not-found', {
      history: [],
      remarks: [`There is no release ${release.name} in namespace ${release.namespace}.`]
    })
  }
  const revision = history.find(({ number }) => number === (settings.revision ?? history.at(-1)?.number))
  if (!revision) {
    throw new UserError(
      `Revision ${settings.revision} is not in the history, which has ${history.map(({ number }) => number).join(', ')}.`
    )
  }
  const objects = [...storedManifests(revision), ...storedHooks(revision)].map(({ object }) => object)
  objects.forEach(cluster.requestOptions.onObject)
  const declared = [...knownInventory([revision], release).values()].filter((entry) => entry.declared)
  return resultOf(revision.status, {
    succeeded: true,
    revision: revision.number,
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
