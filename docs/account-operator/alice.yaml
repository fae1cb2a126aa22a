apiVersion: v1
kind: Secret
metadata:
  name: admin
data:
  token: ZXhhbXBsZQ==
  # Add ca.crt if the service's certificate is from an authority of your own.
---
apiVersion: example.com/v1
kind: Account
metadata:
  name: alice
spec:
  secretName: admin
  motto: Festina lente
