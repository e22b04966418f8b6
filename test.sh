#!/bin/sh
# Sets up .venv if need be, and runs the tests. Arguments go to pytest: ./test.sh tests/models
set -eu
cd "$(dirname "$0")"
. scripts/setup.sh
unset PYTHONDONTWRITEBYTECODE # or each of the workflow tests' jobs would compile the package anew
exec pytest --numprocesses auto --maxprocesses 4 --dist loadfile "$@"
