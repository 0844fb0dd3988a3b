//! Validates a frame against its blobs and the limits, so that the replay may index it freely.

use std::collections::HashSet;

use super::formats::{Format, Scalar, Shape};
use super::frame::*;
use super::limits;
use super::state::{Rect, State, TextureTarget as Target};

type Result<T = ()> = std::result::Result<T, String>;

macro_rules! require {
    ($holds:expr, $($why:tt)*) => {
        if !$holds {
            return Err(format!($($why)*));
        }
    };
}

/// `blobs` has the size of each.
pub fn check(frame: &Frame, blobs: &[u64]) -> Result {
    let steps: usize = frame.passes.iter().map(|pass| pass.steps.len().max(1)).sum();
    require!(steps <= limits::STEPS, "it is over the limit of {} steps", limits::STEPS);
    let mut bytes = 0;
    each("image", &frame.images, |item| image(item).map(|size| bytes += size))?;
    let limit = limits::IMAGE_BYTES;
    require!(bytes <= limit, "its images are over the limit of {} MiB", limit >> 20);
    each("shader", &frame.shaders, shader)?;
    each("state", &frame.states, state)?;
    let mut checker = Checker { frame, blobs, drawn: HashSet::new(), ready: HashSet::new() };
    each("texture", &frame.textures, |texture| checker.texture(texture))?;
    each("pass", &frame.passes, |pass| checker.pass(pass))?;
    require!(frame.draws().next().is_some(), "it has no draws");
    frame.presented.map_or(Ok(()), |slice| {
        let is_color = checker.slice(slice)?.1.is_color();
        require!(
            is_color && matches!(slice.contents, Contents::Stored(_)),
            "what it presented is no stored colour"
        );
        Ok(())
    })
}

fn each<T>(what: &str, items: &[T], mut check: impl FnMut(&T) -> Result) -> Result {
    let mut numbered = items.iter().enumerate();
    numbered
        .try_for_each(|(index, item)| check(item).map_err(|why| format!("{what} {index}: {why}")))
}

fn item<'a, T>(what: &str, items: &'a [T], index: u32) -> Result<&'a T> {
    items.get(index as usize).ok_or_else(|| format!("there is no {what} {index}"))
}

fn size_at(image: &Image, level: u32) -> [u32; 3] {
    let [width, height, depth] = image.size.map(|length| (length >> level).max(1));
    [width, height, if image.target == Target::D3 { depth } else { image.size[2] }]
}

/// Checks an image, and returns the bytes that it takes.
fn image(image: &Image) -> Result<u64> {
    use Target::*;
    let Image { target, size: [width, height, depth], levels, samples, .. } = *image;
    let format =
        Format::of(image.format).ok_or_else(|| format!("format {:#X} is unknown", image.format))?;
    let transfer = format.transfer().filter(|_| target != Buffer);
    require!(image.transfer == transfer, "its transfer does not go with its format");
    let is_within =
        (target == Buffer || width.max(height) <= limits::SIDE) && depth <= limits::LAYERS;
    require!(
        is_within,
        "it is over the limit of {} texels a side and {} layers",
        limits::SIDE,
        limits::LAYERS
    );
    let has_shape = match target {
        D1 | Buffer => height == 1 && depth == 1,
        D1Array => height == 1,
        D2 | Rectangle | Multisample => depth == 1,
        Cube => width == height && depth == 6,
        CubeArray => width == height && depth % 6 == 0,
        D3 | D2Array | MultisampleArray => true,
    };
    require!(
        has_shape && !image.size.contains(&0),
        "no {target:?} image is {width}x{height}x{depth}"
    );
    let is_multisampled = matches!(target, Multisample | MultisampleArray);
    let most_levels = match target {
        Buffer | Rectangle | Multisample | MultisampleArray => 1,
        _ => width.max(height).max(if target == D3 { depth } else { 1 }).ilog2() + 1,
    };
    require!((1..=most_levels).contains(&levels), "it cannot have {levels} levels");
    let most_samples =
        if is_multisampled && format.transfer().is_some() { limits::SAMPLES } else { 1 };
    require!((1..=most_samples).contains(&samples), "it cannot have {samples} samples");
    let positions = &image.sample_positions;
    let are_inside = positions.as_flattened().iter().all(|part| (0.0..=1.0).contains(part));
    require!(
        are_inside && [0, samples as usize].contains(&positions.len()),
        "its sample positions are wrong"
    );
    let level = |[width, height, depth]: [u32; 3]| {
        format.bytes([width, height]) * u64::from(depth * samples)
    };
    Ok((0..levels).map(|index| level(size_at(image, index))).sum())
}

