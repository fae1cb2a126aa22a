# The least that an AppService needs. It gives the Deployment hello and the Service hello.
apiVersion: coracle.dev/v1alpha1
kind: AppService
metadata:
  name: hello
spec:
  image: httpd:2.4
  ports:
  - port: 80
