//! Builds the capture layer, and tells Cargo which files the program holds and the Windows linker
//! what to export.

use std::env::{var, var_os};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The layer's sources, with those that it shares with the lab.
const LAYER: [&str; 6] = [
    "layer",
    "src/capture/formats.rs",
    "src/capture/frame.rs",
    "src/capture/limits.rs",
    "src/capture/state.rs",
    "src/settings/compare.rs",
];

fn main() {
    build_layer(&PathBuf::from(var_os("OUT_DIR").expect("Cargo sets it")).join("layer.so"));

    // `include_dir!` cannot tell Cargo which files it read.
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=assets");

    // See src/gpu/discrete.rs.
    if var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "msvc") {
        for symbol in ["NvOptimusEnablement", "AmdPowerXpressRequestHighPerformance"] {
            println!("cargo::rustc-link-arg-bins=/EXPORT:{symbol},DATA");
        }
    }
}

/// The program carries the library, so that one installed file is enough. Cargo cannot build a
/// library for a binary to include, so this calls the compiler. An empty file means no layer.
fn build_layer(library: &Path) {
    let target = var("TARGET").expect("Cargo sets it");
    if !["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"].contains(&&*target) {
        return std::fs::write(library, []).expect("OUT_DIR is writable");
    }
    for source in LAYER {
        println!("cargo::rerun-if-changed={source}");
    }
    let mut rustc = Command::new(var_os("RUSTC").expect("Cargo sets it"));
    rustc.args(["layer/lib.rs", "--edition=2024", "--crate-name=layer", "--crate-type=cdylib"]);
    rustc.args(["--target", &target, "--cap-lints=allow", "-Cstrip=symbols", "-o"]).arg(library);
    rustc.arg(format!("-Copt-level={}", var("OPT_LEVEL").expect("Cargo sets it")));
    rustc.arg("-Ccodegen-units=1");
    // A program's own symbols must not take the place of the hooks whose addresses we hand out.
    rustc.arg("-Clink-arg=-Wl,-Bsymbolic");
    rustc.args(var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    assert!(rustc.status().expect("rustc runs").success(), "the capture layer did not build");
}
