# The Application kind of kubernetes-sigs/application, for a hub that lacks it.
# Never apply it over that project's own CRD, whose schema it would replace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- applications.yaml
