//! `samplescope check`.

use serde_json::Value;

use crate::{Run, Sandbox, source};

fn parse(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"))
}

fn find<'a>(list: &'a Value, key: &str, value: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item[key] == value).expect(value)
}

fn statuses(report: &Value) -> Vec<&str> {
    report["probes"].as_array().unwrap().iter().map(|p| p["status"].as_str().unwrap()).collect()
}

/// Mesa can pose as another driver; any other ignores the variable.
fn posing(variable: &str, value: &str, arguments: &str) -> Run {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("check --format json {arguments}"));
    Run::of(command.env("MESA_SHADER_CACHE_DISABLE", "true").env(variable, value))
}

fn is_mesa(report: &Value) -> bool {
    report["driver"]["version"].as_str().unwrap().contains("Mesa")
}

#[test]
fn the_whole_report_has_every_key_and_no_failure_but_the_documented_findings() {
    let run = Sandbox::new().run("check --format json");
    let report = parse(&run);
    assert_eq!(report["format_version"], 1);
    for key in ["vendor", "renderer", "version"] {
        assert!(!report["driver"][key].as_str().unwrap().is_empty());
    }
    assert_eq!(report["features"].as_array().unwrap().len(), 5);
    assert_eq!(find(&report["formats"], "format", "GL_DEPTH24_STENCIL8")["allocated"]["4"], 4);

    let findings = std::fs::read_to_string(source("docs/drivers.md")).unwrap();
    let findings = findings.split("\n## ").find(|part| part.starts_with("Findings")).unwrap();
    for probe in report["probes"].as_array().unwrap() {
        for key in ["id", "claim", "spec", "observed"] {
            assert!(!probe[key].as_str().unwrap().is_empty(), "{probe}");
        }
        if probe["status"] == "fail" {
            let id = probe["id"].as_str().unwrap();
            assert!(findings.contains(&format!("`{id}`")), "{id} fails: {}", probe["observed"]);
            assert!(probe["reproduce"]["shaders"][0].as_str().unwrap().starts_with("#version"));
        }
    }
    assert_eq!(run.status, Some(statuses(&report).contains(&"fail").into()));
}

#[test]
fn a_crash_or_a_hang_costs_one_probe_and_comes_with_its_shader() {
    for (fault, words) in [("--crash-in", "crashed"), ("--timeout 5 --hang-in", "hung")] {
        let probes = "--only mask.full --only mask.late --only mask.early";
        let arguments = format!("check --format json {probes} {fault} mask.late-stencil");
        let run = Sandbox::new().run(&arguments);
        let report = parse(&run);
        assert_eq!(statuses(&report), ["pass", "pass", "fail", "pass", "pass"]);
        assert_eq!(run.status, Some(1));
        let lost = &report["probes"][2];
        assert!(lost["observed"].as_str().unwrap().contains(words), "{lost}");
        assert!(lost["reproduce"]["state"].as_str().unwrap().contains("glStencilFunc(GL_EQUAL"));
        assert!(lost["reproduce"]["shaders"][1].as_str().unwrap().contains("gl_SampleMaskIn"));
    }
}

#[test]
fn text_and_markdown_show_a_failures_state_and_shader() {
    let sandbox = Sandbox::new();
    for (format, heading) in [("text", "\nFailures\n"), ("markdown", "\n### Failures\n")] {
        let arguments = format!("check --format {format} --only mask.full --crash-in mask.full");
        let text = sandbox.run(&arguments).stdout;
        for part in [heading, "glDrawArrays", "#version 450 core", "0 pass, 1 fail"] {
            assert!(text.contains(part), "{part} in {text}");
        }
        assert!(!text.contains('\x1b'), "a pipe gets no colours");
    }
    let coloured = Run::of(sandbox.command("check --only mask.full").env("CLICOLOR_FORCE", "1"));
    assert!(coloured.stdout.contains("\x1b[32mpass"));
}

#[test]
fn a_known_failure_is_still_reported_but_does_not_fail_the_run() {
    let arguments = "check --only mask.full --crash-in mask.full --known-failure mask.full";
    assert!(Sandbox::new().ok(arguments).contains("1 fail"));
}

