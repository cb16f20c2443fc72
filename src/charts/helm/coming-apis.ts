import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { globSync } from 'tinyglobby'

const question = /(?<=[\s({|])[$\w.]*\.Capabilities\.APIVersions\.Has(?=[\s)}])/g

/**
 * Helm installs `crds/` before it renders, so a chart sees its own APIs from the start. We write nothing before the
 * plan, and Helm has no flag to add to a cluster's APIs, so our copy of the chart asks this list instead.
 * Returns whether the chart asks at all.
 */
export function assumeApis(chart: string, apiVersions: string[]): boolean {
  let asks = false
  for (const path of globSync('**/templates/**', { cwd: chart, absolute: true })) {
    const text = readFileSync(path, 'utf8')
    if (text.search(question) === -1) continue
    writeFileSync(path, text.replace(question, 'hasKey (include `kube-release.apis` 0 | fromJson)'))
    asks = true
  }
  const served = JSON.stringify(Object.fromEntries(apiVersions.map((api) => [api, true])))
  writeFileSync(join(chart, 'templates', '_kube-release.tpl'), `{{ define "kube-release.apis" }} ${served} {{ end }}`)
  return asks
}
