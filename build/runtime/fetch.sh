# shellcheck shell=bash disable=SC2154  # runtime.sh sources this, and sets $work.
# The toolchain and the sources, all from package registries.

PYODIDE_VERSION=314.0.8
PYTHON_VERSION=3.14 # must be Pyodide's minor version: its C headers are used
WHEEL_PLATFORM=pyemscripten_2026_0_wasm32
# This Pyodide and its numpy were built with Emscripten 5.0.3, but conda-forge has no Emscripten 5.
# So pygame is compiled by an older version than the one that loads it. Emscripten does not promise
# that this works. It does for these two, as tests/browser shows: run it after changing either.
EMSCRIPTEN_VERSION=4.0.9
NUMPY_VERSION=2.6.0
PYGAME_VERSION=2.5.7
XZ_DECOMPRESS_VERSION=0.2.3 # the page unpacks its downloads with this
# Only the upstream version is pinned: Debian drops a revision when it publishes a fix.
declare -gA DEBIAN_SOURCES=(
    [libsdl2]=2.26.5
    [libsdl2-ttf]=2.20.1
    [freetype]=2.12.1
    [harfbuzz]=6.0.0
    [python3.11]=3.11.2 # only for its list of the works that are inside CPython
)

install_toolchain() {
    micromamba create --yes --quiet --prefix "$work/env" --override-channels -c conda-forge \
        "emscripten=$EMSCRIPTEN_VERSION" "python=$PYTHON_VERSION" pip
}

python() { "$work/env/bin/python" "$@"; }

# Emscripten's launchers look for python3 and node on PATH; nothing else should see that PATH.
emscripten() { PATH="$work/env/bin:$PATH" "$@"; }

fetch_npm_packages() {
    local package
    for package in "pyodide@$PYODIDE_VERSION" "xz-decompress@$XZ_DECOMPRESS_VERSION"; do
        npm pack --silent "$package" >/dev/null
        mkdir "${package%@*}"
        tar -xf "${package/@/-}.tgz" -C "${package%@*}" --strip-components=1
    done
}

fetch_python_packages() {
    local download=(python -m pip download --quiet --disable-pip-version-check --no-deps)
    "${download[@]}" --dest dist --only-binary :all: --platform "$WHEEL_PLATFORM" \
        --python-version "$PYTHON_VERSION" "numpy==$NUMPY_VERSION"

    # pip asks an sdist's build backend for its metadata, which meson-python answers by doing
    # a whole native build. This stand-in backend answers from the sdist's PKG-INFO instead.
    mkdir backend pygame
    cat >backend/mesonpy.py <<'PY'
import pathlib, shutil

def prepare_metadata_for_build_wheel(metadata_directory, config_settings=None):
    info = pathlib.Path(metadata_directory, "pygame_ce.dist-info")
    info.mkdir()
    shutil.copy("PKG-INFO", info / "METADATA")
    return info.name
PY
    PYTHONPATH="$work/backend" "${download[@]}" --no-binary :all: --no-build-isolation \
        "pygame-ce==$PYGAME_VERSION"
    tar -xf "pygame_ce-$PYGAME_VERSION.tar.gz" -C pygame --strip-components=1
}

# apt-get with its own lists and cache, so that the system's are not touched.
private_apt() {
    apt-get -qq -o "Dir::Etc::SourceList=$work/apt/sources.list" \
        -o "Dir::Etc::SourceParts=$work/apt/none" -o "Dir::State::Lists=$work/apt/lists" \
        -o "Dir::Cache=$work/apt/cache" "$@"
}

# Lists Debian's own archives in apt/sources.list, at the addresses that this system uses for them.
# Other repositories call themselves "bookworm main" too, but Debian's key has not signed them.
find_debian_archives() {
    local entry entries archives=() key=/usr/share/keyrings/debian-archive-keyring.gpg
    # shellcheck disable=SC2016  # $(...) is apt's own template syntax
    mapfile -t entries < <(apt-get indextargets --no-release-info \
        --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' |
        grep -E ' bookworm(-updates|-security)? main$' | sort -u)
    for entry in "${entries[@]}"; do
        echo "deb-src [signed-by=$key] $entry" >apt/sources.list
        if private_apt update --error-on=any --no-list-cleanup 2>>apt/errors; then
            archives+=("$(<apt/sources.list)")
        else
            log "skipping $entry: Debian did not sign it, or it did not answer"
        fi
    done
    ((${#archives[@]})) || die "apt's sources lead to no archive of Debian 12. $(cat apt/errors)"
    printf '%s\n' "${archives[@]}" >apt/sources.list
}

fetch_debian_sources() {
    mkdir -p apt/{lists/partial,cache,none,download}
    touch apt/errors
    if [[ $EUID -eq 0 ]]; then chown _apt apt/download; fi
    find_debian_archives
    (cd apt/download && private_apt source --download-only "${!DEBIAN_SOURCES[@]}" >/dev/null)
    local name
    for name in "${!DEBIAN_SOURCES[@]}"; do
        local dsc=("apt/download/${name}_${DEBIAN_SOURCES[$name]}"[+-]*.dsc)
        [[ -f ${dsc[0]} ]] || die "Debian no longer offers $name ${DEBIAN_SOURCES[$name]}"
        # apt has already checked these files against the archive's signed index.
        dpkg-source --no-check --no-copy --extract "${dsc[0]}" "$name" >/dev/null
    done
}
