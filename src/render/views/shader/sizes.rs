//! Uniforms that hold the size of one of the shader's textures, such as `u_tex0Resolution`.

use super::guess::Words;
use crate::glsl::listed;
use crate::settings::{Choice, Quantity};

/// Between a quantity and the sampler whose texture it measures: `resolution@u_tex0`.
pub const OF_SAMPLER: char = '@';

const SIZES: &str =
    "resolution res size dim dims dimension dimensions extent width height aspect texel";
const INVERSES: &str = "inv inverse rcp recip texel";
const TEXTURES: &str = "tex texture sampler map image img";

/// The size of each sampler's and image's texture, by the name that the shader uses.
#[derive(Clone, Default)]
pub struct Sizes(pub Vec<Measured>);

#[derive(Clone)]
pub struct Measured {
    pub sampler: String,
    pub size: [u32; 2],
    /// Whether it is always as large as the frame.
    pub follows_frame: bool,
}

/// What is left of a name to tell one texture from another: `shadow2` of `uShadowMap2Size`.
fn stem(name: &str) -> String {
    let says_little = |(at, word): &(usize, String)| {
        (*at == 0 && word.len() == 1)
            || [SIZES, INVERSES, TEXTURES].iter().any(|list| listed(list, word))
    };
    let words = Words::of(name).0.into_iter().enumerate().filter(|word| !says_little(word));
    words.map(|(_, word)| word).chain(name.matches(char::is_numeric).map(String::from)).collect()
}

impl Sizes {
    pub fn of(&self, sampler: &str) -> Option<[u32; 2]> {
        self.0.iter().find(|known| known.sampler == sampler).map(|known| known.size)
    }

    /// For a uniform with this many components, if its name says whose size it is.
    pub fn guess(&self, uniform: &str, rows: usize) -> Option<String> {
        let name = uniform.rsplit('.').next()?;
        let (words, own) = (Words::of(name).0, stem(name));
        let has = |list| words.iter().any(|word| listed(list, word));
        let is_of_a_texture = has(SIZES) && (!own.is_empty() || has(TEXTURES) || has("texel"));
        let only = self.0.first().filter(|_| self.0.len() == 1 && own.is_empty());
        let texture = self.0.iter().find(|known| stem(&known.sampler) == own).or(only);
        let texture = texture.filter(|_| is_of_a_texture)?;
        let quantity = match rows {
            1 if has(INVERSES) && has("height") => return None,
            _ if has(INVERSES) => Quantity::TexelSize,
            1 if has("aspect") => Quantity::Aspect,
            1 if has("height") => Quantity::Height,
            1 => Quantity::Width,
            _ => Quantity::Resolution,
        };
        Some(match texture.follows_frame {
            true => quantity.name().into(),
            false => format!("{}{OF_SAMPLER}{}", quantity.name(), texture.sampler),
        })
    }
}