#[test]
fn require_gates_on_features_and_counts() {
    let sandbox = Sandbox::new();
    let without = ["ARB_post_depth_coverage", "EXT_post_depth_coverage"]
        .into_iter()
        .chain(["ARB_shader_stencil_export", "AMD_shader_stencil_export"])
        .map(|name| format!("--disable-extension GL_{name} "))
        .collect::<String>();
    let report = parse(&sandbox.run(&format!("check --format json {without}")));
    assert_eq!(report["emulated"], serde_json::json!(["post-depth", "stencil-export"]));
    let failures = report["probes"].as_array().unwrap().iter().filter(|p| p["status"] == "fail");
    let known: String = failures.map(|probe| format!("--known-failure {} ", probe["id"])).collect();

    sandbox.ok(&format!("check {without} {known} --require 4x"));
    let run = sandbox.run(&format!("check {without} {known} --require 4x --require post-depth"));
    assert_eq!(run.status, Some(1));
    assert!(run.stderr.contains("post-depth is required, but the driver lacks it"), "{run:?}");
}

#[test]
fn against_shows_what_changed() {
    let sandbox = Sandbox::new();
    let same = sandbox.ok("check --only mask.full --format json");
    sandbox.write("same.json", format!("\u{feff}{}", same.replace('\n', "\r\n")));
    sandbox.write("old.json", same.replace("\"pass\"", "\"fail\""));
    assert!(sandbox.ok("check --only mask.full --against same.json").contains("Changes  none"));
    let run = sandbox.run("check --only mask.full --against old.json --format json");
    let change = serde_json::json!([{"what": "mask.full", "before": "fail", "after": "pass"}]);
    assert_eq!(parse(&run)["changes"], change);
}

#[test]
fn bad_arguments_are_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("other.json", "{\"samples\": 4}");
    for (arguments, cause) in [
        ("--require 3x", "one of 1x, 2x"),
        ("--only maks", "`maks`"),
        ("--known-failure mask", "`mask`"),
        ("--against missing.json", "missing.json"),
        ("--against other.json", "not a report"),
        ("--gpu 99", "no GPU 99"),
    ] {
        let message = sandbox.refused(&format!("check {arguments}"));
        assert!(message.contains(cause), "{message}");
    }
    let typo = sandbox.run("check --only mask.full --disable-extension GL_ARB_typo");
    assert!(typo.stderr.contains("no extension GL_ARB_typo"));
}

#[test]
fn a_listed_gpu_can_be_chosen() {
    let sandbox = Sandbox::new();
    let gpus = parse(&sandbox.run("check --list-gpus --format json"));
    let last = gpus.as_array().unwrap().iter().rfind(|gpu| gpu["problem"].is_null()).unwrap();
    let run = sandbox.run(&format!("check --only mask.full --format json --gpu {}", last["index"]));
    assert_eq!(parse(&run)["driver"]["renderer"], last["name"]);
}

#[test]
fn mesa_without_one_name_of_stencil_export_reports_it_unsupported() {
    let name = "GL_ARB_shader_stencil_export";
    let run = posing("MESA_EXTENSION_OVERRIDE", &format!("-{name}"), "--only stencil-export.arb");
    let report = parse(&run);
    let advertised = find(&report["features"], "extension", name)["advertised"] == true;
    assert!(!(advertised && is_mesa(&report)));
    assert_eq!(statuses(&report).iter().all(|&status| status == "unsupported"), !advertised);
}

#[test]
fn mesa_fails_a_name_that_it_advertises_and_cannot_compile() {
    let name = "GL_EXT_post_depth_coverage";
    let run = posing("MESA_EXTENSION_OVERRIDE", &format!("+{name}"), "--only post-depth.ext.comp");
    let report = parse(&run);
    let feature = find(&report["features"], "extension", name);
    if is_mesa(&report) {
        assert_eq!((&feature["advertised"], &feature["compiles"]), (&true.into(), &false.into()));
    }
    let broken = feature["compiles"] == false;
    assert_eq!((statuses(&report) == ["fail"], run.status), (broken, Some(broken.into())));
}

#[test]
fn mesa_held_to_opengl_4_1_gives_status_3() {
    let run = posing("MESA_GL_VERSION_OVERRIDE", "4.1", "--only mask.full");
    if run.status == Some(0) {
        assert!(!is_mesa(&parse(&run)));
    } else {
        assert_eq!((run.status, &*run.stdout), (Some(3), ""));
        assert!(run.stderr.contains("only OpenGL 4.1"), "{}", run.stderr);
    }
}
