//! That multisampled integer and stencil textures keep what each sample was given.

use super::{Counts, Rule};
use crate::check::lab::{Lab, WATCHED, list};
use crate::gpu::{Clear, Format, Pass, Result, Shader, Source, StencilTest, Targets, Work};

pub const RULES: &[Rule] = &[
    Rule {
        name: "integer",
        claim: "Every sample of each integer format reads back intact.",
        spec: "OpenGL 4.5, 11.1.3.3 and 15.2.3",
        counts: Counts::All,
        run: integers,
    },
    Rule {
        name: "stencil",
        claim: "Stencil values written one bit at a time, per sample, read back intact.",
        spec: "OpenGL 4.5, 11.1.3.5 and 17.3.3",
        counts: Counts::All,
        run: stencil,
    },
];

/// What `check/pattern.frag` writes, cut to `bits`.
fn pattern(sample: u32, channel: u32, bits: u32) -> u32 {
    (32 * channel + sample + 1).wrapping_mul(0x9E37_79B1) & u32::MAX >> (32 - bits)
}

fn fill(targets: Targets) -> Pass {
    let shader = Shader::fullscreen(Source::File("check/pattern.frag"));
    Pass::new("probe", shader, targets, Work::Fullscreen)
}

fn integers(lab: &mut Lab) -> Result<()> {
    for format in Format::MULTISAMPLED.into_iter().filter(|format| format.is_integer()) {
        let (bits, channels) = ((format.bytes() * 8).min(32), format.bytes().div_ceil(4));
        let texture = lab.target(format)?;
        // A value too large for its format is undefined, so the shader cuts it.
        let pass = fill(Targets::color(&texture)).input("uBits", u32::MAX >> (32 - bits));
        lab.run(pass.clear(Clear::Colors([0.0; 4])))?;
        let texels = lab.gpu.read::<[u32; 4]>((&texture).into(), WATCHED)?.values;
        let intact = (0..).zip(texels).filter(|&(sample, texel)| {
            (0..channels).all(|channel| texel[channel as usize] == pattern(sample, channel, bits))
        });
        lab.expect(format_args!("intact in {}", format.name()), lab.samples, intact.count());
    }
    Ok(())
}

/// This is also how stencil export is emulated.
fn stencil(lab: &mut Lab) -> Result<()> {
    lab.clear(0)?;
    for write_mask in (0..8).map(|bit| 1u8 << bit) {
        let targets = Targets::new(&[], Some(&lab.depth_stencil));
        let mut pass = fill(targets).flag("BIT_PLANE").input("uBits", u32::from(write_mask));
        pass.state.stencil = Some(StencilTest { write_mask, ..StencilTest::replace(0xFF) });
        lab.run(pass)?;
    }
    let expected = (0..lab.samples).map(|sample| pattern(sample, 0, 8));
    lab.expect("stencil", list(expected), list(lab.stencils()?));
    Ok(())
}
