# Sourced by the other scripts: the system packages that samplescope needs, on Debian and Ubuntu.

# A linker, OpenGL with Mesa's software driver to fall back on, and what the window loads.
RUN_PACKAGES=(
    gcc libc6-dev
    libgl1 libglx-mesa0 libegl1 libegl-mesa0 libgl1-mesa-dri
    libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon0 libxkbcommon-x11-0
    libwayland-client0 libwayland-egl1
)
# The tests open a real window on a virtual display, and click in it.
TEST_PACKAGES=("${RUN_PACKAGES[@]}" xvfb xdotool)

# Installs those of the named packages that are missing. Standard output stays the program's own.
install_missing() {
    command -v apt-get >/dev/null || return 0
    local package missing=() root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || root=(sudo)
    echo "Installing missing system packages: ${missing[*]}" >&2
    # One dead repository should not stop an install from the others.
    "${root[@]}" apt-get update -qq >&2 || true
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 && return
    echo "They could not be installed. As root, run: apt-get install ${missing[*]}" >&2
    return 1
}

need_cargo() {
    command -v cargo >/dev/null && return
    echo "cargo was not found. Install Rust 1.95 or later with rustup, then run this again." >&2
    return 1
}
