//! A pixel's history as text.

use std::fmt;

use super::notation::{binary, dots, hex};
use super::{Fragment, History};
use crate::render::Feature;
use crate::settings::Choice;
use crate::table::{Table, terminal_text};

impl History {
    fn mask_row(
        &self,
        f: &mut fmt::Formatter,
        label: &str,
        mask: u32,
        remark: &str,
    ) -> fmt::Result {
        let n = self.samples.len() as u32;
        let row = format!(
            "    {label:<11} {}  {}  {}  {remark}",
            dots(mask, n),
            binary(mask, n),
            hex(mask, n)
        );
        writeln!(f, "{}", row.trim_end())
    }

    fn fragment(&self, f: &mut fmt::Formatter, index: usize, fragment: &Fragment) -> fmt::Result {
        write!(f, "\n{:>2}. triangle {}", index + 1, fragment.triangle)?;
        match (fragment.draw.map(|draw| format!("draw {draw}")), &fragment.object) {
            (Some(draw), name) if draw == *name => write!(f, " of {draw}")?,
            (Some(draw), name) => write!(f, " of {draw}, {name:?}")?,
            (None, name) if !name.is_empty() => write!(f, " of {name:?}")?,
            _ => {}
        }
        if fragment.blended {
            write!(f, ", blended")?;
        }
        if fragment.pieces > 1 {
            write!(f, ", merged from {} pieces", fragment.pieces)?;
        }
        writeln!(f)?;
        let emulated = if self.emulated.contains(&Feature::PostDepth) { "emulated" } else { "" };
        self.mask_row(f, "raster", fragment.raster_mask, "")?;
        self.mask_row(f, "post-depth", fragment.post_depth_mask, emulated)?;
        self.mask_row(f, "written", fragment.written_mask, "")?;
        self.mask_row(f, "owned", fragment.owned_mask, "")?;
        for loss in &fragment.lost {
            self.mask_row(f, "lost", loss.mask, loss.reason.name())?;
        }
        writeln!(f, "    {}", fragment.about_given(self.samples.len() as u32))?;
        for (name, value, range, strays) in fragment.inputs.rows() {
            let verdict = if strays { "OUTSIDE" } else { "within" };
            writeln!(
                f,
                "    in {} = {value}, {verdict} its corners' {range}",
                terminal_text(name)
            )?;
        }
        if let Some(color) = &fragment.color {
            writeln!(f, "    out {}", super::inputs::spelled(color))?;
        }
        let Some(Some(predicted)) = self.opinion.predictions.get(index) else { return Ok(()) };
        let hex = |mask| hex(mask, self.samples.len() as u32);
        write!(
            f,
            "    predicted   raster {}, post-depth {}",
            hex(predicted.raster_mask),
            hex(predicted.post_depth_mask)
        )?;
        match (predicted.disagreeing_mask, predicted.open_mask) {
            (0, 0) => writeln!(f, ": the driver agrees"),
            (0, open) => writeln!(f, ": the driver agrees, but {} is open", hex(open)),
            (wrong, _) => writeln!(f, ": THE DRIVER DISAGREES on {}", hex(wrong)),
        }
    }

    fn sample_table(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let or_dash = |value: Option<String>| value.unwrap_or_else(|| "-".into());
        let rows = self.samples.iter().enumerate().map(|(index, sample)| {
            [
                index.to_string(),
                format!("{:.4}, {:.4}", sample.position[0], sample.position[1]),
                or_dash(sample.owner.map(|owner| owner.to_string())),
                format!("{:.8}", sample.depth),
                or_dash(sample.stencil.map(|id| id.to_string())),
                or_dash(sample.color.map(|[r, g, b]| format!("{r:.3} {g:.3} {b:.3}"))),
            ]
        });
        let header = ["sample", "position", "triangle", "depth", "stencil", "linear colour"];
        write!(f, "\n{}", Table::new(&header, rows).text())
    }

    fn entry_table(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "\nEntries in the compact G-buffer")?;
        self.entries.iter().try_for_each(|entry| {
            let ([r, g, b], [x, y, z]) = (entry.albedo, entry.normal);
            let about = format!(
                "view depth {:.5}, albedo {r:.3} {g:.3} {b:.3}, normal {x:.2} {y:.2} {z:.2}",
                entry.view_depth
            );
            self.mask_row(f, &entry.place(), entry.mask, &about)
        })
    }

    fn node_table(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "\nList nodes, nearest first")?;
        for node in &self.nodes {
            let [r, g, b, a] = node.color;
            let about =
                format!("depth {:.8}, colour {r:.3} {g:.3} {b:.3}, alpha {a:.3}", node.depth);
            self.mask_row(f, &format!("tri {}", node.triangle), node.mask, &about)?;
        }
        match self.nodes_left_out {
            0 => Ok(()),
            more => writeln!(f, "    and {more} more, which do not fit"),
        }
    }
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [x, y] = self.pixel;
        writeln!(
            f,
            "Pixel {x},{y} at {}x on {}",
            self.samples.len(),
            terminal_text(&self.renderer)
        )?;
        match self.fragments.len() {
            0 => writeln!(f, "No fragment covers it.")?,
            _ => {
                writeln!(f, "Its fragments, in draw order. Sample 0 is on the right of each mask.")?
            }
        }
        for (index, fragment) in self.fragments.iter().enumerate() {
            self.fragment(f, index, fragment)?;
        }
        if self.fragments_left_out > 0 {
            writeln!(f, "\n{} more fragments do not fit in this list.", self.fragments_left_out)?;
        }
        if let Some(misses) = self.opinion.about_near_misses() {
            writeln!(f, "\n{misses}")?;
        }
        self.sample_table(f)?;
        for output in &self.outputs {
            let (location, kind, name) = (output.location, &output.type_name, &output.name);
            writeln!(f, "\nOutput {location}, {kind} {name}, as the shader wrote it")?;
            (0..self.samples.len())
                .try_for_each(|at| writeln!(f, "{at:>6}  {}", output.spelled(at)))?;
        }
        if !self.entries.is_empty() {
            self.entry_table(f)?;
        }
        if !self.nodes.is_empty() {
            self.node_table(f)?;
        }
        for count in &self.opinion.other_counts {
            let owners: Vec<_> =
                count.owners.iter().map(|o| o.map_or("-".into(), |t| t.to_string())).collect();
            writeln!(
                f,
                "\nPredicted, not measured, at {}x: triangles {}",
                count.samples,
                owners.join(" ")
            )?;
        }
        let emulated = self.emulated.iter().map(|feature| feature.about());
        emulated
            .chain(self.opinion.notes.iter().map(String::as_str))
            .try_for_each(|note| writeln!(f, "\n{note}"))
    }
}
