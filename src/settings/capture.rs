//! Which part of a captured frame is explained, and the changes that only a capture can take.

use std::ops::RangeInclusive;

use super::{SettingsError, section};

section! {
    /// For a captured frame. `samples`, `raster`, `materials`, `objects` and the shader's text
    /// change it too.
    CaptureSettings {
        /// The pass that is explained and changed. Without it, that of the scene.
        pass: Option<u32> = None,
        /// Shows what the program presented, drawn again through the later passes.
        presented: bool = false,
        /// The draws that changes apply to, such as `2,14-20`. If empty, all of the pass's.
        draws: String = String::new(),
        /// The inputs that `raster.centroid` qualifies, by name. If there are none, all.
        centroid_inputs: Vec<String> = vec![],
        /// What if the shader had written 0 in place of a NaN or an infinity.
        finite: bool = false,
        /// What if `GL_MULTISAMPLE` had been on.
        multisample: bool = false,
        /// What if the shader had run once a pixel: no sample shading, `sample` or `gl_SampleID`.
        per_pixel: bool = false,
        /// What if `glPolygonOffset` had had this for both arguments; 0 leaves it as it was.
        depth_offset: f32 = 0.0 => -1024.0..=1024.0,
    }
}

impl CaptureSettings {
    /// What `draws` lists.
    pub fn listed_draws(&self) -> Result<Vec<RangeInclusive<u32>>, SettingsError> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let [first, last] = [first, last].map(|number| number.trim().parse::<u32>().ok());
            Some(first?..=last?).filter(|range| !range.is_empty())
        };
        let parts = self.draws.split(',').filter(|part| !part.trim().is_empty());
        parts.map(range).collect::<Option<_>>().ok_or_else(|| {
            SettingsError(format!("{:?} is not a list of draws, such as 2,14-20", self.draws))
        })
    }
}

/// Rising numbers, as `capture.draws` takes them.
pub fn draw_list(draws: &[u32]) -> String {
    let run = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    draws.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<Vec<u32>> {
        let own = CaptureSettings { draws: text.into(), ..CaptureSettings::default() };
        Some(own.listed_draws().ok()?.into_iter().flatten().collect())
    }

    #[test]
    fn a_list_of_draws_is_read_as_it_was_written() {
        assert_eq!(read("2, 14 - 16,"), Some(vec![2, 14, 15, 16]));
        assert_eq!([read("7-3"), read("sky"), read("-1")], [None, None, None]);
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..100 {
            let draws: Vec<u32> = (0..20).filter(|_| rng.bool()).collect();
            assert_eq!(read(&draw_list(&draws)), Some(draws));
        }
    }
}
