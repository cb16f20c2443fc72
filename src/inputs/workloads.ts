import type { KindId, ObjectName } from '../model/identity.ts'
import { UserError } from '../model/problem.ts'
import * as as from './values.ts'

export type WorkloadName = KindId & Pick<ObjectName, 'name' | 'namespace'>

/** With the short names that kubectl takes. */
const kinds = [
  { apiVersion: 'apps/v1', kind: 'Deployment', spelling: /^(deployments?|deploy)$/i },
  { apiVersion: 'apps/v1', kind: 'StatefulSet', spelling: /^(statefulsets?|sts)$/i },
  { apiVersion: 'apps/v1', kind: 'DaemonSet', spelling: /^(daemonsets?|ds)$/i },
  { apiVersion: 'batch/v1', kind: 'CronJob', spelling: /^(cronjobs?|cj)$/i }
]

const parseWorkloadName: as.Parser<WorkloadName> = (text, env) => {
  const { kind, group, namespace, name } = as.objectName(text, env)
  const known = kinds.find(
    ({ apiVersion, spelling }) => spelling.test(kind) && (!group || apiVersion === `${group}/v1`)
  )
  if (!known) throw new UserError(`"${text}" is not a Deployment, StatefulSet, DaemonSet or CronJob.`)
  return { apiVersion: known.apiVersion, kind: known.kind, namespace, name }
}

export const parseWorkloads: as.Parser<WorkloadName[]> = (text, env) =>
  as.listOf(parseWorkloadName)(
    text.replace(/^([^#\n]*)/gm, (names) => names.replaceAll(',', '\n')),
    env
  )
