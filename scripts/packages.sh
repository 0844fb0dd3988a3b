# Sourced by the other scripts: the system packages that samplescope needs, on Debian and Ubuntu.

# A linker, OpenGL with Mesa's software driver to fall back on, and what the window loads.
RUN_PACKAGES=(
    gcc libc6-dev
    libgl1 libglx-mesa0 libegl1 libegl-mesa0 libgl1-mesa-dri
    libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon0 libxkbcommon-x11-0
    libwayland-client0 libwayland-egl1
)
# The tests open a real window on a virtual display and click in it, build C programs, and capture real ones.
TEST_PACKAGES=("${RUN_PACKAGES[@]}" xvfb xdotool libegl-dev libgl-dev
    libgles2 apitrace glmark2-x11 glmark2-es2-x11 mesa-utils)
# To build for Windows and run that.
WINDOWS_PACKAGES=(wine wine64 gcc-mingw-w64-x86-64-win32 llvm)

# What the scripts download or build for themselves. Every checkout shares it.
TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/samplescope-ci

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the named packages that are missing. Standard output stays the program's own.
install_missing() {
    command -v apt-get >/dev/null || return 0
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing missing system packages: ${missing[*]}" >&2
    # One dead repository should not stop an install from the others.
    as_root apt-get update -qq >&2 || true
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null && return
    echo "They could not be installed. As root, run: apt-get install ${missing[*]}" >&2
    return 1
}

# from_conda_forge NAME PACKAGE [OPTION]...: installs the package in $TOOLS/NAME, unless it is there.
from_conda_forge() {
    local name=$1 package=$2
    [[ -e $TOOLS/$name/complete ]] && return
    if ! command -v micromamba >/dev/null; then
        echo "This installs $package from conda-forge, so micromamba must be on PATH." >&2
        return 1
    fi
    rm -rf "${TOOLS:?}/$name"
    micromamba create --yes --quiet --prefix "$TOOLS/$name" --channel conda-forge "${@:2}" >&2
    touch "$TOOLS/$name/complete"
}

need_cargo() {
    command -v cargo >/dev/null && return
    echo "cargo was not found. Install Rust 1.95 or later with rustup, then run this again." >&2
    return 1
}
