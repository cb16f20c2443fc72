# Runs on every deploy, once all else is ready. If it fails, so does the deploy.
apiVersion: batch/v1
kind: Job
metadata:
  name: smoke-test
  annotations:
    kube-release/phase: after
    kube-release/run: always
spec:
  backoffLimit: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: check
          image: busybox:1.37
          command: [wget, -qO-, 'http://web:8080']
