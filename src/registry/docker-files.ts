import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { jsonIn } from '../model/json.ts'
import { isFields } from '../model/object.ts'
import { decodeText, type Environment } from '../model/text-file.ts'
import { codeOf } from '../system/http.ts'

function configFolder(env: Environment): string | undefined {
  const home = env.HOME || env.USERPROFILE
  return env.DOCKER_CONFIG || (home && join(home, '.docker')) || undefined
}

export interface DockerConfig {
  file: string
  content?: unknown
  trouble?: string
}

/** To Docker, a missing or empty file is one without logins. */
export async function readDockerConfig(env: Environment): Promise<DockerConfig> {
  const folder = configFolder(env)
  if (!folder) return { file: '' }
  const file = join(folder, 'config.json')
  try {
    const content = jsonIn(decodeText(await readFile(file)).trim() || '{}')
    return isFields(content) ? { file, content } : { file, trouble: `${file} is not a JSON object` }
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? { file } : { file, trouble: `${file} cannot be read: ${codeOf(error)}` }
  }
}

/** The authorities that Docker trusts for this host alone. What only root may read is left out. */
export async function dockerAuthorities(host: string, env: Environment): Promise<string[]> {
  const certificatesIn = async (folder: string): Promise<string[]> => {
    const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith('.crt'))
    return Promise.all(names.map((name) => readFile(join(folder, name), 'utf8').catch(() => '')))
  }
  const folders = ['/etc/docker', configFolder(env) ?? []].flat().map((parent) => join(parent, 'certs.d', host))
  return (await Promise.all(folders.map(certificatesIn))).flat().filter(Boolean)
}
