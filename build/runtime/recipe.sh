#!/usr/bin/env bash
# Build a static folder that runs real pygame-ce and numpy as WebAssembly in a browser.
#
#   runtime.sh OUTPUT_DIR
#
# Pyodide (npm) and numpy (PyPI) come prebuilt. pygame-ce has no wasm wheel on PyPI, so it is
# compiled here from its sdist into one Emscripten side module, together with SDL2 and friends
# from Debian 12's source packages. In the page:
#
#   const pyodide = await loadPyodide({ packages: ["numpy", "pygame-ce"] });
#   pyodide.canvas.setCanvas2D(document.getElementById("canvas"));
#
# Needs Debian 12 with apt-get, dpkg-dev, npm and micromamba; installs nothing system-wide.
# A run does nothing if OUTPUT_DIR was already built by this exact script.
# Environment: JOBS (parallel compiles), KEEP_WORK=1 (keep the temporary build folder).
set -euo pipefail

PYODIDE_VERSION=314.0.8
PYTHON_VERSION=3.14 # must be Pyodide's minor version: its C headers are used
WHEEL_PLATFORM=pyemscripten_2026_0_wasm32
EMSCRIPTEN_VERSION=4.0.9
NUMPY_VERSION=2.6.0
PYGAME_VERSION=2.5.7
# Only the upstream version is pinned: Debian drops a revision when it publishes a fix.
declare -A DEBIAN_SOURCES=(
    [libsdl2]=2.26.5
    [libsdl2-image]=2.6.3
    [libsdl2-mixer]=2.6.2
    [libsdl2-ttf]=2.20.1
    [freetype]=2.12.1
    [harfbuzz]=6.0.0
)

log() { printf '[%3ds] %s\n' "$SECONDS" "$*"; }
die() { echo "runtime.sh: $*" >&2; exit 1; }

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

# CPython's headers are portable except pyconfig.h. Pyodide ships every value of its own
# pyconfig.h in its sysconfig data, so rebuild the header from that.
make_python_headers() {
    cp -R "env/include/python$PYTHON_VERSION" python-include
    python - <<'PY'
import pathlib, re, zipfile

stdlib = zipfile.ZipFile("pyodide/python_stdlib.zip")
(data,) = (n for n in stdlib.namelist() if re.fullmatch(r"_sysconfigdata.*\.py", n))
scope = {}
exec(stdlib.read(data), scope)
values = scope["build_time_vars"]

header = pathlib.Path("python-include/pyconfig.h")
names = sorted(set(re.findall(r"#\s*(?:define|undef) (\w+)", header.read_text())))
lines = [f"#define {n} {values[n]}" for n in names if type(values.get(n)) is int and values[n]]
header.write_text("\n".join(["#pragma once", "#define _GNU_SOURCE 1", *lines, ""]))
PY
}

# queue "FLAGS" SOURCE...: add compile jobs, one line each. Paths are relative to $work.
queue() {
    local flags=$1 source
    shift
    for source; do echo "$flags $source -o obj/${source//\//_}.o"; done >>jobs.txt
}

