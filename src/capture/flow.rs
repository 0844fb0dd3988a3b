//! How a frame's passes feed each other, which of them draws the main scene, and how its draws are numbered.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::frame::{Attachment, Contents, Draw, Frame, Image, Pass, Slice, Step, Value};

/// An image, a level and a layer.
pub type SliceKey = [u32; 3];

impl Slice {
    pub fn key(&self) -> SliceKey {
        [self.image, self.level, self.layer]
    }
}

impl Image {
    pub fn size_at(&self, level: u32) -> [u32; 2] {
        [self.size[0], self.size[1]].map(|side| side.checked_shr(level).unwrap_or(0).max(1))
    }
}

impl Pass {
    pub fn attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.colors.iter().flatten().chain(&self.depth_stencil)
    }

    pub fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Draw(draw) = step { Some(draw) } else { None })
    }
}

impl Draw {
    pub fn textures(&self) -> impl Iterator<Item = u32> {
        self.inputs.iter().filter_map(|input| match &input.value {
            Value::Sampled(sampled) => Some(sampled.texture),
            Value::Image(image) => Some(image.texture),
            _ => None,
        })
    }
}

impl Frame {
    pub fn image_of(&self, slice: &Slice) -> &Image {
        &self.images[slice.image as usize]
    }

    /// The area that a pass can draw to: the least width and height among its attachments.
    pub fn size_of(&self, pass: &Pass) -> [u32; 2] {
        let sizes = pass.attachments().map(|a| self.image_of(&a.before).size_at(a.before.level));
        sizes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).unwrap_or([1, 1])
    }

    pub fn samples_of(&self, pass: &Pass) -> u32 {
        pass.attachments().next().map_or(1, |first| self.image_of(&first.before).samples)
    }

    pub fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.passes.iter().flat_map(Pass::draws)
    }

    /// A draw's own name, or else its number.
    pub fn draw_names(&self) -> Vec<String> {
        let name = |(index, draw): (usize, &Draw)| match draw.name.is_empty() {
            true => format!("draw {index}"),
            false => draw.name.clone(),
        };
        self.draws().enumerate().map(name).collect()
    }

    /// The label of a draw's shader, or else its number.
    pub fn shader_name(&self, draw: &Draw) -> String {
        let Some(index) = draw.shader else { return String::new() };
        match &self.shaders[index as usize].name[..] {
            "" => format!("shader {index}"),
            name => name.into(),
        }
    }
}

/// An earlier pass whose result is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub pass: usize,
    /// Whether the file has that result too, so that the pass need not be drawn again.
    pub is_stored: bool,
}

#[derive(Debug, PartialEq)]
pub struct Flow {
    /// The pass and the step of each draw.
    places: Vec<(usize, usize)>,
    /// Primitives are numbered through the frame. The last entry is their count.
    first_primitives: Vec<u32>,
    /// The passes that draw into each slice, in order, and the blob that each left.
    writers: HashMap<SliceKey, Vec<(usize, Option<u32>)>>,
    /// For each pass, the earlier passes that it reads.
    pub links: Vec<BTreeSet<Link>>,
    pub main_pass: usize,
}

impl Flow {
    pub(super) fn of(frame: &Frame) -> Self {
        let (places, writers, links) = Default::default();
        let mut flow = Self { places, first_primitives: vec![0], writers, links, main_pass: 0 };
        for (index, pass) in frame.passes.iter().enumerate() {
            let mut read: Vec<&Slice> = pass.attachments().map(|a| &a.before).collect();
            for (at, step) in pass.steps.iter().enumerate() {
                match step {
                    Step::Draw(draw) => {
                        flow.first_primitives
                            .push(flow.primitives().saturating_add(draw.primitives));
                        flow.places.push((index, at));
                    }
                    Step::Blit(blit) => {
                        read.extend([&blit.color, &blit.depth, &blit.stencil].into_iter().flatten())
                    }
                    Step::Clear(_) => {}
                }
            }
            let textures: BTreeSet<_> = pass.draws().flat_map(Draw::textures).collect();
            read.extend(textures.into_iter().flat_map(|at| &frame.textures[at as usize].slices));
            let links =
                read.into_iter().filter_map(|slice| flow.link(frame, index, slice)).collect();
            flow.links.push(links);
            for Attachment { before, after } in pass.attachments() {
                flow.writers.entry(before.key()).or_default().push((index, *after));
            }
        }
        let passes = 0..frame.passes.len();
        flow.main_pass =
            passes.max_by_key(|&pass| flow.likeness_to_a_scene(frame, pass)).unwrap_or(0);
        flow
    }

