apiVersion: batch/v1
kind: Job
metadata:
  name: export
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: export
          image: busybox:1.37
          command: [echo, exported]
---
# The reference makes this Job wait for the first, and run again whenever that one has.
apiVersion: batch/v1
kind: Job
metadata:
  name: report
  annotations:
    example.com/exported-at: ${ref:Job/export:status.completionTime}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: report
          image: busybox:1.37
          command: [echo, 'the export ended at ${ref:Job/export:status.completionTime}']
