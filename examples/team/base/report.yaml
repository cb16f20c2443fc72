apiVersion: batch/v1
kind: CronJob
metadata:
  name: report
spec:
  schedule: 0 6 * * *
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        metadata:
          labels:
            app: report
        spec:
          restartPolicy: Never
          containers:
            - name: report
              image: registry.example.com/shop/api
              command: [node, /app/report.mjs]
              envFrom:
                - configMapRef:
                    name: shop-config
                - secretRef:
                    name: db-login
