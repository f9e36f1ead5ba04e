# shellcheck shell=bash
# What the scripts share: the checkout's root, the packages that each job needs, and building.
# All that is printed here goes to standard error, so that standard output is the game's.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# A need is a Debian package and, after a colon, a program or a header that does just as well, so
# that a compiler or a CMake from elsewhere is left alone.
build_needs=("gcc:${CC:-cc}" libc6-dev:stdio.h cmake:cmake ninja-build:ninja
    libxxhash-dev:xxhash.h libjansson-dev:jansson.h libzstd-dev:zstd.h libzip-dev:zip.h
    liblua5.4-dev:lua5.4/lua.h binutils:objcopy libassimp-dev:assimp/cimport.h
    libode-dev:ode/ode.h libenet-dev:enet/enet.h libcivetweb-dev:civetweb.h pkg-config:pkg-config libsdl2-dev:SDL2/SDL_version.h
    libepoxy-dev:epoxy/gl.h libopenal-dev:AL/al.h libstb-dev:stb/stb_image.h libegl1 libgl1
    libegl-mesa0 libgl1-mesa-dri fonts-dejavu-core)
test_build_needs=(gcc:gcc libcmocka-dev:cmocka.h libmpfr-dev:mpfr.h mpich:mpirun.mpich libmpich-dev)
# shellcheck disable=SC2034
test_needs=("${build_needs[@]}" "${test_build_needs[@]}" g++:g++ clang:clang xvfb:Xvfb
    xdotool:xdotool locales jq:jq bsdutils:script python3-jsonschema chromium:chromium nodejs:node
    npm:npm git:git dpkg-dev:dpkg-shlibdeps file:file man-db:man fish:fish zsh:zsh)

# shellcheck disable=SC2034
lint_needs=(clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck lua-check:luacheck)

qemu_needs=(qemu-user:qemu-x86_64)
aarch64_needs=("${qemu_needs[@]}" gcc-aarch64-linux-gnu libc6-dev-arm64-cross clang:clang)
windows_needs=(gcc-mingw-w64-x86-64-posix wine wine64)
wasm_needs=(emscripten nodejs:node)
# shellcheck disable=SC2034
portable_needs=("${aarch64_needs[@]}" "${windows_needs[@]}" "${wasm_needs[@]}")

is_met() {
    local package=${1%%:*} sign=${1#*:} compiler
    read -ra compiler <<<"${CC:-cc}"
    case $1 in
    *:*.h) echo "#include <$sign>" | "${compiler[@]}" -E -x c - >/dev/null 2>&1 && return ;;
    *:*) command -v "${sign%% *}" >/dev/null && return ;;
    esac
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]]
}

# install_missing NEED...
install_missing() {
    local need missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    for need in "$@"; do
        is_met "$need" || missing+=("${need%%:*}")
    done
    ((${#missing[@]})) || return 0

    if ! command -v apt-get >/dev/null; then
        echo "Install your system's form of these Debian packages, and try again: ${missing[*]}" >&2
        exit 2
    fi
    if [[ $(id -u) != 0 ]]; then
        if ! command -v sudo >/dev/null; then
            echo "As root, run this, and then try again: apt-get install ${missing[*]}" >&2
            exit 2
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing ${missing[*]}" >&2
    # One source that cannot be reached need not keep us from the others.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 || exit 2
}

# What checks the editor's page and drives a browser. The product needs none of it.
install_node_modules() {
    [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] ||
        npm ci --prefix "$root" --ignore-scripts --no-audit --no-fund >&2
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
    local folder=$1
    shift
    # CMake refuses a build folder that was made before the checkout was moved or copied.
    if [[ -f $folder/CMakeCache.txt ]] &&
        ! grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$folder/CMakeCache.txt"; then
        set -- --fresh "$@"
    fi
    cmake -S "$root" -B "$folder" -G Ninja --log-level=WARNING "$@" >/dev/null
}

build_tool() {
    install_missing "${build_needs[@]}"
    configure "$root/build"
    cmake --build "$root/build" --target reprise >&2
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
    local folder=$1
    shift
    cmake --build "$folder" >&2
    ctest --test-dir "$folder" --output-on-failure --no-tests=error --parallel "$(nproc)" "$@"
}
