# An older path to manifests/crds/application.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../../crds/application
