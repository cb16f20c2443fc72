import { load } from 'js-yaml'
import { edited } from '../../src/preview/rules/adapt/adapt.ts'

/** An object from `Kind.group` and YAML, for tables of the rules that adapt a preview. Its name is `web`. */
export function typed(groupKind, yaml = '{}') {
  const [kind, ...group] = groupKind.split('.')
  const { metadata, ...fields } = load(yaml)
  return {
    apiVersion: [group.join('.'), 'v1'].filter(Boolean).join('/'),
    kind,
    metadata: { name: 'web', ...metadata },
    ...fields
  }
}

/** For pull request 7, from manifests that were written for the namespace `staging`. */
export const factsFor = (objects, more = {}) => ({
  release: { name: 'shop-pr-7', namespace: 'shop-pr-7' },
  pullRequest: 7,
  source: 'staging',
  objects,
  isClusterWide: ({ kind }) => /^(Cluster.+|Namespace|PersistentVolume|StorageClass)$/.test(kind),
  isOwn: (text) => text.includes('pr-7'),
  ...more
})

/** What one rule makes of an object that stands among these others. */
export const adaptedBy = (rule, object, others = [], more = {}) =>
  edited(object, rule.prepare(factsFor([object, ...others], more)))
