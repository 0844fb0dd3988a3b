//! Findings, and their text.

use serde::Serialize;

use crate::settings::{Change, Choice, choice};
use crate::table::{markdown_code, markdown_text, terminal_text};

choice! {
    Kind {
        Extrapolation = "extrapolation": "A visible error from an input taken outside its primitive: sparkles, atlas bleed.",
        NotFinite = "not-finite": "A NaN or an infinity that was written, even to a target that hides it.",
        HardCutout = "hard-cutout": "An edge made by discard, which the samples do not smooth.",
        BrightEdge = "bright-edge": "An edge that aliases because it was resolved before the tone map.",
        ZFighting = "z-fighting": "Surfaces too close for the depth buffer to order.",
        Crack = "crack": "A sample that leaks between primitives that should meet.",
        MsaaOff = "msaa-off": "Samples that are paid for and not used.",
        NoMipmaps = "no-mipmaps": "A texture that is minified far past its size without mipmaps.",
        PerSampleCost = "per-sample-cost": "A shader that runs for every sample and gains nothing visible by it.",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cure {
    /// As `--set` takes them. There are none if only a change to the geometry can cure it.
    pub set: Vec<Change>,
    /// How many of the finding's pixels are still faulty when the frame is drawn with `set`.
    pub pixels_left: Option<u64>,
    /// The change to make in the user's program.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub kind: Kind,
    /// In a captured frame.
    pub pass: Option<u32>,
    /// For a model, its objects.
    pub draws: Vec<u32>,
    pub names: Vec<String>,
    pub pixels: u64,
    /// The worst of them, from the top left.
    pub at: [u32; 2],
    pub text: String,
    pub cure: Cure,
    /// The sum of its pixels' errors, in 255ths.
    #[serde(skip)]
    pub severity: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    pub version: u32,
    pub driver: String,
    pub size: [u32; 2],
    pub samples: u32,
    /// How often the frame was drawn.
    pub replays: u32,
    /// The worst first.
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

impl Finding {
    /// The first few of its names.
    pub fn culprits(&self) -> String {
        const MOST: usize = 3;
        let name = |(draw, name): (&u32, &String)| match (self.pass, format!("draw {draw}")) {
            (Some(_), number) if number == *name => number,
            (Some(_), number) => format!("{number} {name:?}"),
            (None, _) if name.is_empty() => format!("object {draw}"),
            (None, _) => format!("{name:?}"),
        };
        let names: Vec<_> = self.draws.iter().zip(&self.names).take(MOST).map(name).collect();
        match self.draws.len().saturating_sub(MOST) {
            0 => names.join(", "),
            more => format!("{} and {more} more", names.join(", ")),
        }
    }

    fn heading(&self) -> String {
        let ([x, y], kind, pixels) = (self.at, self.kind.name(), self.pixels);
        let unit = if pixels == 1 { "pixel" } else { "pixels" };
        format!("{kind} in {}: {pixels} {unit}, the worst at {x},{y}", self.culprits())
    }

    /// The flags that draw the cure, and what came of that.
    fn trial(&self) -> Option<(String, String)> {
        let flags: Vec<_> = self.cure.set.iter().map(Change::as_flag).collect();
        let outcome =
            self.cure.pixels_left.map_or("Not drawn, for want of replays:".into(), |left| {
                format!("Drawn that way, {left} of its {} pixels are left:", self.pixels)
            });
        (!flags.is_empty()).then(|| (outcome, flags.join(" ")))
    }
}

impl Report {
    fn summary(&self) -> String {
        let (count, [width, height]) = (self.findings.len(), self.size);
        let found = match count {
            0 => "No finding".into(),
            1 => "1 finding".into(),
            _ => format!("{count} findings"),
        };
        format!("{found} at {width}x{height}, {}x, on {}", self.samples, self.driver)
    }

    pub fn text(&self) -> String {
        let mut text = format!("{}\n", terminal_text(&self.summary()));
        for (place, finding) in (1..).zip(&self.findings) {
            let trial = finding.trial().map(|(outcome, flags)| format!("{outcome} {flags}"));
            let lines = [finding.text.clone(), format!("Cure: {}", finding.cure.text)]
                .into_iter()
                .chain(trial);
            text += &format!("\n{place}. {}\n", terminal_text(&finding.heading()));
            text.extend(lines.map(|line| format!("   {}\n", terminal_text(&line))));
        }
        text
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("# {}\n", markdown_text(&self.summary()));
        for finding in &self.findings {
            let [heading, what, cure] = [&finding.heading(), &finding.text, &finding.cure.text]
                .map(|own| markdown_text(own));
            text += &format!("\n## {heading}\n\n{what}\n\n**Cure:** {cure}\n");
            text.extend(finding.trial().map(|(outcome, flags)| {
                format!("\n{outcome}\n\n{}\n", markdown_code("sh", &flags).trim_end())
            }));
        }
        text
    }
}
