//! Runs a script on the driver.

use std::collections::HashMap;
use std::fmt;

use super::script::{
    Aspect, Expectation, FRACTION, Force, FrameValue, Instruction, Judgement, Notation, PLACE,
    ProbeDraw, ProbeTarget, ProbeTargets, ProbeValue, RECORD_WORDS, ReadFrom, SIDE, Square,
    WATCHED,
};
use crate::gpu::{
    Buffer, Clear, Gpu, Input, Pass, Primitive, Rect, Result, Targets, Texture, TextureDesc, Work,
};

/// What the remark on a GL error is about.
pub const ERRORS: &str = "errors";

/// What came of one judgement, or the GL error that ended a script.
#[derive(Clone, Debug)]
pub struct Remark {
    /// Its place in the script.
    pub instruction: usize,
    pub what: String,
    pub force: Force,
    /// Nothing, where the result is only noted.
    pub expected: Option<String>,
    pub observed: String,
    pub holds: bool,
    /// Which predictions of a frame were wrong.
    pub mispredicted: Vec<usize>,
}

/// As a reproducer prints it.
impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.expected {
            Some(expected) => write!(f, "{}: expected {expected}, ", self.what)?,
            None => write!(f, "{}: ", self.what)?,
        }
        write!(f, "observed {}", self.observed)
    }
}

/// `before` hears of each instruction. A GL error, or a draw whose shader does not compile, is a
/// remark that does not hold.
pub fn run(
    gpu: &Gpu,
    samples: u32,
    script: &[Instruction],
    before: &mut dyn FnMut(&Instruction),
) -> Vec<Remark> {
    let mut remarks = vec![];
    let ran = ScriptRun::new(gpu, samples).and_then(|mut trial| {
        for (index, instruction) in script.iter().enumerate() {
            before(instruction);
            let Some(remark) = trial.step(index, instruction)? else { continue };
            let ends = !remark.holds && remark.force != Force::Required;
            remarks.push(remark);
            if ends {
                break;
            }
        }
        Ok(())
    });
    // Asked in any case, so that no error is left for the next probe to find.
    let errors = gpu.check();
    remarks.extend(ran.and(errors).err().map(|error| Remark {
        instruction: script.len(),
        what: ERRORS.into(),
        force: Force::Required,
        expected: Some("none".into()),
        observed: error.to_string(),
        holds: false,
        mispredicted: vec![],
    }));
    remarks
}

struct ScriptRun<'a> {
    gpu: &'a Gpu,
    samples: u32,
    textures: HashMap<ProbeTarget, Texture>,
    record: Buffer,
    kept: HashMap<&'static str, Vec<u32>>,
    samples_passed: u32,
    /// Of the last shader that was refused.
    log: String,
}

impl<'a> ScriptRun<'a> {
    fn new(gpu: &'a Gpu, samples: u32) -> Result<Self> {
        let record = gpu.storage(RECORD_WORDS * size_of::<u32>())?;
        let (textures, kept, samples_passed, log) = Default::default();
        Ok(Self { gpu, samples, textures, record, kept, samples_passed, log })
    }

    fn step(&mut self, index: usize, instruction: &Instruction) -> Result<Option<Remark>> {
        match instruction {
            Instruction::Clear(targets, stencil) => {
                let pass = Pass::fixed("clear", self.targets(*targets)?, Work::Nothing);
                let pass = pass.clear(Clear::Colors([0.0; 4]));
                self.gpu.run(&pass.clear(Clear::DepthStencil(1.0, *stencil)))?;
            }
            Instruction::Draw(draw) => {
                let pass = self.pass(draw)?;
                match draw.counted {
                    true => self.samples_passed = self.gpu.samples_passed(&pass)? as u32,
                    false => self.gpu.run(&pass)?,
                }
            }
            Instruction::Resolve(source) => {
                let targets = self.targets(ProbeTargets::only(source.resolved()))?;
                let work = Work::Resolve(self.texture(*source)?);
                self.gpu.run(&Pass::fixed("resolve", targets, work))?;
            }
            Instruction::EvaluateDepth => self.gpu.evaluate_depth(),
            Instruction::Keep(name, reading) => {
                let list = self.read(reading)?;
                self.kept.insert(name, list);
            }
            Instruction::Judge(judgement) => return self.judge(index, judgement).map(Some),
        }
        Ok(None)
    }

    fn texture(&mut self, target: ProbeTarget) -> Result<Texture> {
        if !self.textures.contains_key(&target) {
            let samples = if target.single { 1 } else { self.samples };
            // Not from the pool: what another probe did to a texture is not in the reproducer.
            let desc = TextureDesc::target(target.format, [SIDE; 2], samples);
            self.textures.insert(target, self.gpu.texture(desc)?);
        }
        Ok(self.textures[&target].clone())
    }

    fn targets(&mut self, targets: ProbeTargets) -> Result<Targets> {
        let mut texture = |target: Option<_>| target.map(|target| self.texture(target)).transpose();
        let colors = vec![texture(targets.colors[0])?, texture(targets.colors[1])?];
        Ok(Targets { colors, depth_stencil: texture(targets.depth_stencil)?, ..Targets::default() })
    }

