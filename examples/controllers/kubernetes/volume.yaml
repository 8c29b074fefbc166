# The streams of each run, in a folder named after its Job. Pods on several nodes write here.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: sinter-streams
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 10Gi}
