# A notice board of two services that share a claim. It runs in a namespace that enforces the Pod
# Security level "restricted". docs/guides/run-a-service.md walks through it.
apiVersion: v1
kind: Secret
metadata:
  name: board
stringData:
  AUTHOR: harbour-office
  httpd.conf: /:reader:change-me
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: board
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 32Mi}
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  name: board
spec:
  image: busybox:1.37
  command: [sh, -c, "exec httpd -f -vv -p 8080 -h /data/site -c /keys/httpd.conf 2>/logs/access"]
  ports:
  - {port: 80, targetPort: 8080}
  upgradeMethod: OnDelete
  podSecurity: Restricted
  runAsUser: 1000
  volumes:
  - {name: data, mountPath: /data, claimName: board}
  - {name: keys, mountPath: /keys, secretName: board}
  podTemplate:
    spec:
      initContainers:
      - name: migrate
        command: [sh, -c, "mkdir -p /data/site && echo 2 >/data/site/version"]
      containers:
      - name: board
        volumeMounts:
        - {name: logs, mountPath: /logs}
      - name: access-log
        image: busybox:1.37
        command: [sh, -c, "exec tail -F /logs/access"]
        volumeMounts:
        - {name: logs, mountPath: /logs}
      volumes:
      - {name: logs, emptyDir: {}}
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  name: writer
spec:
  image: busybox:1.37
  command: [sh, -c, 'while echo "$AUTHOR: $(date)" >/data/site/index.html; do sleep 60; done']
  dependencies:
  - name: board
  upgradeMethod: OnDelete
  podSecurity: Restricted
  runAsUser: 1000
  envFrom:
  - secretRef: {name: board}
  volumes:
  - {name: data, mountPath: /data, claimName: board}
  podTemplate:
    spec:
      # A ReadWriteOnce claim can be shared only on one node.
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels: {coracle.dev/appservice: board}
