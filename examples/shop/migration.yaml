# Runs once the database is ready. Every other workload waits for it.
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    kube-release/phase: before
    kube-release/depends-on: StatefulSet/db
spec:
  backoffLimit: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: busybox:1.37
          command: [sh, -c, 'wget -qO- "$DATABASE_URL"']
          env:
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: { name: db-url, key: url }
