#!/usr/bin/env bash
# Runs Gymnasium's check_env on the environment, balances the pole, and replays
# that. It needs Go, and a Python with gymnasium: PYTHON, or python3.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -C "$here/../.." -o "$work/lsd" ./cmd/lsd
cd "$work"
PATH="$work:$PATH" "${PYTHON:-python3}" -W error "$here/cartpole_env.py" | tee /dev/stderr | grep -q 'stayed up for 500 steps'
./lsd replay cartpole.lsdt
