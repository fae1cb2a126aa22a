apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- appservices.yaml
- persistentvolumeclaimruntimes.yaml
- rolloutpolicies.yaml
- yurtappsets.yaml
