#!/usr/bin/env bash
# Builds the browser's Python, numpy and pygame-ce: build/runtime.sh OUTPUT_DIR
exec "$(dirname "$0")/runtime/recipe.sh" "$@"