    fn pass(&mut self, draw: &ProbeDraw) -> Result<Pass> {
        let corners: Vec<_> = draw.triangles.as_flattened().iter().map(|&c| c.into()).collect();
        let work = Work::Arrays {
            primitive: Primitive::Triangles,
            vertices: None,
            range: 0..corners.len() as u32,
        };
        let targets =
            Targets { sample_locations: draw.locations.clone(), ..self.targets(draw.targets)? };
        let pass = Pass::new(draw.label, draw.shader.clone(), targets, work)
            .state(draw.state.clone())
            .input("uCorners", Input::Vec4(corners))
            .input("uAlpha", draw.alpha)
            .input("uValue", draw.value)
            .input("Record", &self.record)
            .clear(Clear::Buffer(self.record.clone()));
        Ok(match draw.image {
            Some(image) => pass.input("uImage", &self.texture(image)?),
            None => pass,
        })
    }

    fn read(&mut self, reading: &ProbeValue) -> Result<Vec<u32>> {
        Ok(match &reading.origin {
            ReadFrom::Given(list) => list.clone(),
            ReadFrom::Kept(name) => self.kept[name].clone(),
            ReadFrom::Invocations(part) => {
                /// Far more than a correct driver runs.
                const MOST: usize = 256;
                let words = self.record.read::<u32>(0..1 + 3 * MOST);
                let mut all = words[1..].as_chunks::<3>().0.to_vec();
                all.truncate(words[0] as usize);
                all.sort();
                all.iter().flat_map(|words| &words[part.words()]).copied().collect()
            }
            ReadFrom::Record(words) => self.record.read(words.clone()),
            ReadFrom::Samples(target, aspect, square) => self.fetch(*target, *aspect, *square)?,
            ReadFrom::Positions => {
                let pixel = [WATCHED.x, WATCHED.y].into_iter().cycle();
                let positions = self.gpu.caps().positions[&self.samples].iter().flatten();
                let place = |(pixel, at): (u32, &f32)| ((pixel as f32 + at) * PLACE as f32).round();
                pixel.zip(positions).map(|pair| place(pair) as u32).collect()
            }
            ReadFrom::SamplesPassed => vec![self.samples_passed],
            ReadFrom::Links(shader) => {
                let linked = self.gpu.compile(shader);
                vec![linked.map_err(|error| self.log = error.to_string()).is_ok().into()]
            }
            ReadFrom::Measured(measure, lists) => {
                let lists: Result<Vec<_>> = lists.iter().map(|list| self.read(list)).collect();
                (measure.apply)(&lists?)
            }
        })
    }

    fn fetch(&mut self, target: ProbeTarget, aspect: Aspect, square: Square) -> Result<Vec<u32>> {
        let texture = self.texture(target)?;
        let source =
            if aspect == Aspect::Stencil { Input::Stencil(texture) } else { (&texture).into() };
        let rect = Rect { x: square.x, y: square.y, width: square.side, height: square.side };
        let texels = self.gpu.read::<[u32; 4]>(source, rect)?;
        let value = |texel: &[u32; 4]| match aspect {
            Aspect::Channel(channel) => texel[channel],
            Aspect::Stencil => texel[0],
            Aspect::Fraction => {
                let value = f64::from(f32::from_bits(texel[0])).clamp(0.0, 1.0);
                (value * f64::from(FRACTION)).round() as u32
            }
        };
        let rows = texels.values.rchunks((square.side * texels.samples) as usize);
        Ok(rows.flatten().map(value).collect())
    }

    fn judge(&mut self, instruction: usize, judgement: &Judgement) -> Result<Remark> {
        let (list, notation) = (self.read(&judgement.observed)?, judgement.observed.notation);
        let mut mispredicted = vec![];
        let (expected, mut observed, holds) = match &judgement.wanted {
            Expectation::Anything => (None, notation.show(&list), true),
            Expectation::Exactly(right) => {
                let right = self.read(right)?;
                (Some(notation.show(&right)), notation.show(&list), list == right)
            }
            Expectation::Between(low, high) => {
                let (low, high) = (self.read(low)?, self.read(high)?);
                let within = |n: usize| (low[n]..=high[n]).contains(&list[n]);
                let holds = list.len() == low.len() && (0..list.len()).all(within);
                (Some(span(notation, &low, &high)), notation.show(&list), holds)
            }
            Expectation::Frame(predictions) => {
                let each = list.len() / (SIDE * SIDE) as usize;
                let seen = |&FrameValue { pixel: [x, y], index, open, .. }: &FrameValue| {
                    list[(y * SIDE + x) as usize * each + index as usize] & !open
                };
                let is_wrong = |at: &FrameValue| !(at.low..=at.high).contains(&seen(at));
                mispredicted.extend((0..predictions.len()).filter(|&n| is_wrong(&predictions[n])));
                let first = mispredicted.first().map(|&n| {
                    let FrameValue { pixel: [x, y], index, low, high, .. } = predictions[n];
                    let seen = notation.show(&[seen(&predictions[n])]);
                    let right = span(notation, &[low], &[high]);
                    format!(" (value {index} of pixel {x},{y} is {seen}, not {right})")
                });
                let observed = mispredicted.len().to_string() + first.as_deref().unwrap_or("");
                (Some("0".into()), observed, mispredicted.is_empty())
            }
        };
        if !holds && notation == Notation::Links && list == [0] {
            observed += &format!(" ({})", self.log);
        }
        let (what, force) = (judgement.what.clone(), judgement.force);
        Ok(Remark { instruction, what, force, expected, observed, holds, mispredicted })
    }
}

fn span(notation: Notation, low: &[u32], high: &[u32]) -> String {
    match low == high {
        true => notation.show(low),
        false => format!("{} to {}", notation.show(low), notation.show(high)),
    }
}
