apiVersion: kube-release/v1
kind: ScriptBundle
metadata:
  name: db-tools
spec:
  distribution: alpine
  packages: [postgresql-client]
  setupScripts:
    prepare.sh: mkdir -p /tmp/dumps
  cleanupScripts:
    tidy.sh: rm -r /tmp/dumps && echo tidied up
  files:
    backup.sh: |
      set -e
      pg_dump --file /tmp/dumps/shop.sql shop
      echo "dumped $(wc -c </tmp/dumps/shop.sql) bytes from $PGHOST"
  env:
    - { name: PGHOST, value: db }
  allowedEndpoints: ['10.0.0.0/8:5432', '0.0.0.0/0:443']
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
  annotations:
    kube-release/scripts: db-tools
spec:
  schedule: '0 3 * * *'
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: backup
              command: [sh, /scripts/backup.sh]
