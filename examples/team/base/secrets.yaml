apiVersion: v1
kind: Secret
metadata:
  name: db-login
stringData:
  DB_PASSWORD: ${secrets.DB_PASSWORD}
---
apiVersion: v1
kind: Secret
metadata:
  name: payments
stringData:
  PAYMENTS_URL: https://${secrets.PAYMENTS_KEY}@payments.example.com
