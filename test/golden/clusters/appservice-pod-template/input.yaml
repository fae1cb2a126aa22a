# `podTemplate` and its short forms. A change in what they render would restart pods.
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata: {namespace: pods, name: db}
spec:
  type: StatefulSet
  upgradeMethod: OnDelete
  image: db:1
  ports: [{port: 5432}]
  podSecurity: Restricted
  runAsUser: 999
  envFrom: [{secretRef: {name: db}}]
  volumes:
  - {name: backups, mountPath: /backups, claimName: backups, subPath: db}
  - {name: keys, mountPath: /keys, secretName: keys}
  - {name: tuning, mountPath: /tuning, configMapName: tuning}
  podTemplate:
    metadata: {labels: {team: data}}
    spec:
      initContainers: [{name: migrate, args: [migrate], env: [{name: STEP, value: all}]}]
      containers: [{name: exporter, image: "exporter:1"}]
      volumes: [{name: tmp, emptyDir: {sizeLimit: 1024Mi}}]
