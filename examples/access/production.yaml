# The accounts that plan and deploy production. They and their tokens are in a namespace that only admins can read:
# in production's own, the reader could read the deployer's token.
apiVersion: v1
kind: Namespace
metadata:
  name: shop-accounts
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: production
  namespace: shop-accounts
---
# In a RoleBinding, cluster-admin reaches only that namespace. Unlike admin, it covers every custom resource, and
# the Namespace itself with its quotas and Pod Security labels. If those must bind this account, use admin.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-release
  namespace: shop-production
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin }
subjects:
  - { kind: ServiceAccount, name: production, namespace: shop-accounts }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shop-production-deployer
rules:
  # The overlay's objects of the whole cluster. Name yours, or remove these two rules.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [shop-leader-election]
    verbs: [get, create, patch, delete]
  # Whoever writes or binds a role must hold its rules. The verb escalate would waive that, and so allow anything.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shop-production-deployer
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shop-production-deployer }
subjects:
  - { kind: ServiceAccount, name: production, namespace: shop-accounts }
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reader
  namespace: shop-accounts
---
# It changes nothing, but reads the namespace's Secrets, because the history is kept in them.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: reader
  namespace: shop-production
rules:
  # Not '*' here: get on pods/exec or pods/proxy would reach into a pod.
  - apiGroups: ['']
    resources:
      - secrets
      - configmaps
      - services
      - serviceaccounts
      - persistentvolumeclaims
      - pods
      - resourcequotas
      - limitranges
      - namespaces
    verbs: [get, list]
  - apiGroups: [apps, batch]
    resources: [deployments, replicasets, statefulsets, daemonsets, jobs, cronjobs]
    verbs: [get, list]
  - apiGroups: [autoscaling, policy, networking.k8s.io, rbac.authorization.k8s.io]
    resources: [horizontalpodautoscalers, poddisruptionbudgets, ingresses, networkpolicies, roles, rolebindings]
    verbs: [get, list]
  # Add the API group of each other custom resource that your manifests hold, or held.
  - apiGroups: [gateway.networking.k8s.io, keda.sh, cert-manager.io, monitoring.coreos.com]
    resources: ['*']
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-release-reader
  namespace: shop-production
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader }
subjects:
  - { kind: ServiceAccount, name: reader, namespace: shop-accounts }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shop-production-reader
rules:
  # Add the kind of each other object of the whole cluster that your manifests hold.
  - apiGroups: ['', rbac.authorization.k8s.io, apiextensions.k8s.io]
    resources: [namespaces, clusterroles, clusterrolebindings, customresourcedefinitions]
    verbs: [get, list]
  # To notice a route that names a missing class or Gateway, or a host that another namespace serves.
  - apiGroups: [networking.k8s.io, gateway.networking.k8s.io]
    resources: [ingressclasses, ingresses, gateways, httproutes]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shop-production-reader
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shop-production-reader }
subjects:
  - { kind: ServiceAccount, name: reader, namespace: shop-accounts }
  - { kind: ServiceAccount, name: production, namespace: shop-accounts }