/// Names go into generated GLSL, and to the driver as C strings.
fn name(name: &str) -> Result {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_.[]".contains(letter);
    let starts_well =
        name.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_');
    require!(
        starts_well && name.len() <= 1024 && name.chars().all(is_plain),
        "{name:.80?} is no name in GLSL"
    );
    Ok(())
}

fn vertex_words(shader: &Shader) -> u64 {
    let words = |varying: &Varying| {
        u64::from(Shape::of(varying.kind).map_or(0, Shape::words))
            * u64::from(varying.length.unwrap_or(1))
    };
    shader.varyings.iter().map(words).fold(4, u64::saturating_add)
}

fn shader(shader: &Shader) -> Result {
    require!(!shader.sources.iter().any(|source| source.contains('\0')), "a source holds a NUL");
    each("varying", &shader.varyings, |varying| {
        let is_known = Shape::of(varying.kind).is_some_and(|shape| shape.scalar != Scalar::Bool);
        require!(is_known && varying.length != Some(0), "its type is unknown");
        name(&varying.name)
    })?;
    let limit = limits::VERTEX_WORDS;
    require!(vertex_words(shader) <= limit, "a vertex is over the limit of {limit} words");
    each("output", &shader.outputs, |output| {
        require!(
            (output.location as usize) < limits::DRAW_BUFFERS && output.index < 2,
            "it is bound nowhere"
        );
        name(&output.name)
    })
}

fn scissor(scissor: Option<Rect>) -> Result {
    let parts = scissor.into_iter().flat_map(|rect| [rect.x, rect.y, rect.width, rect.height]);
    require!(parts.max().unwrap_or(0) < 1 << 30, "its scissor is out of range");
    Ok(())
}

fn state(state: &State) -> Result {
    let raster = &state.rasterizer;
    require!(state.targets.len() <= limits::DRAW_BUFFERS, "it has too many targets");
    let is_viewport =
        |area: [f32; 4]| area.iter().all(|part| part.is_finite()) && area[2].min(area[3]) >= 0.0;
    require!(raster.viewport.is_none_or(is_viewport), "its viewport is out of range");
    require!(
        raster.line_width > 0.0 && raster.point_size.is_none_or(|size| size > 0.0),
        "its lines or points have no size"
    );
    scissor(state.scissor)
}

struct Checker<'a> {
    frame: &'a Frame,
    blobs: &'a [u64],
    /// The image, level and layer of each attachment of the passes so far.
    drawn: HashSet<[u32; 3]>,
    /// The textures whose slices are all there by now.
    ready: HashSet<u32>,
}

impl<'a> Checker<'a> {
    fn blob(&self, index: u32) -> Result<u64> {
        item("blob", self.blobs, index).copied()
    }

    /// Checks a slice. Returns its image, its format, and its size in bytes at one sample a texel.
    fn slice(&self, slice: Slice) -> Result<(&'a Image, Format, u64)> {
        let Slice { level, layer, .. } = slice;
        let image = item("image", &self.frame.images, slice.image)?;
        require!(level < image.levels, "image {} has no level {level}", slice.image);
        let [width, height, layers] = size_at(image, level);
        require!(layer < layers, "image {} has no layer {layer}", slice.image);
        let format = Format::of(image.format).expect("images are checked first");
        let one = format.bytes([width, height]);
        if let Contents::Stored(blob) = slice.contents {
            let size = self.blob(blob)?;
            let fits = image.target == Target::Buffer
                || [one, one * u64::from(image.samples)].contains(&size);
            require!(fits, "blob {blob} has {size} bytes, and image {} needs {one}", slice.image);
        }
        Ok((image, format, one))
    }

    fn is_there(&self, slice: Slice) -> Result {
        let was_drawn = self.drawn.contains(&[slice.image, slice.level, slice.layer]);
        require!(
            was_drawn || slice.contents != Contents::Continued,
            "no earlier pass drew image {}",
            slice.image
        );
        Ok(())
    }

