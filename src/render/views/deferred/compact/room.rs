//! How much room the lists get. A frame tries the sizes that served the last one.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::gpu::{Buffer, Work};
use crate::render::error::{RenderError, Result};
use crate::render::frame::Recorder;
use crate::render::views::deferred::gbuffer::PACKED_MASK_BITS;

/// `Header` in `compact/lists.glsl`.
pub const HEADER_BYTES: usize = 16;
/// `Slot` in `compact/ties.glsl`.
const SLOT_BYTES: u64 = 20;

/// A number of entries: those that a frame wants, or those that it has room for.
#[derive(Clone, Debug)]
pub struct Sizes {
    /// For each sample. List 0 is the image, and has none.
    pub lists: Vec<u32>,
    /// Nothing, if there is no table of ties.
    pub ties: Option<u32>,
}

/// The sizes that served the last frame, by sample count and by whether there is a table of ties.
#[derive(Default)]
struct LastRoom(RefCell<HashMap<(u32, bool), Sizes>>);

impl Sizes {
    /// The room to try first.
    pub fn guess(frame: &Recorder, ties: bool) -> Self {
        let samples = frame.plan.samples;
        let last = frame.stock.memory.of::<LastRoom>().0.borrow().get(&(samples, ties)).cloned();
        let empty = Self { lists: vec![0; samples as usize], ties: ties.then_some(0) };
        last.filter(|room| room.refusal(frame).is_none()).unwrap_or_else(|| empty.with_slack(frame))
    }

    /// `None` if these sizes hold `wanted` without wasting much; otherwise, better sizes to draw again with.
    pub fn refit(&self, frame: &Recorder, wanted: &Self) -> Result<Option<Self>> {
        let fitted = wanted.with_slack(frame);
        let holds = self.all().zip(wanted.all()).all(|(room, wanted)| wanted <= room);
        if holds && self.bytes() <= 2 * fitted.bytes() {
            return Ok(None);
        }
        // If the slack does not fit in memory, try the exact sizes before refusing the frame.
        let tight = Self { ties: wanted.ties.map(|ties| ties.max(1)), ..wanted.clone() };
        let room = match (fitted.refusal(frame), tight.refusal(frame)) {
            (None, _) => fitted,
            _ if holds => return Ok(None),
            (_, None) => tight,
            (_, Some(refusal)) => return Err(RenderError::Refused(refusal)),
        };
        let key = (frame.plan.samples, room.ties.is_some());
        frame.stock.memory.of::<LastRoom>().0.borrow_mut().insert(key, room.clone());
        Ok(Some(room))
    }

    fn all(&self) -> impl Iterator<Item = u32> {
        self.lists.iter().copied().chain(self.ties)
    }

    /// So that a moving camera seldom outgrows it.
    fn with_slack(&self, frame: &Recorder) -> Self {
        let [width, height] = frame.plan.size;
        let grown = |n: u32| n + n / 4 + width * height / 2048 + 1;
        let lists = (0..).zip(&self.lists).map(|(list, &n)| if list == 0 { 0 } else { grown(n) });
        Self { lists: lists.collect(), ties: self.ties.map(grown) }
    }

    /// `Extra` in `compact/lists.glsl`.
    pub fn entry_bytes(&self) -> u64 {
        if self.lists.len() as u32 > PACKED_MASK_BITS { 24 } else { 20 }
    }

    pub fn listed(&self) -> u64 {
        self.lists.iter().copied().map(u64::from).sum()
    }

    /// `Extras`, which GL wants to hold one entry at least.
    fn list_bytes(&self) -> u64 {
        (HEADER_BYTES * self.lists.len()) as u64 + self.entry_bytes() * self.listed().max(1)
    }

    fn tie_bytes(&self) -> u64 {
        self.ties.map_or(0, |ties| 4 + SLOT_BYTES * u64::from(ties))
    }

    fn bytes(&self) -> u64 {
        self.list_bytes() + self.tie_bytes()
    }

    fn refusal(&self, frame: &Recorder) -> Option<String> {
        let (plan, budget) = (&frame.plan, frame.settings.memory_budget_mib);
        let mib = |bytes: u64| bytes.div_ceil(1 << 20);
        let (block, most) =
            (self.list_bytes().max(self.tie_bytes()), plan.caps.limits.storage_block_bytes);
        let all = mib(plan.footprint.bytes(plan.size, plan.samples) + self.bytes());
        if block > most {
            return Some(format!(
                "the compact G-buffer's lists need {} MiB in one storage block, and this driver \
                 allows {} MiB. Lower the size or the count, or use `--lighting packed`",
                mib(block),
                most >> 20
            ));
        }
        (all > budget.into()).then(|| {
            format!(
                "with {} fragments in the compact G-buffer's lists, the frame can take {all} MiB, \
                 past the budget of {budget} MiB. Lower the size or the count, or raise the \
                 budget: --set memory_budget_mib={all}",
                self.listed()
            )
        })
    }
}

/// The buffers of `compact/lists.glsl` and `compact/ties.glsl`.
#[derive(Clone)]
pub struct Storage {
    pub room: Sizes,
    pub extras: Buffer,
    pub starts: Buffer,
    pub ties: Option<Buffer>,
}

impl Storage {
    pub fn new(frame: &Recorder, room: Sizes) -> Result<Self> {
        let ends = room.lists.iter().scan(0, |end, n| {
            *end += n;
            Some(*end)
        });
        let pooled = |bytes: u64| frame.gpu.pooled_storage(bytes as usize);
        Ok(Self {
            extras: pooled(room.list_bytes())?,
            starts: frame.gpu.buffer(&[0].into_iter().chain(ends).collect::<Vec<u32>>())?,
            ties: room.ties.map(|_| pooled(room.tie_bytes())).transpose()?,
            room,
        })
    }

    /// Waits for the passes that fill it.
    pub fn wanted(&self) -> Sizes {
        let ties = self.ties.as_ref().map(|ties| ties.read(0..1)[0]);
        let headers = self.extras.read::<[u32; 4]>(0..self.room.lists.len());
        Sizes { lists: headers.into_iter().map(|[.., count]| count).collect(), ties }
    }

    pub fn bytes(&self) -> u64 {
        self.room.bytes() + self.starts.bytes() as u64
    }

    /// An invocation for each of a list's entries.
    pub fn over(&self, list: usize) -> Work {
        Work::DispatchIndirect(self.extras.clone(), HEADER_BYTES * list)
    }
}
