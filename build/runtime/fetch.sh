# shellcheck shell=bash disable=SC2154  # runtime.sh sources this, and sets $work.
# The toolchain and the sources, all from package registries.

PYODIDE_VERSION=314.0.8
PYTHON_VERSION=3.14 # must be Pyodide's minor version: its C headers are used
WHEEL_PLATFORM=pyemscripten_2026_0_wasm32
EMSCRIPTEN_VERSION=4.0.9
NUMPY_VERSION=2.6.0
PYGAME_VERSION=2.5.7
# Only the upstream version is pinned: Debian drops a revision when it publishes a fix.
declare -A DEBIAN_SOURCES=(
    [libsdl2]=2.26.5
    [libsdl2-ttf]=2.20.1
    [freetype]=2.12.1
    [harfbuzz]=6.0.0
)

install_toolchain() {
    micromamba create --yes --quiet --prefix "$work/env" --override-channels -c conda-forge \
        "emscripten=$EMSCRIPTEN_VERSION" "python=$PYTHON_VERSION" pip
}

python() { "$work/env/bin/python" "$@"; }

# Emscripten's launchers look for python3 and node on PATH; nothing else should see that PATH.
emscripten() { PATH="$work/env/bin:$PATH" "$@"; }

fetch_pyodide() {
    npm pack --silent "pyodide@$PYODIDE_VERSION" >/dev/null
    mkdir pyodide
    tar -xf "pyodide-$PYODIDE_VERSION.tgz" -C pyodide --strip-components=1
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

# A private apt state whose deb-src entries mirror the system's deb entries.
fetch_debian_sources() {
    mkdir -p apt/{lists/partial,cache,none,download}
    if [[ $EUID -eq 0 ]]; then chown _apt apt/download; fi
    # shellcheck disable=SC2016  # $(...) is apt's own template syntax
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Created-By: Packages' | awk '$3 ~ /^bookworm/ && $4 == "main"' | sort -u >apt/sources.list
    [[ -s apt/sources.list ]] || die "no Debian 12 (bookworm) entry among the apt sources"
    local name apt=(apt-get -qq
        -o "Dir::Etc::SourceList=$work/apt/sources.list" -o "Dir::Etc::SourceParts=$work/apt/none"
        -o "Dir::State::Lists=$work/apt/lists" -o "Dir::Cache=$work/apt/cache")
    "${apt[@]}" update
    (cd apt/download && "${apt[@]}" source --download-only "${!DEBIAN_SOURCES[@]}" >/dev/null)
    for name in "${!DEBIAN_SOURCES[@]}"; do
        local dsc=("apt/download/${name}_${DEBIAN_SOURCES[$name]}"[+-]*.dsc)
        [[ -f ${dsc[0]} ]] || die "Debian no longer offers $name ${DEBIAN_SOURCES[$name]}"
        # apt has already checked these files against the archive's signed index.
        dpkg-source --no-check --no-copy --extract "${dsc[0]}" "$name" >/dev/null
    done
}
