//! An output destroys nothing.

use super::Sandbox;

const SMALL: &str = "render --scene triangles --size 16x9";

/// A model with a material library and a texture, and a glTF with a buffer.
fn with_models() -> Sandbox {
    let sandbox = Sandbox::new();
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n";
    sandbox.write("a.obj", format!("mtllib a.mtl\n{triangle}"));
    sandbox.write("a.mtl", "newmtl m\nmap_Kd truth.png\n");
    image::RgbImage::new(2, 2).save(sandbox.path("truth.png")).unwrap();
    sandbox.write("b.bin", bytemuck::cast_slice(&[0f32, 0., 0., 1., 0., 0., 0., 1., 0.]));
    let gltf = serde_json::json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "b.bin", "byteLength": 36 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0 }],
        "scenes": [{ "nodes": [0] }],
    });
    sandbox.write("b.gltf", gltf.to_string());
    sandbox
}

impl Sandbox {
    #[track_caller]
    fn spares(&self, file: &str, arguments: &str, cause: &str) {
        let before = (self.read(file), self.names_in("."));
        let message = self.refused(arguments);
        assert!(message.contains(cause) && message.contains(file), "{arguments}: {message}");
        assert!((self.read(file), self.names_in(".")) == before, "{arguments}");
    }
}

#[test]
fn no_file_that_the_run_read_is_replaced_even_by_force() {
    let sandbox = with_models();
    sandbox.write("a.frag", "#include \"lib.glsl\"\nout vec4 c; void main() { c = vec4(K); }");
    sandbox.write("lib.glsl", "#define K 1");
    sandbox.write("view.toml", "scene = 'triangles'");
    sandbox.ok(&format!("{SMALL} -o figure.png"));
    for (file, arguments) in [
        ("a.obj", "render a.obj --stats a.obj"),
        ("a.mtl", "render a.obj --stats ./a.mtl"),
        ("truth.png", "render a.obj -o truth.png"),
        ("truth.png", "render --grid model=b.gltf,a.obj --style bare -o truth.png"),
        ("truth.png", "quality a.obj --images ."),
        ("b.bin", "render b.gltf --stats b.bin"),
        ("lib.glsl", "render --scene triangles --fragment-shader a.frag --stats lib.glsl"),
        ("a.frag", "render --scene triangles --compare shader.file=a.frag --stats a.frag"),
        ("view.toml", "render view.toml --stats view.toml"),
        ("figure.png", "render figure.png -o figure.png"),
    ] {
        sandbox.spares(file, &format!("{arguments} --size 16x9 --force"), "being read");
    }
}

#[test]
fn a_file_of_another_kind_is_replaced_only_by_force() {
    let sandbox = with_models();
    sandbox.write("notes.png", "not a picture");
    sandbox.write("view.toml", "[camera]");
    sandbox.write("window.png", "mine");
    sandbox.write("mask.npy", "mine");
    sandbox.write("model.json", sandbox.read("b.gltf"));
    for (file, arguments) in [
        ("a.obj", format!("{SMALL} --stats a.obj")),
        ("b.gltf", format!("{SMALL} --stats b.gltf")),
        ("model.json", format!("{SMALL} --stats model.json")),
        ("view.toml", format!("{SMALL} --stats view.toml")),
        ("truth.png", format!("{SMALL} --stats truth.png")),
        ("notes.png", format!("{SMALL} -o notes.png")),
        ("mask.npy", format!("{SMALL} --dump .")),
        ("a.obj", "check -o a.obj".into()),
        ("a.mtl", "check --format markdown -o a.mtl".into()),
        ("window.png", "gallery .".into()),
    ] {
        sandbox.spares(file, &arguments, "--force");
    }
    sandbox.ok(&format!("{SMALL} --stats a.obj --force"));
    assert_eq!(sandbox.json("a.obj")["samples"], 4);
}

#[test]
fn a_command_replaces_its_own_earlier_output_and_an_empty_file() {
    let sandbox = Sandbox::new();
    sandbox.write("counts", "");
    let pictures = ["png", "svg", "pdf", "gif"]
        .map(|kind| format!("{SMALL} --style bare -o a.{kind} --stats counts --dump d"));
    let reports = ["text", "json", "markdown", "junit"].map(|format| {
        format!("check --only raster.sample-positions --format {format} -o {format}")
    });
    for arguments in pictures.iter().chain(&reports) {
        sandbox.ok(arguments);
        sandbox.ok(arguments);
    }
    assert_eq!(sandbox.json("counts")["samples"], 4);
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_draft_behind() {
    use std::os::unix::process::ExitStatusExt;
    for signal in [1, 2] {
        let sandbox = Sandbox::new();
        sandbox.write("d/mask.npy", "");
        let arguments = "render --scene triangles --size 1280x720 --dump d";
        let mut child = sandbox.command(arguments).spawn().unwrap();
        let has_draft = || sandbox.names_in("d").iter().any(|name| name.starts_with('.'));
        while !has_draft() {
            // On a busy machine, the whole write can pass between two looks.
            if let Some(status) = child.try_wait().unwrap() {
                assert!(status.success());
                child = sandbox.command(arguments).spawn().unwrap();
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let kill = format!("kill -{signal} {}", child.id());
        std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
        let status = child.wait().unwrap();
        assert!(status.signal() == Some(signal) || status.success(), "{status}");
        let all_or_nothing = [1, 3].contains(&sandbox.names_in("d").len());
        assert!(!has_draft() && all_or_nothing, "{:?}", sandbox.names_in("d"));
    }
}
