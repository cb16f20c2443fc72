# Uninstall deletes app, then network, and only then the operator, which has to remove their finalizers.
apiVersion: example.com/v1
kind: Stack
metadata:
  name: network
  annotations:
    kube-release/ready-when: condition=Ready
spec:
  cidr: 10.1.0.0/16
---
apiVersion: example.com/v1
kind: Stack
metadata:
  name: app
  annotations:
    kube-release/depends-on: Stack/network
    kube-release/ready-when: condition=Ready
spec:
  network: ${ref:Stack/network:status.id}
