import { unique } from './cluster.ts'
import { object } from './objects.ts'

/** A class that lets claims grow, with one volume of 1Gi, since the test cluster has no provisioner. Gives its name. */
export async function storageClassWithVolume(box) {
  const name = unique('disk')
  const metadata = await box.ownedByNamespace()
  await box.apply([
    object('storage.k8s.io/v1', 'StorageClass', name, {
      metadata,
      provisioner: 'kubernetes.io/no-provisioner',
      allowVolumeExpansion: true
    }),
    object('v1', 'PersistentVolume', name, {
      metadata,
      spec: {
        storageClassName: name,
        capacity: { storage: '1Gi' },
        accessModes: ['ReadWriteOnce'],
        hostPath: { path: `/var/lib/${name}`, type: 'DirectoryOrCreate' }
      }
    })
  ])
  return name
}

/** A volume that only this claim can bind. */
export const volumeFor = (box, claim) =>
  box.apply(
    object('v1', 'PersistentVolume', box.namespace, {
      spec: {
        capacity: { storage: '1Gi' },
        accessModes: ['ReadWriteOnce'],
        hostPath: { path: `/var/lib/volumes/${box.namespace}`, type: 'DirectoryOrCreate' },
        claimRef: { namespace: box.namespace, name: claim }
      }
    })
  )
