//! Making a captured draw ready: its program, and its values from the file or from earlier passes.

use std::rc::Rc;

use super::chain::{Chain, Flaw};
use super::changes::Change;
use super::draw::Prepared;
use super::loaded::place_of;
use super::program::{Program, Text};
use super::surface::{Form, nearest_count};
use crate::capture::frame::{BoundImage, Carried, Draw, Numbers, Sampled, Value};
use crate::capture::state::TextureTarget;
use crate::gpu::{Clear, Holds, Input, Pass, Scalar, Stored, Targets, Type, Work};
use crate::render::error::{RenderError, Result};
use crate::render::frame::Stage;
use crate::render::stages::loop_budget::LoopBudget;

fn numbers(Numbers { kind, words }: &Numbers) -> Option<Input> {
    let Type::Numeric(kind) = Type::of(*kind) else { return None };
    let double = |two: &[u32]| f64::from_bits(u64::from(two[1]) << 32 | u64::from(two[0]));
    let values = match kind.scalar {
        Scalar::Float => words.iter().map(|&word| f32::from_bits(word).into()).collect(),
        Scalar::Double => words.chunks_exact(2).map(double).collect(),
        _ => words.iter().map(|&word| word.into()).collect(),
    };
    Some(Input::Numbers(kind, values))
}

impl Chain<'_, '_> {
    /// Nothing, if it is hidden or cannot be drawn at all.
    pub fn prepare(&mut self, pass: usize, index: u32) -> Result<Option<Prepared>> {
        let (loaded, change) = (self.loaded, self.changes.of_draw(index));
        let draw = loaded.draw(index);
        if self.changes.hidden[index as usize] {
            return Ok(None);
        }
        let Some((program, is_own)) = self.program(index, draw, change)? else { return Ok(None) };
        let mut state = change.state(loaded.frame().states[draw.state as usize].clone());
        state.multisample.alpha_to_coverage |= program.stage.covers;
        self.covering += usize::from(program.stage.covers);

        let (mut named, mut restores) = (vec![], vec![]);
        for input in draw.inputs.iter().filter(|_| is_own) {
            let value = match &input.value {
                Value::Numbers(own) => numbers(own),
                Value::Sampled(own) => self.sampled(pass, own, change)?,
                Value::Image(own) => {
                    let base = loaded.frame().textures[own.texture as usize].levels[0];
                    let how = BoundImage { level: own.level.saturating_sub(base), ..*own };
                    Some(Input::StoredImage(self.assemble(pass, own.texture, false)?, how))
                }
                &Value::Storage(blob) if program.writes_buffers => {
                    let (buffer, from) = (loaded.buffer(blob, true)?, loaded.buffer(blob, false)?);
                    restores.push(Clear::Restore { buffer: buffer.clone(), from });
                    Some(Input::Buffer(buffer))
                }
                &Value::Block(blob) | &Value::Storage(blob) => {
                    Some(Input::Buffer(loaded.buffer(blob, false)?))
                }
            };
            named.extend(value.map(|value| (program.stage.spelled(&input.name), value)));
        }
        let mut inputs = vec![("the program's", Input::Named(named.into()))];
        if program.is_guarded {
            let budget = self.budget.take().map_or_else(|| LoopBudget::new(self.frame.gpu), Ok)?;
            inputs.extend(self.budget.insert(budget).inputs());
        }
        let vertices = match program.layout.fits_attributes() {
            true => Some(loaded.array(draw.vertices, &program.layout)?),
            false => {
                inputs.push(("lab_Vertices", Input::Buffer(loaded.buffer(draw.vertices, false)?)));
                None
            }
        };
        Ok(Some(Prepared {
            loaded: loaded.clone(),
            index,
            program,
            state,
            inputs,
            restores,
            vertices,
        }))
    }

