//! What to do about a missing OpenGL 4.5, for the system that the program runs on.

use super::error::GpuError;

const WINDOWS: &str = "Install the current driver from the GPU's maker (AMD, Intel or NVIDIA). \
    Without a GPU, as in a virtual machine, put the DLLs of Mesa's software driver beside \
    samplescope.exe.";

/// Mesa with EGL and GLX, by a family's name in `/etc/os-release`.
const MESA: [(&str, &str); 4] = [
    ("debian", "apt install libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri"),
    ("fedora", "dnf install mesa-libEGL mesa-libGL mesa-dri-drivers"),
    ("arch", "pacman -S mesa"),
    ("suse", "zypper install Mesa-libEGL1 Mesa-libGL1 Mesa-dri"),
];

/// Adds the advice to an error that says why there is no context.
pub fn advised(error: GpuError) -> GpuError {
    let GpuError::NoContext(found) = error else { return error };
    let advice = if cfg!(windows) {
        WINDOWS.to_owned()
    } else {
        for_linux(&std::fs::read_to_string("/etc/os-release").unwrap_or_default())
    };
    GpuError::NoContext(format!("{found}. samplescope needs OpenGL 4.5. {advice}"))
}

fn for_linux(os_release: &str) -> String {
    let families: Vec<_> = (os_release.lines())
        .filter_map(|line| line.strip_prefix("ID=").or(line.strip_prefix("ID_LIKE=")))
        .flat_map(|names| names.split([' ', '"', '\'']))
        .collect();
    let command = MESA.iter().find(|(family, _)| families.contains(family));
    format!(
        "Update the graphics driver, or install Mesa{}. It can draw on the CPU, and \
         LIBGL_ALWAYS_SOFTWARE=1 makes the window do so.",
        command.map(|(_, command)| format!(" (`{command}`)")).unwrap_or_default()
    )
}

#[test]
fn each_distribution_hears_of_its_own_package_manager_only() {
    for (release, own) in [
        ("ID=linuxmint\nID_LIKE=\"ubuntu debian\"", "apt "),
        ("ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"", "dnf "),
        ("NAME=\"Arch Linux\"\nID=arch", "pacman "),
        ("ID=\"opensuse-leap\"\nID_LIKE=\"suse opensuse\"", "zypper "),
        ("ID=nixos\nHOME_URL=debian", ""),
    ] {
        for manager in ["apt ", "dnf ", "pacman ", "zypper "] {
            assert_eq!(for_linux(release).contains(manager), manager == own, "{release}");
        }
    }
}
