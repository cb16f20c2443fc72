import { listAt, textAt, valueAt } from '../../../model/field-path.ts'
import { toJson } from '../../../model/json.ts'
import { isCustomResource, isKind, isWorkload, Kind } from '../../../model/kinds.ts'
import { isFields, type Fields, type KubeObject } from '../../../model/object.ts'
import { Annotation } from '../../../model/ownership.ts'
import { containersOf, podSpecsOf, type PodSpec } from '../../../model/pod-spec.ts'
import { fieldsAt, mappingsIn, remove, type Adaptation, type PreviewFacts } from './adaptation.ts'

/** A claim's own, and those of templates for claims. */
function claimSpecsOf(object: KubeObject): Fields[] {
  if (isKind(object, Kind.pvc)) return [fieldsAt(object, 'spec') ?? {}]
  const mappings = isWorkload(object) || isCustomResource(object) ? mappingsIn(object.spec) : []
  return mappings.filter((one) => one.accessModes && one.resources)
}

function namesVolume({ volumeName, selector }: Fields, { isOwn }: PreviewFacts): boolean {
  const labels = Object.values(fieldsAt(selector, 'matchLabels') ?? {})
  if (typeof volumeName === 'string' && volumeName !== '') return !isOwn(volumeName)
  return isFields(selector) && Object.keys(selector).length > 0 && !labels.map(String).some(isOwn)
}

/** A class without a provisioner has only volumes that were made by hand, for the environment. */
export const provisionedClaims: Adaptation = {
  summary: 'Claims for volumes that were made by hand get the default storage class',
  prepare(facts) {
    const classes = facts.objects.flatMap((one): unknown => {
      if (isKind(one, Kind.volume)) return valueAt(one, 'spec', 'storageClassName') ?? []
      return one.provisioner === 'kubernetes.io/no-provisioner' ? one.metadata.name : []
    })
    return (object) => {
      for (const spec of claimSpecsOf(object)) {
        const isByHand = spec.volumeName ? namesVolume(spec, facts) : ['', ...classes].includes(spec.storageClassName)
        if (isByHand) remove(spec, 'storageClassName')
      }
    }
  }
}

export const newVolumes: Adaptation = {
  summary: 'Claims ask for a new volume',
  harm: 'binds a volume that exists',
  prepare: (facts) => (object) => {
    for (const spec of claimSpecsOf(object)) if (namesVolume(spec, facts)) remove(spec, 'volumeName', 'selector')
  }
}

/** The mark protects the environment's data. In a preview it would leave a namespace behind for each pull request. */
export const nothingKept: Adaptation = {
  summary: 'What is marked to be kept goes with the preview',
  prepare: () => (object) => {
    for (const holder of [object, ...listAt(object, 'spec', 'volumeClaimTemplates')])
      remove(fieldsAt(holder, 'metadata', 'annotations'), Annotation.resourcePolicy)
  }
}

const inlineStorage =
  /^(hostPath|nfs|iscsi|fc|rbd|cephfs|glusterfs|cinder|awsElasticBlockStore|gcePersistentDisk|azureDisk|azureFile|vsphereVolume|portworxVolume|csi)$/

/** Parts of the node itself. They hold no environment's data, and may be a file, for which a folder cannot stand in. */
const systemPath = /^\/((etc|proc|sys|dev|run|usr|lib|boot|var\/(run|log|lib\/(docker|containerd|kubelet)))(\/|$)|$)/

/** Other CSI drivers that a pod can name directly deliver secrets or certificates. */
const storageDriver = /^(gcsfuse\.csi\.storage\.gke\.io|(file|blob)\.csi\.azure\.com|(nfs|smb)\.csi\.k8s\.io)$/

export function isWritable(volume: Fields, source: unknown, spec: PodSpec): boolean {
  const mounts = containersOf(spec).flatMap((container) => listAt(container, 'volumeMounts'))
  const isWritten = (mount: unknown): boolean => textAt(mount, 'name') === volume.name && !valueAt(mount, 'readOnly')
  return !valueAt(volume, String(source), 'readOnly') && mounts.some(isWritten)
}

export const emptyVolumes: Adaptation = {
  summary: 'Folders of the node and shares that a pod writes to are empty folders',
  harm: 'writes to a folder of the node or a share',
  prepare:
    ({ isOwn }) =>
    (object) => {
      for (const spec of podSpecsOf(object))
        for (const volume of listAt(spec, 'volumes').filter(isFields)) {
          const source = Object.keys(volume).find((key) => inlineStorage.test(key))
          const isSystem =
            systemPath.test(textAt(volume, 'hostPath', 'path') ?? '') ||
            (source === 'csi' && !storageDriver.test(textAt(volume, 'csi', 'driver') ?? ''))
          if (!source || isSystem || !isWritable(volume, source, spec)) continue
          if (
            toJson(volume[source])
              .split('"')
              .some((text) => !/^[\d.]+$/.test(text) && isOwn(text))
          )
            continue
          remove(volume, source)
          volume.emptyDir = {}
        }
    }
}
