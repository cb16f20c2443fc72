import { isKind, Kind } from '../../../model/kinds.ts'
import { isPreviewTeardown, type Guard } from '../deletion.ts'

/** A chart may render such a hook only once, as it does a generated password. */
export const lastingHook: Guard = ({ entry }, policy) => {
  if (!entry.isHook || isKind(entry, Kind.job, Kind.pod) || isPreviewTeardown(policy)) return undefined
  const reason = 'it is a hook, which only its delete policy removes'
  return { action: policy.isUninstall ? 'keep' : 'protect', reason }
}
