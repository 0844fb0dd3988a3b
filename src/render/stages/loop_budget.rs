//! Limits the turns of the loops that [`Loops`] has guarded, and reports a loop that reaches the limit.

use crate::glsl::{GuardedLoop, Loops};
use crate::gpu::{
    Clear, Format, Gpu, Input, Pass, Rect, Shader, Targets, Texture, TextureDesc, Work,
};
use crate::render::error::Result;

/// For one run of a shader. A GPU takes a good part of a second over this many heavy turns, and
/// Windows resets one that is busy for two.
const MOST_TURNS: u32 = 1 << 20;
/// `lab_look_every` in `user/loop_budget.glsl`.
const TURNS_ONCE_SPENT: u32 = 256;

/// Serves any number of passes. Once a loop has run out in one, all are cut short.
#[derive(Clone)]
pub struct LoopBudget {
    spent: Texture,
    most_turns: u32,
    is_cut_short: bool,
}

impl LoopBudget {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let spent = gpu.target(TextureDesc::target(Format::R32Ui, [1, 1], 1))?;
        let clear = Pass::fixed("clear", Targets::default(), Work::Nothing);
        gpu.run(&clear.clear(Clear::Image(spent.clone())))?;
        Ok(Self { spent, most_turns: most_turns(gpu)?, is_cut_short: false })
    }

    /// For each pass whose shader has the prelude.
    pub fn inputs(&self) -> [(&'static str, Input); 2] {
        let turns = if self.is_cut_short { TURNS_ONCE_SPENT } else { self.most_turns };
        [("lab_spent", (&self.spent).into()), ("lab_most_turns", turns.into())]
    }

    /// Waits for the passes, and names the loop that ran out, if one did. Their picture then depends on which
    /// pixel ran first, so draw them again with the new [`Self::inputs`], which makes it repeatable.
    pub fn ran_out<'a>(&mut self, gpu: &Gpu, loops: &'a Loops) -> Result<Option<&'a GuardedLoop>> {
        let blamed = loops.blamed_by(gpu.read_uint(&self.spent, Rect::whole([1, 1]))?.values[0]);
        self.is_cut_short |= blamed.is_some();
        Ok(blamed)
    }

    pub fn note(&self, GuardedLoop { place, .. }: &GuardedLoop) -> String {
        format!(
            "The loop at {place} did not end within {} turns, so this is not the shader's true \
             picture: its loops are stopped after {TURNS_ONCE_SPENT}.",
            self.most_turns
        )
    }
}

/// Mesa 22's llvmpipe ends a shader's loops after 65,535 turns, in silence. The budget must run out
/// first, for the user to hear of it.
fn most_turns(gpu: &Gpu) -> Result<u32> {
    const TRIED: u32 = 70_000;
    if !gpu.caps().driver.software {
        return Ok(MOST_TURNS);
    }
    let (shader, count) = (Shader::compute("user/longest_loop.comp"), gpu.buffer(&[0u32])?);
    let pass = Pass::new("try a long loop", shader, Targets::default(), Work::Dispatch([1, 1]));
    gpu.run(&pass.input("uTurns", TRIED).input("Count", &count))?;
    Ok(match count.read::<u32>(0..1)[0] {
        TRIED => MOST_TURNS,
        allowed => allowed / 1000 * 1000,
    })
}
