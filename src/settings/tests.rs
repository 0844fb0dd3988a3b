use super::*;

fn refusal(text: &str) -> String {
    Settings::from_toml(text).unwrap_err().0
}

#[test]
fn a_file_gives_back_the_settings_that_it_was_written_from() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..50 {
        let mut settings = Settings { time: rng.f32() * 100.0, ..Settings::default() };
        settings.view = *rng.choice(View::ALL).unwrap();
        settings.camera.pan = [rng.f32(), -rng.f32(), 1e-9 * rng.f32()];
        settings.coverage.keep = rng.bool().then(|| rng.u32(..));
        settings.shader.source = Some((0..40).map(|_| rng.char('\0'..'\u{200}')).collect());
        settings.stencil.strokes =
            vec![Stroke { id: rng.u8(..), radius: rng.f32(), points: vec![[rng.f32(); 2]] }];
        assert_eq!(Settings::from_toml(&settings.to_toml().unwrap()), Ok(settings));
    }
}

#[test]
fn an_unknown_key_or_value_suggests_the_nearest() {
    assert!(refusal("smaples = 4").ends_with("Did you mean `samples`?"));
    assert!(refusal("[deferred]\nlighting = 'pakced'").ends_with("Did you mean `packed`?"));
    let error = Settings::default().set_named("coverage.centriod", "on").unwrap_err();
    assert!(error.0.ends_with("Did you mean `coverage.centroid`?"), "{error}");
}

#[test]
fn values_out_of_range_and_newer_versions_are_refused_by_name() {
    assert!(refusal("lights = 1025").contains("`lights` is 1025"));
    assert!(refusal("[camera]\nyaw = nan").contains("`camera.yaw`"));
    assert!(refusal("[coverage]\nbit = 'x'").contains("coverage.bit"));
    assert!(refusal("version = 4").contains("version 4"));
    assert!(refusal("version = '1'").contains("must be a number"));
}

#[test]
fn set_takes_values_as_people_type_them() {
    let mut settings = Settings::default();
    for (key, text) in [
        ("post_depth", "off"),
        ("coverage.stencil_pattern", "off"),
        ("coverage.keep", "0x5"),
        ("coverage.show", "mask"),
        ("camera.yaw", "30"),
        ("model", "12"),
        ("size", "[8, 4]"),
        ("size", ""),
    ] {
        settings.set_named(key, text).unwrap();
    }
    assert!(!settings.post_depth);
    assert_eq!((settings.coverage.keep, settings.coverage.show), (Some(5), Heatmap::Mask));
    assert_eq!((settings.camera.yaw, settings.size), (30.0, None));
    assert_eq!(settings.model, Some("12".into()));
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let clean = Settings::from_toml("samples = 8\n[camera]\nyaw = 3.0\n");
    assert_eq!(Settings::from_toml("\u{feff}samples = 8\r\n[camera]\r\nyaw = 3.0\r\n"), clean);
    assert_eq!(clean.unwrap().samples, 8);
    let shader = Settings::from_toml("[shader]\r\nsource = '''\r\na\r\nb'''\r\n").unwrap();
    assert_eq!(shader.shader.source.as_deref(), Some("a\nb"));
    let typed = Settings {
        shader: UserShader { source: Some("a\r\nb".into()), ..shader.shader },
        ..shader
    };
    assert_eq!(Settings::from_toml(&typed.to_toml().unwrap()), Ok(typed));
}
