# Sourced by `.ci/run` and `.ci/platforms`, from the repository's root.
source scripts/packages.sh
# Nothing is built twice here, so incremental state would only cost time.
export CARGO_INCREMENTAL=0
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")

on_mesa26() {
    from_conda_forge mesa26 'mesa-llvmpipe=26'
    # Two versions of Mesa that share a shader cache can crash each other.
    LD_LIBRARY_PATH=$TOOLS/mesa26/lib MESA_SHADER_CACHE_DIR=$TOOLS/mesa26-shaders \
        __EGL_VENDOR_LIBRARY_FILENAMES=$TOOLS/mesa26/share/glvnd/egl_vendor.d/50_mesa.json "$@"
}

clock() {
    printf '%d:%02d' $(($1 / 60)) $(($1 % 60))
}

# Runs step_NAME for each name, and says how long each took.
run_steps() {
    local step began times=()
    for step in "$@"; do
        echo "== $step"
        began=$SECONDS
        "step_$step"
        times+=("$step $(clock $((SECONDS - began))),")
        echo "== $step took $(clock $((SECONDS - began)))"
    done
    echo "== ${times[*]} in all $(clock $SECONDS)"
}
