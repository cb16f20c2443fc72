# The least that serves every command in one namespace. Each comment says what its rule is for.
# Without watch, the action polls every second.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: deployer
rules:
  # Required: the history is kept in Secrets. Add every other kind that your manifests hold.
  # `run` needs jobs, and `restart` patch on a workload. Without list on services and ingresses, a broken link to or
  # from one outside the release goes unnoticed.
  - apiGroups: ['', apps, batch, networking.k8s.io]
    resources:
      [secrets, configmaps, services, persistentvolumeclaims, deployments, statefulsets, jobs, cronjobs, ingresses]
    verbs: [get, list, watch, create, patch, delete]
  # The same for routes. Only list is needed if the manifests hold none.
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes]
    verbs: [get, list, watch, create, patch, delete]
  # Early failure and its cause, canary, blue-green and the check of the first new pod. Without pods, the prune cannot
  # see what running pods use, and a selector is not compared with pods from outside the release.
  - apiGroups: ['', apps]
    resources: [pods, replicasets]
    verbs: [list, watch]
  # Probe answers and warning events. An unbound claim is then taken to wait for its pod, and a late pull secret looks
  # like a denied image.
  - apiGroups: ['']
    resources: [events]
    verbs: [list, watch]
  # Without it, an autoscaler outside the release is noticed only once it has scaled. With KEDA, add scaledobjects of keda.sh.
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list, watch]
  # Log lines, and checks of a Service. A Service with no selector also needs get on services/proxy, which is enough
  # by itself for Prometheus and in a namespace where the release has no workload.
  - apiGroups: ['']
    resources: [pods/log, pods/proxy]
    verbs: [get]
  # Checks where the API server cannot reach a pod's port, and those with a header that its proxy drops.
  - apiGroups: ['']
    resources: [pods/portforward]
    verbs: [get, create]
  # Without it, you must delete the broken pod that blocks a StatefulSet yourself.
  - apiGroups: ['']
    resources: [pods]
    verbs: [delete]
  # Without it, a registry is not asked with the pull secrets of a service account outside the release.
  - apiGroups: ['']
    resources: [serviceaccounts]
    verbs: [get]
  # Without it, after scaling, a canary's share by pod counts can stay too large until promotion.
  - apiGroups: [apps]
    resources: [replicasets]
    verbs: [patch]
  # Without it, a rollout takes its share from the ready pods, and does not wait until the endpoints show them.
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
  # Without it, the pod of `run` may lose a label that a policy selects it by. Add create where a budget shares that label.
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list]
  # Without it, the pod of `run` may block a budget from outside the release.
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list]
  # Without it, a CronJob with Forbid or Replace can start a Job beside the task of `run`. The roles edit and admin lack this.
  - apiGroups: [batch]
    resources: [cronjobs/status]
    verbs: [patch]
