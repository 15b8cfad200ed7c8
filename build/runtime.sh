#!/usr/bin/env bash
# Builds what the self-contained site runs on: Python, numpy and pygame-ce as WebAssembly.
#
#   runtime.sh OUTPUT_DIR
#
# Pyodide (npm) and numpy (PyPI) come prebuilt. pygame-ce has no wasm wheel on PyPI, so it is
# compiled here from its sdist into one Emscripten side module, together with SDL2 and its text
# libraries from Debian 12's source packages. The steps are in runtime/.
#
# Needs Debian 12 with apt-get, dpkg-dev, npm and micromamba; installs nothing system-wide.
# A run does nothing if OUTPUT_DIR was already built by this exact recipe.
# Environment: JOBS (parallel compiles), KEEP_WORK=1 (keep the temporary build folder).
set -euo pipefail

steps=$(cd "$(dirname "${BASH_SOURCE[0]}")/runtime" && pwd)
# shellcheck source=build/runtime/fetch.sh
source "$steps/fetch.sh"
# shellcheck source=build/runtime/compile.sh
source "$steps/compile.sh"

log() { printf '[%3ds] %s\n' "$SECONDS" "$*"; }
die() { echo "runtime.sh: $*" >&2; exit 1; }

clean_up() {
    if [[ -n ${KEEP_WORK:-} ]]; then log "kept $work"; else rm -rf "$work"; fi
}

main() {
    [[ $# -eq 1 ]] || die "usage: runtime.sh OUTPUT_DIR"
    local out recipe tool step
    out=$(realpath -m "$1")
    recipe=$(cat "${BASH_SOURCE[0]}" "$steps"/*.{sh,c,py} | sha256sum)
    if [[ -f $out/.recipe && $(<"$out/.recipe") == "$recipe" ]] &&
        (cd "$out" && sha256sum --check --status .checksums 2>/dev/null); then
        log "$out is up to date"
        return
    fi
    for tool in apt-get dpkg-source npm micromamba; do
        command -v "$tool" >/dev/null || die "$tool is required"
    done

    work=$(mktemp -d)
    trap clean_up EXIT
    chmod 755 "$work" # run as root, apt downloads as the _apt user
    cd "$work"
    for step in install_toolchain fetch_pyodide fetch_python_packages fetch_debian_sources \
        trim_sources compile link package gather_licences; do
        log "${step//_/ }"
        "$step"
    done

    mkdir -p "$out"
    rm -f "$out"/{.recipe,numpy-*.whl,pygame_ce-*.whl}
    cp -R dist/* "$out/"
    (cd dist && find . -type f -exec sha256sum {} +) >"$out/.checksums"
    echo "$recipe" >"$out/.recipe"
    log "built $out"
}

main "$@"
