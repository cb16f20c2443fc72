#!/bin/sh
# Prints an account's kubeconfig for kubectl's current cluster, as one line of base64. Usage: kubeconfig.sh ACCOUNT
# The token lasts until you delete the Secret ACCOUNT-token.
set -eu
account=$1
namespace=shop-accounts

kubectl -n $namespace get serviceaccount "$account" >/dev/null
kubectl -n $namespace apply -f - >&2 <<YAML
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: $account-token
  annotations:
    kubernetes.io/service-account.name: $account
YAML
kubectl -n $namespace wait "secret/$account-token" --for 'jsonpath={.data.token}' >/dev/null
token=$(kubectl -n $namespace get secret "$account-token" -o 'go-template={{.data.token | base64decode}}')
cluster=$(kubectl config view --minify --flatten -o 'jsonpath={.clusters[0].cluster}')

base64 <<YAML | tr -d '\n'
apiVersion: v1
kind: Config
current-context: $account
contexts: [{ name: $account, context: { cluster: cluster, user: $account } }]
clusters: [{ name: cluster, cluster: $cluster }]
users: [{ name: $account, user: { token: $token } }]
YAML
