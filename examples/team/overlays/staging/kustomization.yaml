apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop-staging
resources:
  - ../../base
configMapGenerator:
  - name: shop-config
    behavior: merge
    literals:
      - SHOP_NAME=Test shop
images:
  # The next database is tried here first.
  - name: registry.example.com/shop/db
    newTag: '17'
patches:
  - target:
      kind: Ingress
      name: web
    patch: |-
      - op: replace
        path: /spec/rules/0/host
        value: staging.shop.example.com
  - target:
      kind: HTTPRoute
      name: api
    patch: |-
      - op: replace
        path: /spec/hostnames/0
        value: api.staging.shop.example.com