    /// Checks an attachment, or the source of a blit. Returns its size in bytes at one sample a texel.
    fn drawable(&self, slice: Slice, fits: fn(Format) -> bool) -> Result<u64> {
        let (image, format, one) = self.slice(slice)?;
        require!(
            image.transfer.is_some() && fits(format),
            "image {} is of the wrong kind for its place",
            slice.image
        );
        self.is_there(slice).map(|()| one)
    }

    fn texture(&self, texture: &Texture) -> Result {
        let (image, [first, last]) =
            (item("image", &self.frame.images, texture.image)?, texture.levels);
        require!(first <= last && last < image.levels, "its image has no levels {first} to {last}");
        let places = (first..=last).flat_map(|level| {
            (0..size_at(image, level)[2]).map(move |layer| [texture.image, level, layer])
        });
        let given = texture.slices.iter().map(|slice| [slice.image, slice.level, slice.layer]);
        require!(
            texture.slices.is_empty() || given.eq(places),
            "its slices are not those of its levels"
        );
        texture.slices.iter().try_for_each(|&slice| self.slice(slice).map(drop))
    }

    fn pass(&mut self, pass: &Pass) -> Result {
        require!(pass.colors.len() <= limits::DRAW_BUFFERS, "it has too many colours");
        let mut places = vec![];
        let colors = pass.colors.iter().flatten().map(|color| (color, true));
        for (&Attachment { before, after }, is_color) in
            colors.chain(pass.depth_stencil.iter().map(|depth| (depth, false)))
        {
            let one = self.drawable(
                before,
                if is_color { Format::is_color } else { |format| !format.is_color() },
            )?;
            let size = after.map(|blob| self.blob(blob)).transpose()?;
            require!(
                size.map_or(!is_color, |size| size == one),
                "what it left is missing, or of the wrong size"
            );
            places.push([before.image, before.level, before.layer]);
        }
        require!(!places.is_empty(), "it has no attachment");
        each("step", &pass.steps, |step| match step {
            Step::Draw(draw) => self.draw(draw),
            Step::Clear(clear) => {
                require!(
                    clear.colors.len() <= pass.colors.len(),
                    "it clears a colour that is not there"
                );
                scissor(clear.scissor)
            }
            Step::Blit(blit) => {
                let kinds = [Format::is_color, Format::has_depth, Format::has_stencil];
                for (source, fits) in [blit.color, blit.depth, blit.stencil].into_iter().zip(kinds)
                {
                    source.map(|slice| self.drawable(slice, fits)).transpose()?;
                }
                scissor(blit.scissor)
            }
        })?;
        self.drawn.extend(places);
        Ok(())
    }

    fn draw(&mut self, draw: &Draw) -> Result {
        item("state", &self.frame.states, draw.state)?;
        let shader =
            draw.shader.map(|index| item("shader", &self.frame.shaders, index)).transpose()?;
        require!(shader.is_some() || draw.carried == Carried::Nothing, "it has no shader");
        let corners = u64::from(draw.primitives) * u64::from(draw.primitive.corners());
        let (needed, size) =
            (corners * 4 * shader.map_or(4, vertex_words), self.blob(draw.vertices)?);
        require!(
            size == needed,
            "its vertices have {size} bytes, and its primitives need {needed}"
        );
        each("input", &draw.inputs, |input| self.input(input))
    }

    fn input(&mut self, input: &Input) -> Result {
        name(&input.name.replace("counters at binding ", "counters"))?;
        match &input.value {
            Value::Numbers(Numbers { kind, words }) => {
                let each = Shape::of(*kind).ok_or("its type is unknown")?.words() as usize;
                require!(
                    !words.is_empty() && words.len() % each == 0,
                    "it has {} words",
                    words.len()
                );
                Ok(())
            }
            Value::Sampled(sampled) => self.bound(sampled.texture),
            Value::Image(image) => {
                require!(
                    Format::of(image.format).is_some(),
                    "format {:#X} is unknown",
                    image.format
                );
                require!(
                    image.level < 32 && image.layer.unwrap_or(0) < limits::LAYERS,
                    "it is bound out of range"
                );
                self.bound(image.texture)
            }
            Value::Block(blob) | Value::Storage(blob) => self.blob(*blob).map(drop),
        }
    }

    fn bound(&mut self, index: u32) -> Result {
        let texture = item("texture", &self.frame.textures, index)?;
        match self.ready.insert(index) {
            true => texture.slices.iter().try_for_each(|&slice| self.is_there(slice)),
            false => Ok(()),
        }
    }
}
