//! What a probe is.

use crate::check::script::TestRig;

/// One claim, and the code that writes its script for one sample count.
pub struct Rule {
    /// The last part of the id. It is a promise: saved reports are compared by it.
    pub name: &'static str,
    pub claim: &'static str,
    /// `{}` stands for the extension under test.
    pub spec: &'static str,
    pub advice: Advice,
    /// For a rule of an extension, the id of the core probe that does the same without it.
    pub control: Option<&'static str>,
    pub counts: TriedAt,
    pub write: fn(&mut TestRig),
}

impl Rule {
    /// For a rule to take its defaults from.
    pub const BASE: Self = Self {
        name: "",
        claim: "",
        spec: "",
        advice: Advice("", ""),
        control: None,
        counts: TriedAt::All,
        write: |_| {},
    };
}

/// What a program must avoid where the claim is false, and what it can do instead.
#[derive(Clone, Copy)]
pub struct Advice(pub &'static str, pub &'static str);

impl Advice {
    pub fn sentence(self) -> String {
        format!("Programs that rely on {} would meet it; {}.", self.0, self.1)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum TriedAt {
    All,
    Multisampled,
    /// Multisampled counts, other than NVIDIA's hybrids with supersampling.
    Plain,
    /// Only the single-sample target.
    Single,
}
