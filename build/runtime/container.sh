#!/usr/bin/env bash
# Builds build/pyodide as root in a new Debian 12 container. runtime.sh has the Docker command.
set -euo pipefail

MICROMAMBA_VERSION=2.9.0-0
MICROMAMBA_SHA256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

build=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$(mktemp -d)

apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq ca-certificates curl dpkg-dev npm
curl --fail --silent --show-error --location --output "$tools/micromamba" \
    "https://github.com/mamba-org/micromamba-releases/releases/download/$MICROMAMBA_VERSION/micromamba-linux-64"
sha256sum --check <<<"$MICROMAMBA_SHA256  $tools/micromamba"
chmod +x "$tools/micromamba"

PATH="$tools:$PATH" bash "$build/runtime.sh" "$build/pyodide"
chown -R --reference="$build" "$build/pyodide" # From root to the user who owns the project.
