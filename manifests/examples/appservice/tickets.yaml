# A web application that needs a database in the cluster and a mail relay outside it. It starts once
# both are ready, and finds them through LEDGER_HOST, LEDGER_PORT, SMTP_HOST and SMTP_PORT.
#
# The Secrets are yours to create: ledger, with the key password, and tickets-tls.
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  name: tickets
spec:
  image: example.com/tickets:3.1.0
  version: "3.1"
  alias: box-office
  tenantName: ferries
  replicas: 2
  args: [--listen, ":8000"]
  env:
  - {name: TIME_ZONE, value: UTC}
  resources:
    requests: {cpu: "0.25", memory: 128Mi}
    limits: {memory: 0.5Gi}
  readinessProbe:
    httpGet: {path: /ready, port: 8000}
  ports:
  - {port: 80, targetPort: 8000, exposure: Both}
  - {port: 9100}
  routes:
  - {name: public, host: tickets.example.com, port: 80, tlsSecretName: tickets-tls}
  configFiles:
  - name: fares.toml
    mountPath: /etc/tickets/fares.toml
    content: |
      adult = 12
      child = 6
  dependencies:
  - name: ledger
  - {name: mail, envPrefix: SMTP}
  extensions:
    cpulimit: "1000"
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  name: ledger
spec:
  type: StatefulSet
  image: mariadb:11.4
  upgradeMethod: OnDelete
  ports:
  - port: 3306
  storage:
  - {name: tables, mountPath: /var/lib/mysql, size: 5Gi}
  exports:
  - name: MARIADB_ROOT_PASSWORD
    valueFrom:
      secretKeyRef: {name: ledger, key: password}
---
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  name: mail
spec:
  type: ThirdParty
  ports:
  - {port: 25, targetPort: 2525}
  endpoints:
  - ip: 198.51.100.7
  - {ip: 198.51.100.8, ready: false}
