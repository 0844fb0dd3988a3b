//! The recorder that views draw with, and the [`Frame`] that it leaves. It names no technique.

mod counts;
mod finished;
mod geometry;
mod memory;
pub mod palette;
mod recorder;
mod show;
mod step;
mod subject;
mod surfaces;

pub use counts::{Count, EDGE_PIXELS, INVOCATIONS, SHADES, Stats, Tally, histogram};
pub use finished::{DepthOrder, Dump, Frame, NotFinite, differing_pixels};
pub use geometry::{
    ExportTo, FragmentStage, GeometryPass, Prepass, RasterRules, Rate, Unknown, VertexStage,
};
pub use memory::Memory;
pub use recorder::{Detail, Drawn, Recorder, Settled, Stock};
pub use show::{Heat, Legend, LegendEntry, Listing, Show, swatch};
pub use step::{Replay, Role, Stage, Step};
pub use subject::{CornerValues, Drawing, Origin, PlacedScene, Subject, side_planes};
pub use surfaces::{Colors, Display, Keep, SampleDisplay, Surfaces};
