//! The settings of the stencil view.

use std::path::PathBuf;

use super::{Compare, StencilOp, choice, section};

choice! {
    /// `shaders/stencil/ids.glsl` knows these by their order.
    IdSource {
        Object = "object": "Each object has an ID, from 1 to 255 and round again.",
        Material = "material": "Each material has an ID.",
        Triangle = "triangle": "Each triangle has an ID.",
        Texture = "texture": "IDs come from the mask texture, which the brush paints.",
        Rings = "rings": "Rings that travel outwards with time.",
        Cells = "cells": "Cells that drift with time.",
        Noise = "noise": "Smooth noise from 0 to 255, for a dissolve.",
        Wave = "wave": "A level that sweeps across the frame with time, for a dissolve.",
        Sample = "sample": "A different ID for each sample of a pixel.",
    }
}

choice! {
    Mapping {
        Screen = "screen": "The texture or pattern is stretched over the frame.",
        Surface = "surface": "The texture or pattern lies on the surfaces.",
    }
}

choice! {
    StencilMethod {
        Export = "export": "One draw writes every ID through gl_FragStencilRefARB.",
        BitPlanes = "bit-planes": "IDs go to an integer attachment, and eight passes copy a bit each.",
        PerId = "per-id": "IDs go to an integer attachment, and one pass copies each ID.",
    }
}

choice! {
    Tests {
        Late = "late": "The tests run after the shader, so they can use what it exports.",
        Early = "early": "The tests run before the shader, so the export is ignored and the fixed reference is stored.",
        PostDepth = "post-depth": "Post-depth coverage implies early tests, so it too makes the driver ignore the export.",
    }
}

choice! {
    StencilShow {
        Ids = "ids": "The stencil buffer, with a colour for each ID.",
        Passed = "passed": "The samples where the second draw passed the stencil test.",
        Dissolve = "dissolve": "Where the second draw passes, the scene dissolves into its blueprint.",
        Classes = "classes": "One draw tags each sample with its material class.",
        Tagged = "tagged": "One lighting pass for each class, run only on its own samples.",
        Branching = "branching": "The same lighting from one shader that branches, for comparison.",
    }
}

section! {
    /// A line painted on the ID mask.
    Stroke {
        /// The ID that it paints.
        id: u8 = 255,
        /// As a share of the mask's height.
        radius: f32 = 0.04 => 0.0..=1.0,
        /// From 0,0 at the mask's top left to 1,1.
        points: Vec<[f32; 2]> = vec![] => 0.0..=1.0,
    }
}

section! {
    Stencil {
        show: StencilShow = StencilShow::Ids,
        /// Without export, `export` becomes `bit-planes`.
        method: StencilMethod = StencilMethod::Export,
        source: IdSource = IdSource::Object,
        mapping: Mapping = Mapping::Screen,
        /// An image whose red channel holds the IDs, in place of the built-in mask.
        mask_file: Option<PathBuf> = None,
        /// Added to every ID. Only the low eight bits are kept: 300 gives 44, and -1 gives 255.
        offset: i32 = 0 => -65536..=65536,
        /// Fragments with an ID below this, before the offset, are discarded.
        discard_below: u8 = 0,
        operation: StencilOp = StencilOp::Replace,
        /// `glStencilMask`.
        write_mask: u8 = 0xFF,
        /// What the buffer holds before the draw.
        clear: u8 = 0,
        tests: Tests = Tests::Late,
        /// The fixed reference, which early tests use in place of the export.
        reference: u8 = 1,
        /// Shows only this ID.
        isolate: Option<u8> = None,
        /// Marks in white the pixels whose samples hold several IDs.
        mark_mixed: bool = false,
        /// Lines painted on the ID mask.
        strokes: Vec<Stroke> = vec![],
    }
}

section! {
    /// A full-screen draw that exports a value of its own and tests it against the buffer.
    SecondDraw {
        /// The `passed` and `dissolve` pictures turn it on by themselves.
        on: bool = false,
        /// It has no geometry, so `object`, `material` and `triangle` all give 1.
        source: IdSource = IdSource::Wave,
        /// Added to the value that it exports.
        offset: i32 = 0 => -65536..=65536,
        /// The exported value is on the left.
        compare: Compare = Compare::Greater,
        /// The bits that the test compares.
        read_mask: u8 = 0xFF,
        on_pass: StencilOp = StencilOp::Keep,
        on_fail: StencilOp = StencilOp::Keep,
        /// `glStencilMask`.
        write_mask: u8 = 0xFF,
    }
}
