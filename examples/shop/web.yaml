apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: ${int:vars.REPLICAS:-2}
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: busybox:1.37
          command: [httpd, -f, -p, '8080', -h, /pages]
          readinessProbe:
            httpGet: { path: /, port: 8080 }
            periodSeconds: 1
          volumeMounts: [{ name: pages, mountPath: /pages }]
      volumes:
        - name: pages
          configMap: { name: pages }
---
# A change here restarts the Deployment.
apiVersion: v1
kind: ConfigMap
metadata:
  name: pages
data:
  index.html: |
    Welcome to ${release.name}
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: { app: web }
  ports: [{ port: 8080 }]
