# Generated on the first deploy, and never touched again.
apiVersion: v1
kind: Secret
metadata:
  name: db-login
  annotations:
    kube-release/mode: create-only
stringData:
  password: ${random:32}
---
apiVersion: v1
kind: Secret
metadata:
  name: db-url
stringData:
  url: http://shop:${ref:Secret/db-login:data.password}@db:8080
---
apiVersion: v1
kind: Service
metadata:
  name: db
spec:
  selector: { app: db }
  ports: [{ port: 8080 }]
---
# A web server with a password stands in for the database, so that the example needs only busybox.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
  serviceName: db
  selector:
    matchLabels: { app: db }
  template:
    metadata:
      labels: { app: db }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: db
          image: busybox:1.37
          command:
            - sh
            - -c
            - echo "/:shop:$PASSWORD" >/tmp/auth; echo schema 1 >/data/index.html; exec httpd -f -p 8080 -h /data -c /tmp/auth
          env:
            - name: PASSWORD
              valueFrom:
                secretKeyRef: { name: db-login, key: password }
          readinessProbe:
            tcpSocket: { port: 8080 }
            periodSeconds: 1
          volumeMounts: [{ name: data, mountPath: /data }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 1Gi }
