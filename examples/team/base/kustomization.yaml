apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/part-of: shop
    includeSelectors: true
resources:
  - rbac.yaml
  - secrets.yaml
  - db.yaml
  - migrate.yaml
  - api.yaml
  - web.yaml
  - worker.yaml
  - report.yaml
  - network-policies.yaml
configMapGenerator:
  - name: shop-config
    literals:
      - API_URL=http://api
      - DB_URL=http://db:5432
      - MIGRATION_PAUSE_SECONDS=0
