import { textAt } from '../model/field-path.ts'
import { UserError } from '../model/problem.ts'
import type { Environment } from '../model/text-file.ts'
import { shorten } from '../model/wording.ts'
import { runProgram } from '../system/program.ts'
import { timeLimited } from '../system/signals.ts'
import { pemOf, type ClusterEntry, type ExecEntry } from './kubeconfig.ts'

export interface Credential {
  token?: string
  cert?: string | Buffer
  key?: string | Buffer
  expiresAt?: number
}

function execInfo(exec: ExecEntry, cluster: ClusterEntry): string {
  const { server, extensions } = cluster
  const info = {
    server,
    'tls-server-name': cluster['tls-server-name'],
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'],
    'proxy-url': cluster['proxy-url'],
    'certificate-authority-data': pemOf(
      cluster['certificate-authority-data'],
      cluster['certificate-authority']
    )?.toString('base64'),
    config: extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension
  }
  const spec = { interactive: false, cluster: exec.provideClusterInfo ? info : undefined }
  return JSON.stringify({ apiVersion: exec.apiVersion, kind: 'ExecCredential', spec })
}

/** Its output is never quoted, since it may hold a token. */
function readCredential(output: string): Credential | undefined {
  try {
    const answer: unknown = JSON.parse(output)
    const field = (name: string): string | undefined => textAt(answer, 'status', name) || undefined
    const credential = { token: field('token'), cert: field('clientCertificateData'), key: field('clientKeyData') }
    const expiresAt = Date.parse(field('expirationTimestamp') ?? '') || undefined
    return (credential.token ?? credential.cert) ? { ...credential, expiresAt } : undefined
  } catch {
    return undefined
  }
}

export async function runExecPlugin(exec: ExecEntry, cluster: ClusterEntry, env: Environment): Promise<Credential> {
  const plugin = `The kubeconfig's exec plugin ${exec.command}`
  const own = Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value]))
  const { succeeded, stdout, stderr } = await runProgram(exec.command, (exec.args ?? []).map(String), {
    env: { ...env, ...own, KUBERNETES_EXEC_INFO: execInfo(exec, cluster) },
    signal: timeLimited(60_000, `${plugin} did not finish within 60s. It cannot prompt for a login here.`),
    whenMissing: `${plugin} is not installed. ${exec.installHint?.trim() ?? 'Install it in an earlier step.'}`
  })
  if (!succeeded) throw new UserError(`${plugin} failed: ${shorten(stderr.trim(), 1000) || 'it printed no error.'}`)
  const credential = readCredential(stdout)
  if (!credential) throw new UserError(`${plugin} printed no ExecCredential with a token or a client certificate.`)
  return credential
}
