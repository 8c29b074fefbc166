# Joins the streams of the Job that RUN names. Its log is the report, and its exit code the run's.
apiVersion: batch/v1
kind: Job
metadata:
  generateName: sinter-report-
spec:
  backoffLimit: 0
  activeDeadlineSeconds: 3600
  ttlSecondsAfterFinished: 86400
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: sinter
          image: localhost/sinter-site:1 # your image: see the Containerfile
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          command: [/bin/sh, -c, 'exec sinter-render --changes "/streams/$RUN"/*.ndjson']
          volumeMounts:
            - {name: streams, mountPath: /streams, readOnly: true}
      volumes:
        - name: streams
          persistentVolumeClaim: {claimName: sinter-streams}
