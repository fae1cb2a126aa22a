apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
tlsCertFile: /node/kubelet.crt
tlsPrivateKeyFile: /node/kubelet.key
authentication:
  x509: {clientCAFile: /node/ca.crt}
# By default it measures volumes once a minute, which a test would have to wait for.
volumeStatsAggPeriod: 10s
