//! Predicted masks, in which a bit is "open" if the specification lets a driver set it either way.

use std::ops::BitAnd;

/// A predicted mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    /// The best guess, open bits included.
    pub value: u32,
    /// The bits that a correct driver may set either way.
    pub open: u32,
}

impl Bits {
    pub const ALL: Self = Self::exactly(u32::MAX);
    /// Probably everything, but nothing is sure.
    pub const UNKNOWN: Self = Self { value: u32::MAX, open: u32::MAX };

    pub const fn exactly(value: u32) -> Self {
        Self { value, open: 0 }
    }

    /// The bits that are or may be set.
    pub fn possible(self) -> u32 {
        self.value | self.open
    }

    /// The bits in which a driver's mask is wrong.
    pub fn disagreement(self, observed: u32) -> u32 {
        (self.value ^ observed) & !self.open
    }

    pub(super) fn get(self, sample: usize) -> Bit {
        Bit { value: self.value >> sample & 1 != 0, open: self.open >> sample & 1 != 0 }
    }

    pub(super) fn add(&mut self, sample: usize, bit: Bit) {
        self.value |= u32::from(bit.value) << sample;
        self.open |= u32::from(bit.open) << sample;
    }
}

impl BitAnd for Bits {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        let open = (self.open | other.open) & self.possible() & other.possible();
        Self { value: self.value & other.value, open }
    }
}

/// One bit of [`Bits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bit {
    pub value: bool,
    pub open: bool,
}

impl Bit {
    pub const YES: Self = Self { value: true, open: false };

    pub fn possible(self) -> bool {
        self.value || self.open
    }
}

impl BitAnd for Bit {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        let open = (self.open || other.open) && self.possible() && other.possible();
        Self { value: self.value && other.value, open }
    }
}
