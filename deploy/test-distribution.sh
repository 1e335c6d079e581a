#!/usr/bin/env bash
# Builds the source distribution, installs it into a clean environment away
# from the checkout, and runs the demo there.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
python=$root/.venv/bin/python
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$python" -m build --sdist --outdir dist "$root" >/dev/null
"$python" -m venv environment
environment/bin/pip install --quiet --no-compile --constraint "$root/constraints.txt" dist/*.tar.gz
environment/bin/semmap --version
environment/bin/semmap demo
environment/bin/semmap verb 打ち込む --results semmap-demo | grep 専念する
