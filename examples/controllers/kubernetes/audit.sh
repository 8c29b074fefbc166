#!/bin/sh
# Audits the fleet from an Indexed Job, prints the joined report, and exits with its code.
# Once, before the first run:
#   kubectl create secret generic sinter-ssh --from-file=key=KEY --from-file=known_hosts=FILE
#   kubectl apply -f volume.yaml
set -eu
cd "$(dirname "$0")"

# finish creates the Job on its input, waits until that has succeeded or failed, and prints its name.
finish() {
	job=$(kubectl create -f - -o jsonpath='{.metadata.name}') &&
		kubectl wait "job/$job" --for=jsonpath='{.status.conditions[0].status}'=True --timeout=61m >/dev/null &&
		echo "$job"
}

shares=$(finish <shares.yaml)
report=$(kubectl set env --local -f report.yaml "RUN=$shares" -o yaml | finish)
kubectl logs "job/$report"
code=$(kubectl get pods -l "batch.kubernetes.io/job-name=$report" -o jsonpath='{.items[0].status.containerStatuses[0].state.terminated.exitCode}')
exit "${code:-6}"