    /// The first program that can be built: with the user's edit, the draw's own shader, or plain
    /// grey. The flag is false for grey, which needs none of the draw's uniforms or textures.
    fn program(
        &mut self,
        index: u32,
        draw: &Draw,
        change: &Change,
    ) -> Result<Option<(Rc<Program>, bool)>> {
        let edit = self.changes.edit.as_ref().filter(|_| self.changes.chosen[index as usize]);
        let program =
            |text| self.loaded.program(draw, text, edit, &change.rewrite, &self.frame.plan.caps);
        let mut flaw = |carried, reason: String| match self
            .flaws
            .iter_mut()
            .find(|known| known.reason == reason)
        {
            Some(known) => known.draws.push(index),
            None => self.flaws.push(Flaw { draws: vec![index], carried, reason }),
        };
        if draw.carried == Carried::Nothing {
            flaw(Carried::Nothing, draw.reason.clone());
            return Ok(None);
        }
        match edit.map(|edit| program(&edit.text)).transpose()? {
            Some(Ok(edited)) => {
                self.edited += 1;
                return Ok(Some((edited, true)));
            }
            Some(Err(why)) if self.frame.settings.capture.draws.is_empty() => {
                self.unedited.0.push(index);
                self.unedited.1.get_or_insert(why);
            }
            Some(Err(why)) => {
                return Err(RenderError::Shader(format!(
                    "draw {index} cannot take the edit: {why}"
                )));
            }
            None => {}
        }
        let why = match draw.carried {
            Carried::Whole => match program(&Text::Stored)? {
                Ok(own) => return Ok(Some((own, true))),
                Err(why) => {
                    format!("its shader does not run here: {}", why.lines().next().unwrap_or(""))
                }
            },
            _ => draw.reason.clone(),
        };
        let grey = program(&Text::Grey)?;
        match &grey {
            Ok(_) => flaw(Carried::Geometry, why),
            Err(why) => flaw(Carried::Nothing, why.clone()),
        }
        Ok(grey.ok().map(|grey| (grey, false)))
    }

    fn sampled(&mut self, pass: usize, own: &Sampled, change: &Change) -> Result<Option<Input>> {
        use TextureTarget::{Cube, CubeArray, D2, D2Array, D3};
        let texture = &self.loaded.frame().textures[own.texture as usize];
        let image = &self.loaded.frame().images[texture.image as usize];
        if texture.slices.is_empty() {
            return Ok(None);
        }
        let is_filtered = *change != Change::default()
            && matches!(image.target, D2 | D2Array | D3 | Cube | CubeArray)
            && matches!(
                self.loaded.format(image.format)?.holds(),
                Holds::Fraction | Holds::Srgb | Holds::Float
            );
        let has_mipmaps = texture.slices.iter().any(|slice| slice.level > texture.levels[0]);
        let key = (own.texture, is_filtered && change.wants_mipmaps() && !has_mipmaps);
        if !self.assembled.contains_key(&key) {
            let is_drawn =
                image.samples > 1 || texture.slices.iter().any(|slice| self.is_live(pass, slice));
            let stored = if is_drawn {
                self.assemble(pass, key.0, key.1)?
            } else {
                self.loaded.texture(key.0, key.1)?
            };
            self.assembled.insert(key, stored);
        }
        let sampler = if is_filtered { change.sampler(own.sampler) } else { own.sampler };
        Ok(Some(Input::Stored(self.assembled[&key].clone(), sampler)))
    }

    /// A new texture, with what this replay has drawn in place of what was stored.
    fn assemble(&mut self, pass: usize, index: u32, mipmaps: bool) -> Result<Stored> {
        let loaded = self.loaded;
        let own = &loaded.frame().textures[index as usize];
        let image = &loaded.frame().images[own.image as usize];
        let is_copied = |slice: &_| image.samples > 1 || self.is_live(pass, slice);
        let copied: Vec<_> = own.slices.iter().filter(|slice| is_copied(slice)).collect();
        let texture = loaded.new_texture(own, mipmaps, |slice| !is_copied(slice))?;
        let mut parts = vec![];
        for slice in &copied {
            let Some(found) = self.contents(pass, slice)? else { continue };
            let samples = nearest_count(&self.frame.plan.caps, image.samples);
            if samples > 1 && found.desc().samples() > samples {
                self.frame.note(format!("A later pass reads {samples} samples, so each is given the mean of the pixel's."));
            }
            let form = Form {
                size: image.size_at(slice.level),
                samples,
                upside_down: false,
                resolve: self.changes.resolve(false),
            };
            self.spend(found.desc())?;
            parts.push((
                found.converted(self.frame, form, Stage::Resolve)?.texture,
                place_of(own, slice),
            ));
        }
        let mipmaps = mipmaps || own.generated_mipmaps && !copied.is_empty();
        let work = Work::Assemble { texture: texture.clone(), parts, mipmaps };
        self.frame
            .run(Stage::Resolve, Pass::fixed("gather a texture", Targets::default(), work))?;
        Ok(texture)
    }
}
