import { apiOf } from './api.ts'
import { admin } from './cluster.ts'
import { deployment, object } from './objects.ts'
import { unscheduled } from './podless.ts'
import { eventually } from './processes.ts'

const api = apiOf(admin)

const shortNames = { PersistentVolumeClaim: 'pvc', HorizontalPodAutoscaler: 'hpa', CustomResourceDefinition: 'crd' }

const nameOfKind = (kind) => shortNames[kind] ?? kind.toLowerCase()

/** What someone else does in a sandbox, where it does not matter that kubectl does it. For the kinds in api.ts. */
export function byHand(box, manager = 'by-hand') {
  const hand = {
    create: (...objects) => Promise.all(objects.map((one) => api.create(nameOfKind(one.kind), box.namespace, one))),
    async patch(kind, name, body) {
      if (!(await api.patch(kind, box.namespace, name, body, manager))) throw new Error(`There is no ${kind} ${name}`)
    },
    /** Lets `change` edit a Deployment's first container, and the pod around it. */
    async editPod(name, change) {
      const { spec } = (await box.get('deployment', name)).spec.template
      change(spec.containers[0], spec)
      await hand.patch('deployment', name, { spec: { template: { spec } } })
    },
    scale: (name, replicas) => hand.patch('deployment', name, { spec: { replicas } }),
    giveTo: (release, kind, name) =>
      hand.patch(kind, name, { metadata: { annotations: { 'meta.helm.sh/release-name': release } } }),
    /** Returns once it is gone. */
    async delete(kind, name) {
      await api.delete(nameOfKind(kind), box.namespace, name)
      await eventually(async () => !(await box.get(nameOfKind(kind), name)))
    },
    /** No node takes it, so it costs little and ends at once. */
    async createPod(name, options) {
      await box.appears('serviceaccount', 'default')
      const { spec } = deployment(name, options).spec.template
      await hand.create(object('v1', 'Pod', name, { spec: { ...spec, ...unscheduled.pod } }))
    },
    /** Returns once its kind is served. Another run may have left it. */
    async define(crd) {
      const live = () => box.get('crd', crd.metadata.name)
      if (!(await live())) await hand.create(crd)
      await eventually(async () =>
        (await live()).status?.conditions?.some(({ type, status }) => type === 'Established' && status === 'True')
      )
    }
  }
  return hand
}

/** With the tags that a deploy of this release would have given it. */
export const ownedBy = (release, { namespace }, one) => ({
  ...one,
  metadata: {
    ...one.metadata,
    labels: { 'app.kubernetes.io/managed-by': 'Helm', 'kube-release/name': release },
    annotations: { 'meta.helm.sh/release-name': release, 'meta.helm.sh/release-namespace': namespace }
  }
})
