# The accounts that deploy staging and previews. They and their tokens are in a namespace that only admins can read.
apiVersion: v1
kind: Namespace
metadata:
  name: shop-accounts
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: staging
  namespace: shop-accounts
---
# In a RoleBinding, cluster-admin reaches only that namespace. Unlike admin, it covers every custom resource, and
# the Namespace itself with its quotas and Pod Security labels. If those must bind this account, use admin.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-release
  namespace: shop-staging
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin }
subjects:
  - { kind: ServiceAccount, name: staging, namespace: shop-accounts }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shop-staging-deployer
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
  # To notice a route that names a missing class or Gateway, or a host that another namespace serves.
  - apiGroups: [networking.k8s.io, gateway.networking.k8s.io]
    resources: [ingressclasses, ingresses, gateways, httproutes]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shop-staging-deployer
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shop-staging-deployer }
subjects:
  - { kind: ServiceAccount, name: staging, namespace: shop-accounts }
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: previews
  namespace: shop-accounts
---
# Each preview gets a new namespace, and RBAC cannot match namespaces by pattern, so this account has the whole cluster.
# A narrower role would not protect much: it could still read every Secret and start a pod in any namespace.
# Whoever can push a branch can use it. Keep it out of production's cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shop-previews
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin }
subjects:
  - { kind: ServiceAccount, name: previews, namespace: shop-accounts }
