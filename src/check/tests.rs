use super::collect::Collector;
use super::*;

/// The same report as from workers, on this thread's context.
pub fn run_in_process(job: &Job) -> Report {
    let mut collector = Collector::new(job);
    worker::run(&crate::gpu::for_test(), job, &mut |message| collector.take(message).unwrap());
    let mut report = collector.finish();
    report.judge_features();
    report
}

fn job(only: &[&str]) -> Job {
    Job { only: only.iter().map(|&id| id.into()).collect(), ..Job::default() }
}

/// Written by version 0.1.0 on Mesa 22. It stays as it is, to show that old reports still open.
fn saved() -> Report {
    Report::from_json(include_str!("../../tests/data/check-v1.json")).unwrap()
}

#[test]
fn ids_are_unique_and_none_that_was_released_is_gone() {
    let all: Vec<_> = ids().collect();
    assert_eq!(all.iter().collect::<std::collections::BTreeSet<_>>().len(), all.len());
    for probe in saved().probes {
        assert!(all.contains(&probe.id), "{}", probe.id);
    }
}

#[test]
fn a_saved_report_is_written_back_with_every_key_unchanged() {
    let file: serde_json::Value =
        serde_json::from_str(include_str!("../../tests/data/check-v1.json")).unwrap();
    assert_eq!(serde_json::to_value(saved()).unwrap(), file);
}

#[test]
fn a_newer_format_is_refused_by_its_version() {
    let why = Report::from_json(r#"{"format_version": 2, "probes": 7}"#).unwrap_err();
    assert!(why.contains("format version 2"), "{why}");
}

#[test]
fn changes_name_facts_statuses_and_open_results() {
    let (old, mut new) = (saved(), saved());
    new.compare_with(&old);
    assert_eq!(new.changes, Some(vec![]));

    new.driver.version = "4.6 newer".into();
    new.probes.retain(|probe| probe.id != "mask.late-depth");
    for probe in &mut new.probes {
        match probe.id.as_str() {
            "mask.full" => probe.status = Status::Fail,
            "alpha.ramp" => (probe.cases[0].observed, probe.observed) = ("0".into(), "0".into()),
            _ => {}
        }
    }
    new.compare_with(&old);
    let changes = new.changes.unwrap();
    let changes: Vec<_> = changes.iter().map(|c| (&*c.what, c.after.as_deref())).collect();
    let expected = [
        ("Version", Some("4.6 newer")),
        ("mask.full", Some("fail")),
        ("alpha.ramp", Some("0")),
        ("mask.late-depth", None),
    ];
    assert_eq!(changes, expected);
}

#[test]
fn a_drivers_name_stays_text() {
    let mut report = saved();
    report.driver.renderer = "a|b <img> *c* [d](e) @f\n# g \x1b[2J".into();
    let row = r"| Renderer | a\|b \<img\> \*c\* \[d\](e) \@f<br>\# g  \[2J |";
    assert!(report.to_markdown().lines().any(|line| line == row));
    assert!(!report.to_text(false).contains("\x1b[2J"));
}

#[test]
fn a_hybrid_count_is_marked_and_all_its_samples_are_drawn() {
    let mut report = saved();
    let positions = crate::reference::standard_positions(16).unwrap();
    report.counts = vec![Count { samples: 16, positions, supersampling: Some([1, 2]) }];
    assert!(report.to_text(false).contains("16x (hybrid: 1x2 supersampled)"));
    let drawing = text::draw_positions(&report.counts);
    let rows = drawing.lines().skip(1).collect::<String>();
    let mut drawn: Vec<u32> =
        rows.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse().ok()).collect();
    drawn.sort();
    assert_eq!(drawn, Vec::from_iter(0..16));
}

#[test]
fn a_requirement_needs_a_name_that_passes_its_probes() {
    let mut report = saved();
    let unmet = |report: &Report, wanted: &str| report.unmet(&wanted.parse().unwrap());
    assert_eq!(unmet(&report, "4x"), None);
    assert!(unmet(&report, "8x").unwrap().contains("has 1x, 4x"));
    assert!(unmet(&report, "sample-locations").unwrap().contains("lacks it"));
    for (failing, met) in [("stencil-export.arb.wraps", true), ("stencil-export.amd.test", false)] {
        report.probes.iter_mut().find(|probe| probe.id == failing).unwrap().status = Status::Fail;
        report.judge_features();
        assert_eq!(unmet(&report, "stencil-export").is_none(), met);
    }
}

#[test]
fn a_probe_runs_at_every_count_and_a_disabled_extension_is_emulated() {
    let disabled_extensions =
        vec!["arb_post_depth_coverage".into(), "GL_EXT_post_depth_coverage".into()];
    let report = run_in_process(&Job { disabled_extensions, ..job(&["mask.full", "post-depth"]) });
    let (full, others) = report.probes.split_first().unwrap();
    let counts: Vec<_> = full.cases.iter().map(|case| case.samples).collect();
    assert_eq!((full.status, counts), (Status::Pass, crate::gpu::for_test().caps().counts()));
    assert!(others.iter().all(|probe| probe.status == Status::Unsupported));
    assert!(report.emulated.contains(&"post-depth".into()));
}
