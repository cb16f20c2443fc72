apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
spec:
  backoffLimit: 1
  template:
    metadata:
      labels:
        app: migrate
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: registry.example.com/shop/api
          command: [node, /app/migrate.mjs]
          envFrom:
            - configMapRef:
                name: shop-config
            - secretRef:
                name: db-login
