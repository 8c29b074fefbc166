# One pod for each share. To change their number, change completions, parallelism and SHARES.
apiVersion: batch/v1
kind: Job
metadata:
  generateName: sinter-shares-
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  # A pod fails when one of its hosts does. That is never retried, and stops no other share.
  backoffLimitPerIndex: 0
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
          workingDir: /site
          env:
            - {name: SHARES, value: "3"}
            - name: RUN
              valueFrom: {fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}}
          command:
            - /bin/sh
            - -ec
            # Kubernetes counts from 0, and Sinter from 1.
            - |
              share=$((JOB_COMPLETION_INDEX + 1))
              mkdir -p "/streams/$RUN"
              sinter-resolve site.yaml --inventory hosts.yaml --sudo --shard "$share/$SHARES" \
                --no-ssh-config --identity /keys/key --known-hosts /keys/known_hosts |
                sinter-observe --mode audit --parallel 200 >"/streams/$RUN/$share.ndjson"
          resources:
            requests: {cpu: 500m, memory: 512Mi}
          volumeMounts:
            - {name: keys, mountPath: /keys, readOnly: true}
            - {name: streams, mountPath: /streams}
      volumes:
        - name: keys
          secret: {secretName: sinter-ssh, defaultMode: 0440}
        - name: streams
          persistentVolumeClaim: {claimName: sinter-streams}
