# shellcheck shell=bash disable=SC2154  # runtime.sh sources this, and sets $work and $steps.
# From the fetched sources to the output, in dist/.

# edit FILE SED_SCRIPT: fails if nothing matched, as when a new version has moved the code.
edit() {
    sed -E -i.before "$2" "$1"
    ! cmp -s "$1" "$1.before" || die "$1 has nothing that matches $2"
}

trim_sources() {
    # The game makes no sound, reads no images and draws text with pygame.font alone.
    local unused='imageext|_freetype|pg_mixer|mixer_music|newbuffer|_render'
    edit pygame/src_c/base.c "/load_submodule\(.*PyInit_($unused)\(/d"
    edit pygame/src_c/base.c '/^#include "(imageext|mixer|music)\.c"/d'

    # Emscripten turns SSE2 into WebAssembly's SIMD, so pygame can blend as it does on the desktop.
    edit pygame/src_c/alphablit.c 's/^#if !defined\(__EMSCRIPTEN__\)/#if 1/'
    edit pygame/src_c/alphablit.c 's/pg_HasSSE_NEON\(\)|SDL_HasSSE2\(\)/1/; s/pg_has_avx2\(\)/0/'
    # A plain loop is vectorised, and SDL's unrolled one is not.
    edit libsdl2/src/video/SDL_fillrect.c \
        's/SDL_memset4\(pixels, color, w\);/for (int x = 0; x < w; x++) ((Uint32 *)pixels)[x] = color;/'
    cp "$steps/framebuffer.c" libsdl2/src/video/emscripten/SDL_emscriptenframebuffer.c
    edit libsdl2/include/SDL_config_emscripten.h '/#define SDL_(AUDIO_DRIVER|VIDEO_RENDER_OGL)/d'

    # FreeType with just the modules that unhinted TrueType fonts need.
    edit freetype/include/freetype/config/ftmodule.h \
        '/^FT_USE_MODULE/{/\b(autofit|tt|sfnt|ft_smooth)_[a-z]+_class\b/!d}'
    edit freetype/include/freetype/config/ftoption.h \
        '/^#define (FT_CONFIG_OPTION_(USE_ZLIB|USE_LZW|SVG)|TT_CONFIG_OPTION_GX_VAR_SUPPORT)\b/d'
}

# queue "FLAGS" SOURCE...: add compile jobs, one line each. Paths are relative to $work.
queue() {
    local flags=$1 source
    shift
    for source; do echo "$flags $source -o obj/${source//\//_}.o"; done >>jobs.txt
}

