apiVersion: example.com/v1
kind: Lamp
metadata:
  name: hall
spec:
  gateway: http://127.0.0.1:8117
  id: a1
  brightness: 70
