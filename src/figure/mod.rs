//! Everything that is painted over and around a frame, for the window and for captures alike.
//!
//! The parts that need the renderer follow it, with these signatures:
//!
//! ```text
//! // One frame, or the two of a comparison, with their pictures as egui textures.
//! Shot::take(&egui::Context, &Renderer, &Settings, Detail) -> Result<Shot, RenderError>
//! shot.frame(Side) -> &Frame                // Side::A, Side::B (A if there is no comparison)
//! shot.is_current(&Settings) -> bool        // zoom, pan, wipe and [figure] need no new shot
//! shot.legends() -> &[Legend]               // one, or two if the sides' differ
//! // Paints picture(s), wipe line, labels, pin and, far enough in, the samples (Detail::Samples).
//! shot.paint(&Painter, area: Rect, &Settings) -> Vec<Pane { side, area: Rect, placement }>
//! shows_samples(&Placement) -> bool
//! legend(&mut Ui, &Legend, isolated: Option<u8>) -> LegendResponse { hovered, clicked: Option<u8> }
//! pixel_diagram(&Painter, Rect, &History, highlighted: Option<usize>);  fragment_color(triangle)
//! svg(&Frame, &History) -> String
//! // Off screen, as settings.figure says (bare or figure); settings.size must be the frame's.
//! capture(&Renderer, &Settings) -> Result<Bitmap, RenderError>     // files::png::encode saves it
//! Sweep: FromStr ("camera.yaw=0..360", "samples=1,4");  sweep.frames(&Settings, count) -> Result<Vec<Settings>>
//! command_line(&Settings) -> Option<String>  // None if it needs a file: command_line_for(&Path)
//! // Any egui interface into a bitmap, with no display: for the whole window.
//! Canvas::new(&Rc<Gpu>, egui::Context)?.paint(size, pixels_per_point, |ui| ..) -> Result<Bitmap>
//! ```

mod placement;

pub use placement::Placement;
