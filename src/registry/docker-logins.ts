import { messageOf } from '../model/problem.ts'
import { formatDuration } from '../model/wording.ts'
import { runProgram } from '../system/program.ts'
import type { RegistryAccess } from './access.ts'
import { readDockerConfig } from './docker-files.ts'
import { helperFor, helperLogins, serverNameOf, storedLogins } from './rules/docker-config.ts'
import { secretsOf, type FoundLogins } from './rules/login.ts'

async function askHelper(helper: string, host: string, access: RegistryAccess): Promise<FoundLogins> {
  const { env, signal, waitMs, debug } = access
  const whenMissing = `${helper} is not on the PATH`
  debug(`Asking ${helper} for the login of ${host}`)
  try {
    return helperLogins(
      helper,
      await runProgram(helper, ['get'], { env, signal, whenMissing, input: serverNameOf(host) })
    )
  } catch (error) {
    const failure = signal.aborted ? `${helper} did not end within ${formatDuration(waitMs)}` : `${helper} failed`
    return { logins: [], troubles: [messageOf(error) === whenMissing ? whenMissing : failure] }
  }
}

/** What `docker login` has left on this machine for a host. Never rejects, since a public image needs no login. */
export async function dockerLogins(host: string, access: RegistryAccess): Promise<FoundLogins> {
  const { file, content, trouble } = await readDockerConfig(access.env)
  if (trouble) return { logins: [], troubles: [trouble] }
  const helper = helperFor(content, host)
  const kept = helper ? await askHelper(helper, host, access) : { logins: [], troubles: [] }
  const logins = [...kept.logins, ...storedLogins(content, host, file)]
  for (const secret of logins.flatMap(secretsOf)) access.hideSecret(secret)
  return { logins, troubles: kept.troubles }
}