    /// The pass whose result `reader` finds in a slice, if nothing has changed it since. The
    /// presented picture's reader is the one past the last pass.
    pub fn link(&self, frame: &Frame, reader: usize, slice: &Slice) -> Option<Link> {
        let writers = self.writers.get(&slice.key())?;
        let &(pass, after) =
            writers[..writers.partition_point(|(pass, _)| *pass < reader)].last()?;
        match slice.contents {
            Contents::Undefined => None,
            Contents::Continued => Some(Link { pass, is_stored: false }),
            // Nothing but a pass can write samples, and a blob may have only their mean.
            Contents::Stored(_) if frame.image_of(slice).samples > 1 => {
                Some(Link { pass, is_stored: false })
            }
            Contents::Stored(blob) => {
                (after == Some(blob)).then_some(Link { pass, is_stored: true })
            }
        }
    }

    /// Shadow maps lack colour or the window's shape, filters start by spreading an earlier result
    /// over a quad, and a HUD tests no depth. Of equal passes, the later one wins.
    fn likeness_to_a_scene(&self, frame: &Frame, index: usize) -> impl Ord + use<> {
        let pass = &frame.passes[index];
        let is_filter = |draw: &Draw| {
            let mut slices = draw.textures().flat_map(|at| &frame.textures[at as usize].slices);
            draw.primitives <= 2 && slices.any(|slice| self.link(frame, index, slice).is_some())
        };
        let tests_depth = |draw: &Draw| {
            let is_flat = draw.primitives <= 2 && is_filter(draw) && pass.draws().count() == 1;
            frame.states[draw.state as usize].depth.is_some() && !is_flat
        };
        let size = frame.size_of(pass).map(f64::from);
        let shown =
            frame.presented.map_or(size, |slice| frame.image_of(&slice).size_at(0).map(f64::from));
        (
            pass.draws().next().is_some(),
            pass.colors.iter().any(Option::is_some),
            pass.depth_stencil.is_some() && pass.draws().any(tests_depth),
            (size[0] * shown[1] / (size[1] * shown[0]) - 1.0).abs() < 0.03,
            frame.samples_of(pass) > 1 && !pass.draws().all(is_filter),
            pass.depth_stencil.is_some() || !pass.draws().next().is_some_and(is_filter),
            pass.draws().any(|draw| draw.primitives > 2 || !is_filter(draw)),
            (size[0] * size[1]).min(shown[0] * shown[1]) as u64,
            pass.draws().map(|draw| u64::from(draw.primitives)).sum::<u64>(),
        )
    }

    pub fn draw_count(&self) -> u32 {
        self.places.len() as u32
    }

    pub fn draw<'a>(&self, frame: &'a Frame, index: u32) -> &'a Draw {
        let (pass, step) = self.places[index as usize];
        match &frame.passes[pass].steps[step] {
            Step::Draw(draw) => draw,
            _ => unreachable!("only draws have places"),
        }
    }

    pub fn draws_of(&self, pass: usize) -> Range<u32> {
        let first = |pass| self.places.partition_point(|place| place.0 < pass) as u32;
        first(pass)..first(pass + 1)
    }

    pub fn primitives(&self) -> u32 {
        self.first_primitives[self.places.len()]
    }

    pub fn first_primitive(&self, draw: u32) -> u32 {
        self.first_primitives[draw as usize]
    }

    /// The draw that a primitive belongs to, and its place in that.
    pub fn locate(&self, primitive: u32) -> Option<(u32, u32)> {
        let draw = self.first_primitives.partition_point(|&first| first <= primitive) as u32 - 1;
        (draw < self.draw_count()).then(|| (draw, primitive - self.first_primitive(draw)))
    }

    /// For each pass, whether it shares an attachment with this one, even by way of others. They
    /// must all have one size and count.
    pub fn family(&self, frame: &Frame, pass: usize) -> Vec<bool> {
        let (mut members, mut new) = (vec![false; frame.passes.len()], vec![pass]);
        let mut seen = BTreeSet::new();
        while let Some(pass) = new.pop() {
            members[pass] = true;
            let keys = frame.passes[pass].attachments().map(|attachment| attachment.before.key());
            for key in keys.filter(|key| seen.insert(*key)) {
                new.extend(self.writers[&key].iter().map(|(writer, _)| *writer));
            }
        }
        members
    }
}