compile() {
    mkdir obj
    cp -R "env/include/python$PYTHON_VERSION" python-include
    python "$steps/pyconfig.py" pyodide/python_stdlib.zip python-include/pyconfig.h
    local sdl="-Ilibsdl2/include" freetype="-Ifreetype/include" dir

    # The two big single-file builds go first so that they overlap with everything else.
    # HarfBuzz stays, in its smallest form, because the fonts' kerning is in a table only it reads.
    queue "-Oz -fno-exceptions -fno-rtti -fno-threadsafe-statics -DHAVE_FREETYPE -DHB_TINY \
        $freetype" harfbuzz/src/harfbuzz.cc

    # BUILD_STATIC makes base.c include all the other modules. NO_SDL2 drops the Cython ones.
    local major minor patch
    IFS=. read -r major minor patch <<<"$PYGAME_VERSION"
    queue "-DBUILD_STATIC -DNO_SDL2 -DPG_MAJOR_VERSION=$major -DPG_MINOR_VERSION=$minor \
        -DPG_PATCH_VERSION=$patch -DPG_VERSION_TAG='\"\"' -msse2 -DSDL_DISABLE_IMMINTRIN_H \
        -Ipython-include -Ipygame/src_c $sdl $freetype -Ilibsdl2-ttf" \
        pygame/src_c/{base,bitmask,rotozoom,SDL_gfx/SDL_gfxPrimitives}.c

    for dir in . atomic audio cpuinfo events file filesystem/emscripten haptic haptic/dummy hidapi \
        joystick joystick/emscripten loadso/dlopen locale locale/emscripten misc misc/emscripten \
        power power/emscripten render sensor sensor/dummy stdlib thread thread/generic \
        timer timer/unix video video/{dummy,emscripten}; do
        queue "$sdl -fwrapv-pointer -DSDL_AUDIO_DISABLED -DSDL_RENDER_DISABLED -DSDL_HAVE_YUV=0 \
            -DSDL_VIDEO_RENDER_SW=0 -DSDL_HAVE_BLIT_AUTO=0" "libsdl2/src/$dir"/*.c
    done
    # SDL's key handler calls this part of Emscripten's libhtml5, which Pyodide does not export.
    queue "" "env/lib/emscripten-$EMSCRIPTEN_VERSION/system/lib/html5/dom_pk_codes.c"

    queue "$sdl $freetype -Iharfbuzz/src -DTTF_USE_HARFBUZZ=1" libsdl2-ttf/SDL_ttf.c
    queue "$freetype -DFT2_BUILD_LIBRARY" \
        freetype/src/base/ft{base,bbox,bitmap,debug,glyph,init,mm,stroke,synth,system}.c \
        freetype/src/{autofit/autofit,sfnt/sfnt,smooth/smooth,truetype/truetype}.c

    # PIC and wasm exceptions/longjmp are what Pyodide's ABI requires of a side module.
    emscripten xargs -a jobs.txt -L1 -P "${JOBS:-$(nproc)}" emcc -c -w -O2 -msimd128 -g0 -DNDEBUG \
        -fPIC -fwasm-exceptions -sSUPPORT_LONGJMP=wasm -fvisibility=hidden -DDECLSPEC=
}

link() {
    # -O1 skips wasm-opt, which conda-forge pins to a release too old for this compiler.
    emscripten emcc -O1 -g0 -fwasm-exceptions -sSUPPORT_LONGJMP=wasm -sSIDE_MODULE=2 \
        -sEXPORTED_FUNCTIONS=_PyInit_base -Wl,-Bsymbolic obj/*.o -o base.so
}

package() {
    cp pyodide/{pyodide.mjs,pyodide.asm.mjs,pyodide.asm.wasm,python_stdlib.zip} dist/
    cp xz-decompress/dist/package/xz-decompress.min.js dist/
    python "$steps/package.py" "$PYGAME_VERSION" "cp${PYTHON_VERSION/./}" "$WHEEL_PLATFORM"
}

# package_licence NAME: the licence files of a conda-forge package that the toolchain has.
package_licence() {
    local folder
    folder=$(python -c 'import json, sys; print(json.load(sys.stdin)["extracted_package_dir"])' \
        <"$(echo env/conda-meta/"$1"-[0-9]*.json)")
    cat "$folder"/info/licenses/*
}

# numpy's are in its wheel, and website/notices.txt has those that come in no package.
gather_licences() {
    local emscripten=env/lib/emscripten-$EMSCRIPTEN_VERSION name
    local -A texts=(
        [Pyodide]=/usr/share/common-licenses/MPL-2.0
        [CPython]=env/lib/python$PYTHON_VERSION/LICENSE.txt
        [Works inside CPython]=python3.11/Doc/license.rst
        [mimalloc]=$emscripten/system/lib/mimalloc/LICENSE
        [Emscripten]=$emscripten/LICENSE
        [musl]=$emscripten/system/lib/libc/musl/COPYRIGHT
        [libc++]=$emscripten/system/lib/libcxx/LICENSE.TXT
        [libc++abi]=$emscripten/system/lib/libcxxabi/LICENSE.TXT
        [compiler-rt]=$emscripten/system/lib/compiler-rt/LICENSE.TXT
        [pygame-ce]=pygame/docs/LGPL.txt
        [SDL_gfx]=pygame/docs/licenses/LICENSE.sdl_gfx.txt
        [SDL]=libsdl2/LICENSE.txt
        [SDL_ttf]=libsdl2-ttf/LICENSE.txt
        [FreeType]=freetype/docs/FTL.TXT
        [HarfBuzz]=harfbuzz/COPYING
    )
    mkdir dist/licences
    for name in "${!texts[@]}"; do cp "${texts[$name]}" "dist/licences/$name"; done
    sed '/^\*\//q' "$emscripten/third_party/mini-lz4.js" >dist/licences/MiniLZ4
    # Pyodide links these into its interpreter. The toolchain's Python depends on the same ones.
    for name in libexpat libffi libmpdec zstd bzip2 libzlib liblzma; do
        package_licence "$name" >"dist/licences/$name"
    done
}
