#!/bin/sh
# Stands first on a test's PATH as ssh, so that the test's own configuration is read.
exec "$REAL_SSH" -F "$SSH_CONFIG" "$@"
