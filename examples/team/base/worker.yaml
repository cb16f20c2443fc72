apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 1
  selector:
    matchLabels:
      app: worker
  template:
    metadata:
      labels:
        app: worker
    spec:
      serviceAccountName: worker
      containers:
        - name: worker
          image: registry.example.com/shop/api
          command: [node, /app/worker.mjs]
          envFrom:
            - configMapRef:
                name: shop-config
            - secretRef:
                name: db-login