compile() {
    mkdir obj
    local sdl="-Ilibsdl2/include" freetype="-Ifreetype/include" dir

    # The two big single-file builds go first so that they overlap with everything else.
    queue "-Os -fno-exceptions -fno-rtti -fno-threadsafe-statics -DHAVE_FREETYPE -DHB_NO_MT \
        -DHB_NO_AAT $freetype" harfbuzz/src/harfbuzz.cc

    # BUILD_STATIC makes base.c include all the other modules. NO_SDL2 drops the Cython ones.
    local major minor patch
    IFS=. read -r major minor patch <<<"$PYGAME_VERSION"
    queue "-DBUILD_STATIC -DNO_SDL2 -DPG_MAJOR_VERSION=$major -DPG_MINOR_VERSION=$minor \
        -DPG_PATCH_VERSION=$patch -DPG_VERSION_TAG='\"\"' -Ipython-include -Ipygame/src_c \
        $sdl $freetype -Ilibsdl2-image -Ilibsdl2-mixer/include -Ilibsdl2-ttf" \
        pygame/src_c/{base,bitmask,rotozoom,SDL_gfx/SDL_gfxPrimitives}.c

    for dir in . atomic audio audio/{disk,dummy,emscripten} cpuinfo events file \
        filesystem/emscripten haptic haptic/dummy hidapi joystick joystick/emscripten \
        loadso/dlopen locale locale/emscripten misc misc/emscripten power power/emscripten \
        render render/{opengles2,software} sensor sensor/dummy stdlib thread thread/generic \
        timer timer/unix video video/{dummy,emscripten,yuv2rgb}; do
        queue "$sdl -fwrapv-pointer" "libsdl2/src/$dir"/*.c
    done
    # SDL's key handler calls this part of Emscripten's libhtml5, which Pyodide does not export.
    queue "" "env/lib/emscripten-$EMSCRIPTEN_VERSION/system/lib/html5/dom_pk_codes.c"

    queue "$sdl -DUSE_STBIMAGE -DLOAD_BMP -DLOAD_GIF -DLOAD_JPG -DLOAD_PNG -DLOAD_SVG -DLOAD_TGA \
        -DSDL_IMAGE_SAVE_JPG=1 -DSDL_IMAGE_SAVE_PNG=1" libsdl2-image/IMG*.c
    queue "$sdl -Ilibsdl2-mixer/include -Ilibsdl2-mixer/src -Ilibsdl2-mixer/src/codecs \
        -DMUSIC_WAV -DMUSIC_OGG -DOGG_USE_STB" libsdl2-mixer/src/{,codecs/}*.c
    queue "$sdl $freetype -Iharfbuzz/src -DTTF_USE_HARFBUZZ=1" libsdl2-ttf/SDL_ttf.c

    # FreeType with just the modules that TrueType and OpenType fonts need.
    grep -E '\b(autofit|tt|cff|psaux|psnames|pshinter|sfnt|ft_(smooth|raster1|sdf|bitmap_sdf))_[a-z]+_class\b' \
        freetype/include/freetype/config/ftmodule.h >ftmodule.h
    mv ftmodule.h freetype/include/freetype/config/
    sed -i '/^#define FT_CONFIG_OPTION_USE_ZLIB/d' freetype/include/freetype/config/ftoption.h
    queue "$freetype -DFT2_BUILD_LIBRARY" \
        freetype/src/base/ft{base,bbox,bitmap,debug,glyph,init,mm,stroke,synth,system}.c \
        freetype/src/{autofit/autofit,cache/ftcache,cff/cff,psaux/psaux,pshinter/pshinter}.c \
        freetype/src/{psnames/psnames,raster/raster,sdf/sdf,sfnt/sfnt,smooth/smooth,truetype/truetype}.c

    # PIC and wasm exceptions/longjmp are what Pyodide's ABI requires of a side module.
    emscripten xargs -a jobs.txt -L1 -P "${JOBS:-$(nproc)}" emcc -c -w -O2 -g0 -DNDEBUG -fPIC \
        -fwasm-exceptions -sSUPPORT_LONGJMP=wasm -fvisibility=hidden -DDECLSPEC=
}

link() {
    # -O1 skips wasm-opt, which conda-forge pins to a release too old for this compiler.
    emscripten emcc -O1 -g0 -fwasm-exceptions -sSUPPORT_LONGJMP=wasm -sSIDE_MODULE=2 \
        -sEXPORTED_FUNCTIONS=_PyInit_base -Wl,-Bsymbolic obj/*.o -o base.so
}

# Pack pygame-ce as a wheel, and write a lock file that lists just the two wheels we have.
package() {
    cp pyodide/{pyodide.mjs,pyodide.asm.mjs,pyodide.asm.wasm,python_stdlib.zip} dist/
    python - "$PYGAME_VERSION" "cp${PYTHON_VERSION/./}" "$WHEEL_PLATFORM" <<'PY'
import base64, hashlib, json, pathlib, sys, zipfile

version, abi, platform = sys.argv[1:]
tag, info = f"{abi}-{abi}-{platform}", f"pygame_ce-{version}.dist-info"
source, dist = pathlib.Path("pygame/src_py"), pathlib.Path("dist")

files = {
    f"pygame/{path.relative_to(source)}": path.read_bytes()
    for pattern in ("*.py", "_sdl2/__init__.py", "freesansbold.ttf", "pygame_icon.bmp")
    for path in sorted(source.glob(pattern))
}
files[f"pygame/base.cpython-{abi[2:]}-wasm32-emscripten.so"] = pathlib.Path("base.so").read_bytes()
files[f"{info}/METADATA"] = pathlib.Path("pygame/PKG-INFO").read_bytes()
files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
record = [f"{info}/RECORD,,\n"]
for name, data in files.items():
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    record.append(f"{name},sha256={digest},{len(data)}\n")
files[f"{info}/RECORD"] = "".join(record).encode()
with zipfile.ZipFile(dist / f"pygame_ce-{version}-{tag}.whl", "w") as wheel:
    for name, data in files.items():
        wheel.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)

lock = json.loads(pathlib.Path("pyodide/pyodide-lock.json").read_text())
packages = {}
for path in sorted(dist.glob("*.whl")):
    name, wheel_version = path.name.split("-")[:2]
    name = name.replace("_", "-")
    packages[name] = lock["packages"][name] | {
        "file_name": path.name,
        "version": wheel_version,
        "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
    }
(dist / "pyodide-lock.json").write_text(json.dumps(lock | {"packages": packages}, indent=1))
PY
}

clean_up() {
    if [[ -n ${KEEP_WORK:-} ]]; then log "kept $work"; else rm -rf "$work"; fi
}

main() {
    [[ $# -eq 1 ]] || die "usage: runtime.sh OUTPUT_DIR"
    local out recipe tool step
    out=$(realpath -m "$1")
    recipe=$(sha256sum <"${BASH_SOURCE[0]}")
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
        make_python_headers compile link package; do
        log "${step//_/ }"
        "$step"
    done

    mkdir -p "$out"
    rm -f "$out"/{.recipe,numpy-*.whl,pygame_ce-*.whl}
    cp dist/* "$out/"
    (cd dist && sha256sum -- *) >"$out/.checksums"
    echo "$recipe" >"$out/.recipe"
    log "built $out"
}

main "$@"
