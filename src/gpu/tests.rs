use super::*;

fn fill(target: &Texture, body: &str) -> Pass {
    let text = format!("layout(location = 0) out uint o;\nvoid main() {{ o = {body}; }}");
    Pass::new(
        "fill",
        Shader::fullscreen(Source::Text(text.into())),
        Targets::color(target),
        Work::Fullscreen,
    )
}

#[test]
fn samples_come_back_top_row_first_at_every_count() {
    let gpu = for_test();
    for samples in gpu.caps().counts() {
        let target = gpu.target(TextureDesc::target(Format::R32Ui, [5, 3], samples)).unwrap();
        let code =
            "uint(gl_FragCoord.y) * 10000u + uint(gl_FragCoord.x) * 100u + uint(gl_SampleID)";
        gpu.run(&fill(&target, code)).unwrap();
        let read = gpu.read_uint(&target, Rect { x: 1, y: 1, width: 4, height: 2 }).unwrap();
        assert_eq!(read.at(2, 0), Vec::from_iter(20300..20300 + samples));
        assert_eq!(read.at(0, 1)[0], 10100);
    }
}

#[test]
fn a_pass_inherits_no_state_from_the_one_before() {
    let gpu = for_test();
    let target = gpu.target(TextureDesc::target(Format::R32Ui, [4, 4], 4)).unwrap();
    let multisample = Multisample { mask: Some(1), ..Multisample::default() };
    let narrow = State { multisample, scissor: Some(Rect::whole([1, 1])), ..State::default() };
    gpu.run(&fill(&target, "1u").state(narrow)).unwrap();
    gpu.run(&fill(&target, "2u")).unwrap();
    assert_eq!(gpu.read_uint(&target, Rect::whole([4, 4])).unwrap().values, [2; 64]);
}

#[test]
fn a_debug_error_is_reported_once() {
    let gpu = for_test();
    let target = gpu.target(TextureDesc::target(Format::R32Ui, [1, 1], 1)).unwrap();
    let shader = Shader::fullscreen(Source::Text(
        "uniform uint u; out uint o; void main() { o = u; }".into(),
    ));
    let wrong_type =
        Pass::new("wrong", shader, Targets::color(&target), Work::Fullscreen).input("u", 1.5);
    gpu.run(&wrong_type).unwrap();
    assert!(matches!(gpu.check(), Err(GpuError::Driver(_))));
    assert!(gpu.check().is_ok());
}

#[test]
fn only_counts_that_are_really_allocated_are_offered() {
    let gpu = for_test();
    let caps = gpu.caps();
    assert!(caps.counts().contains(&4), "OpenGL 4.5 drivers have 4x");
    for (&count, positions) in &caps.positions {
        assert_eq!(positions.len(), count as usize);
        assert!(count == 1 || caps.formats.iter().all(|format| format.allocated[&count] == count));
    }
}
