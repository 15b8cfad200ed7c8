#!/usr/bin/env bash
# Builds what the self-contained site runs on: Python, numpy and pygame-ce as WebAssembly.
#
#   runtime.sh OUTPUT_DIR
#
# Pyodide (npm) and numpy (PyPI) come prebuilt. pygame-ce has no wasm wheel on PyPI, so it is
# compiled here from its sdist into one Emscripten side module, together with SDL2 and its text
# libraries from Debian 12's source packages. The steps are in runtime/.
#
# Needs Debian 12 on x86-64, with dpkg-dev, npm and micromamba. It installs nothing system-wide.
# On any other system, it prints a Docker command that does the same.
# A run does nothing if OUTPUT_DIR was already built by this exact recipe.
# Environment: JOBS (parallel compiles), KEEP_WORK=1 (keep the temporary build folder),
# OS_RELEASE (a file to read in place of /etc/os-release).
set -euo pipefail

steps=$(cd "$(dirname "${BASH_SOURCE[0]}")/runtime" && pwd)
# shellcheck disable=SC2016  # The user's shell expands $PWD.
DOCKER_COMMAND='docker run --rm --platform linux/amd64 --volume "$PWD:/src" debian:12 bash /src/build/runtime/container.sh'

log() { printf '[%3ds] %s\n' "$SECONDS" "$*"; }
die() { echo "runtime.sh: $*" >&2; exit 1; }

clean_up() {
    if [[ -n ${KEEP_WORK:-} ]]; then log "kept $work"; else rm -rf "$work"; fi
}

recipe_checksum() { cat "$steps.sh" "$steps"/*.{sh,c,py} | sha256sum; }

# Whether this recipe built the folder $1, and none of its files has changed since.
is_up_to_date() {
    [[ -f $1/.recipe && $(<"$1/.recipe") == "$(recipe_checksum 2>/dev/null)" ]] &&
        (cd "$1" && sha256sum --check --status .checksums 2>/dev/null)
}

# Everything up to here must also work in macOS's bash 3.2, so that a Mac gets this message.
check_system() {
    local system tool release=${OS_RELEASE:-/etc/os-release}
    system=$(uname -sm)
    if [[ $system != "Linux x86_64" ]] || ! grep -qs 'CODENAME=bookworm$' "$release"; then
        [[ ! -f $release ]] || system="$(sed -n 's/^PRETTY_NAME=//p' "$release" | tr -d '"'), $system"
        die "the runtime builds only on Debian 12 for x86-64, and this is $system.
With Docker, these two commands build the site on any system. Run them in the project's folder:

    $DOCKER_COMMAND
    python build/web.py --runtime build/pyodide
"
    fi
    for tool in apt-get dpkg-source npm micromamba; do
        command -v "$tool" >/dev/null || die "$tool is missing. Install it, or use Docker:

    $DOCKER_COMMAND
"
    done
}

main() {
    [[ $# -eq 1 ]] || die "usage: runtime.sh OUTPUT_DIR"
    if is_up_to_date "$1"; then
        log "$1 is up to date"
        return
    fi
    check_system
    # shellcheck source=build/runtime/fetch.sh
    source "$steps/fetch.sh"
    # shellcheck source=build/runtime/compile.sh
    source "$steps/compile.sh"

    local out recipe step
    out=$(realpath -m "$1")
    recipe=$(recipe_checksum)
    work=$(mktemp -d)
    trap clean_up EXIT
    chmod 755 "$work" # run as root, apt downloads as the _apt user
    cd "$work"
    for step in fetch_debian_sources install_toolchain fetch_npm_packages fetch_python_packages \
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
