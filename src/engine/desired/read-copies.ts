import { configAddress } from '../../kube/address.ts'
import { isDenied } from '../../kube/api-error.ts'
import { copyOf, whyNotCopyable } from '../../manifest/copy.ts'
import type { ObjectId } from '../../model/identity.ts'
import { refuseIfAny, UserError, type Problem } from '../../model/problem.ts'
import type { Manifest } from '../../model/resource.ts'
import { warn, type Session } from '../../session/session.ts'

/** A fork's manifests could print a copy. Any other release than a preview would lose the copies that it has, so it is refused. */
async function mayCopy(session: Session): Promise<boolean> {
  const isFork = await session.isForkCode()
  if (isFork === false) return true
  if (isFork === undefined)
    throw new UserError(
      'Input copy: this pull request may come from a fork, which gets no copy, and GitHub could not be asked. Give the job a github-token with pull-requests: read.'
    )
  if (!session.preview) throw new UserError("Input copy: this run is for a fork's code, which gets no copy.")
  warn(
    session,
    "Nothing was copied, because a fork's pull request gets no copy. Push the branch to this repository if it needs one."
  )
  return false
}

/** The objects that `copy` names, as manifests of the release. It takes one `get` of each. */
export async function readCopies(session: Session): Promise<Manifest[]> {
  const { settings, cluster, release } = session
  if (settings.copy.length === 0 || !(await mayCopy(session))) return []
  const problems: Problem[] = []
  const read = async (id: ObjectId): Promise<Manifest[]> => {
    const refuse = (why: string): [] => {
      problems.push({ message: `Input copy: ${id.kind}/${id.namespace}/${id.name} ${why}.` })
      return []
    }
    try {
      const source = await cluster.get(configAddress(id))
      const why = whyNotCopyable(source, id, release.namespace)
      return source && !why ? [copyOf(source)] : refuse(why ?? '')
    } catch (error) {
      if (!isDenied(error)) throw error
      return refuse(
        `may not be read by this account. Give it get on ${id.kind.toLowerCase()}s in namespace ${id.namespace}, for that name`
      )
    }
  }
  const copies = (await Promise.all(settings.copy.map(read))).flat()
  refuseIfAny(problems)
  return copies
}
