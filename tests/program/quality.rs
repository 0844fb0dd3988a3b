//! The `quality` command, and its view in figures.

use super::Sandbox;

const SMALL: &str = "--scene solids --size 48x32 --set post.frames=4";

#[test]
fn the_report_has_its_rows_and_the_images_are_what_was_scored() {
    let sandbox = Sandbox::new();
    let output = sandbox.ok(&format!("quality {SMALL} --view deferred --format json --images out"));
    let report: serde_json::Value = serde_json::from_str(&output).unwrap();
    assert_eq!((&report["version"], &report["size"][0]), (&1.into(), &48.into()));
    assert!(report["truth_samples"].as_u64() >= Some(256) && report["driver"].is_object());
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    let causes =
        ["edges", "cutouts", "shading", "resolve"].map(|key| number(&report["causes"][key]));
    assert!((causes.iter().sum::<f64>() - 1.0).abs() < 1e-6);
    for key in ["materials", "objects"] {
        let shares = report[key].as_array().unwrap().iter().map(|own| number(&own["share"]));
        assert!(shares.is_sorted_by(|a, b| a >= b) && report[key][0]["name"].is_string());
    }

    let (truth, rows) = (sandbox.image("out/truth.png"), report["results"].as_array().unwrap());
    let scored = sandbox.image("out/scored.png");
    for name in ["current", "none", "fxaa", "smaa", "taa", "msaa-4x", "ssaa-4x"] {
        let row = rows.iter().find(|row| row["name"] == name).unwrap();
        assert!(
            ["flip", "flicker", "flicker_fast", "ms", "shades", "bytes"]
                .iter()
                .all(|&key| number(&row[key]) > 0.0)
        );
        let picture = sandbox.image(&format!("out/{name}.png"));
        let both = picture.iter().zip(truth.iter()).zip(scored.iter());
        let gaps = both.filter(|(_, scored)| **scored != 0).map(|((a, b), _)| a.abs_diff(*b));
        let square = gaps.map(|gap| f64::from(gap).powi(2)).sum::<f64>()
            / (3.0 * number(&report["scored_pixels"]));
        assert!((number(&row["psnr"]) - 10.0 * (65025.0 / square).log10()).abs() < 1e-3, "{name}");
    }
    // Each holds the settings that draw it again.
    for name in ["truth", "current", "taa"] {
        sandbox.ok(&format!("render out/{name}.png -o again.png"));
        assert!(sandbox.image("again.png") == sandbox.image(&format!("out/{name}.png")), "{name}");
    }
    let array = sandbox.read("out/truth.npy");
    assert!(String::from_utf8_lossy(&array[..128]).contains("(32, 48, 3)"));
    assert_eq!(array.len(), 128 + 32 * 48 * 3 * 4);
}

#[test]
fn a_figure_ends_with_the_commands_sentences() {
    let sandbox = Sandbox::new();
    let quick = format!("{SMALL} --set quality.samples=16");
    let text = sandbox.ok(&format!("quality {quick}"));
    let opening = text.lines().find(|line| line.contains("of the error at 4x is")).unwrap();
    sandbox.ok(&format!("render {quick} --view quality --style figure -o figure.svg"));
    let svg = String::from_utf8(sandbox.read("figure.svg")).unwrap();
    assert!(svg.contains(opening.split(',').next().unwrap()) && svg.contains("ssaa-4x"));
}

#[test]
fn a_folder_that_cannot_be_made_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    assert!(sandbox.refused(&format!("quality {SMALL} --images file/out")).contains("folder"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_captured_frame_is_scored_by_draw_through_its_later_passes() {
    let sandbox = crate::frames::with_program();
    let score = |words: &str| {
        sandbox.capture_faults(words);
        sandbox.printed("quality a.frame --set quality.samples=64")
    };
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    let leaves = score("leaves");
    assert!(number(&leaves["causes"]["cutouts"]) > 0.5, "{}", leaves["causes"]);
    assert!(leaves["objects"][0]["name"].as_str().unwrap().starts_with("draw 1"));
    assert!(leaves["recipes"][1]["set"].to_string().contains("raster.alpha"));
    assert!(leaves["notes"].to_string().contains("stay as captured"));
    let bright = score("lamp");
    assert!(number(&bright["causes"]["resolve"]) > 0.5, "{}", bright["causes"]);
}
