//! Each part of a pass, as lines of C.

use super::objects::{Bound, Names, Use, object_of};
use crate::capture::state::{Faces, GlEnum};
use crate::gpu::pass::{Clear, DrawCommand, Input, Pass, Pause, Work};
use crate::gpu::program::Slot;
use crate::gpu::shader::ShaderStage;
use crate::gpu::texture::{Format, Holds, Shape, Texture};
use crate::gpu::types::Type;

pub fn targets(pass: &Pass, names: &Names) -> Vec<String> {
    let targets = &pass.targets;
    let Some(first) = targets.textures().next() else { return vec![] };
    let attach = |point: &str, texture: &Texture| {
        let name = names.texture(texture);
        match texture.desc().shape {
            Shape::Layers(_) => format!(
                "glFramebufferTextureLayer(GL_FRAMEBUFFER, {point}, {name}, 0, {});",
                targets.layer
            ),
            _ => format!("glFramebufferTexture(GL_FRAMEBUFFER, {point}, {name}, 0);"),
        }
    };
    let mut lines = vec!["glBindFramebuffer(GL_FRAMEBUFFER, ...); // with only these:".to_owned()];
    let mut outputs = vec![];
    for (location, color) in targets.colors.iter().enumerate() {
        let point = format!("GL_COLOR_ATTACHMENT{location}");
        lines.extend(color.iter().map(|texture| attach(&point, texture)));
        outputs.push(if color.is_some() { point } else { "GL_NONE".into() });
    }
    lines.extend(targets.depth_stencil.iter().map(|texture| match texture.desc().format.holds() {
        Holds::Stencil => attach("GL_STENCIL_ATTACHMENT", texture),
        Holds::DepthStencil => attach("GL_DEPTH_STENCIL_ATTACHMENT", texture),
        _ => attach("GL_DEPTH_ATTACHMENT", texture),
    }));
    if outputs.len() > 1 {
        lines.push(format!(
            "glDrawBuffers({}, (GLenum[]){{{}}});",
            outputs.len(),
            outputs.join(", ")
        ));
    }
    if let Some(places) = &targets.sample_locations {
        let (count, places) = (places.len(), floats(places.as_flattened()));
        lines.extend([
            "glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_PROGRAMMABLE_SAMPLE_LOCATIONS_ARB, 1);".into(),
            format!("glFramebufferSampleLocationsfvARB(GL_FRAMEBUFFER, 0, {count}, {places});"),
        ]);
    }
    let [width, height] = first.desc().size;
    lines.push(format!("glViewport(0, 0, {width}, {height});"));
    lines.extend(targets.upside_down.then(|| "// drawn upside down, as a window is".into()));
    lines
}

fn floats(values: &[f32]) -> String {
    let values: Vec<_> = values.iter().map(f32::to_string).collect();
    format!("(float[]){{{}}}", values.join(", "))
}

pub fn clearing(clear: &Clear, pass: &Pass, names: &Names) -> Vec<String> {
    const ZEROS: &str = "GL_RED_INTEGER, GL_UNSIGNED_INT, NULL";
    let zero = |buffer, bytes: usize| {
        format!(
            "glClearNamedBufferSubData({}, GL_R32UI, 0, {bytes}, {ZEROS});",
            names.buffer(buffer)
        )
    };
    vec![match clear {
        Clear::Colors(color) => {
            let colors = pass.targets.colors.iter().enumerate();
            let present =
                colors.filter_map(|(at, texture)| Some((at, texture.as_ref()?.desc().format)));
            let line = |(at, format): (usize, Format)| match format.is_integer() {
                true => format!("glClearBufferuiv(GL_COLOR, {at}, (GLuint[4]){{0}});"),
                false => format!("glClearBufferfv(GL_COLOR, {at}, {});", floats(color)),
            };
            return present.map(line).collect();
        }
        Clear::Color(at, words) => {
            let target = pass.targets.colors.get(*at as usize).and_then(Option::as_ref);
            let [a, b, c, d] = *words;
            match target.map(|texture| texture.desc().format.holds()) {
                Some(Holds::Uint) => {
                    format!("glClearBufferuiv(GL_COLOR, {at}, (GLuint[]){{{a}, {b}, {c}, {d}}});")
                }
                Some(Holds::Int) => {
                    let [a, b, c, d] = words.map(u32::cast_signed);
                    format!("glClearBufferiv(GL_COLOR, {at}, (GLint[]){{{a}, {b}, {c}, {d}}});")
                }
                _ => format!(
                    "glClearBufferfv(GL_COLOR, {at}, {});",
                    floats(&words.map(f32::from_bits))
                ),
            }
        }
        Clear::Stencil { value, write_mask } => format!(
            "glStencilMask({write_mask:#04X}); glClearBufferiv(GL_STENCIL, 0, (GLint[]){{{value}}});"
        ),
        Clear::Restore { buffer, .. } => format!("// {} is restored", names.buffer(buffer)),
        Clear::Depth(depth) => format!("glClearBufferfv(GL_DEPTH, 0, {});", floats(&[*depth])),
        Clear::DepthStencil(depth, stencil) => {
            format!("glClearBufferfi(GL_DEPTH_STENCIL, 0, {depth:?}, {stencil});")
        }
        Clear::Buffer(buffer) => zero(buffer, buffer.bytes()),
        Clear::Counters(buffer, bytes) => zero(buffer, *bytes),
        Clear::Supplied(texture, texel) => format!("// {texture:?} is filled with {texel:?}"),
        Clear::Image(image) => format!("glClearTexImage({}, 0, {ZEROS});", names.texture(image)),
    }]
}

pub fn binding(name: &str, slot: &Slot, input: &Input, names: &Names) -> String {
    let object = object_of(input).map_or(String::new(), |object| names.of(&object).into());
    let (at, block) = (format!("at({name:?})"), format!("program, block({name:?})"));
    let vectors = |n: usize, values: &[f32]| {
        format!("glUniform{n}fv({at}, {}, {});", values.len() / n, floats(values))
    };
    match (slot, input) {
        (_, Input::ByBatch(values)) => binding(name, slot, &values[0], names),
        (_, Input::Supplied(texture)) => format!("// {name} = {texture:?}"),
        (_, Input::Numbers(kind, values)) => {
            format!("// {} {name} = {values:?}", Type::Numeric(*kind))
        }
        (Slot::Counters(point), _) => {
            format!("glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, {point}, {object});")
        }
        (Slot::Sampler(unit), Input::Stencil(_)) => format!(
            "glTextureParameteri({object}, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);\n\
             glUniform1i({at}, {unit}); glBindTextureUnit({unit}, {object});"
        ),
        (Slot::Sampler(unit), Input::Sampled(_, sampler)) => format!(
            "glUniform1i({at}, {unit}); glBindTextureUnit({unit}, {object}); // {}, {}, {}, {}",
            sampler.minify.gl_name(),
            sampler.magnify.gl_name(),
            sampler.wrap[0].gl_name(),
            sampler.wrap[1].gl_name()
        ),
        (_, Input::Stored(texture, _) | Input::StoredImage(texture, _)) => {
            format!("// {name} = {texture:?}")
        }
        (Slot::Sampler(unit), _) => {
            format!("glUniform1i({at}, {unit}); glBindTextureUnit({unit}, {object});")
        }
        (Slot::Image(unit), Input::Texture(texture)) => format!(
            "glUniform1i({at}, {unit}); glBindImageTexture({unit}, {object}, 0, {}, 0, GL_READ_WRITE, {});",
            if matches!(texture.desc().shape, Shape::Layers(_)) { "GL_TRUE" } else { "GL_FALSE" },
            texture.desc().format.name()
        ),
        (Slot::UniformBlock(point), _) => format!(
            "glUniformBlockBinding({block}, {point}); glBindBufferBase(GL_UNIFORM_BUFFER, {point}, {object});"
        ),
        (Slot::StorageBlock(point), _) => format!(
            "glShaderStorageBlockBinding({block}, {point}); glBindBufferBase(GL_SHADER_STORAGE_BUFFER, {point}, {object});"
        ),
        (_, Input::Int(value)) => format!("glUniform1i({at}, {value});"),
        (_, Input::Uint(value)) => format!("glUniform1ui({at}, {value});"),
        (_, Input::Float(value)) => format!("glUniform1f({at}, {value:?});"),
        (_, Input::Int4([x, y, z, w])) => format!("glUniform4i({at}, {x}, {y}, {z}, {w});"),
        (_, Input::Vec2(values)) => vectors(2, values.as_flattened()),
        (_, Input::Vec3(values)) => vectors(3, values.as_flattened()),
        (_, Input::Vec4(values)) => vectors(4, values.as_flattened()),
        (_, Input::Mat4(values)) => {
            format!("glUniformMatrix4fv({at}, 1, GL_FALSE, {});", floats(values))
        }
        (_, other) => format!("// {name} = {other:?}"),
    }
}

pub fn work(pass: &Pass, bound: &Bound, names: &Names) -> Vec<String> {
    let switch_to = |set: u32| {
        bound.iter().filter_map(move |&(name, slot, input)| match input {
            Input::ByBatch(values) => Some(binding(name, slot, values.get(set as usize)?, names)),
            _ => None,
        })
    };
    let bind_groups =
        |groups| format!("glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, {});", names.buffer(groups));
    match &pass.work {
        Work::Nothing => vec![],
        Work::Fullscreen => {
            vec!["glDrawArrays(GL_TRIANGLES, 0, 3); // from an empty vertex array".into()]
        }
        Work::Arrays { primitive, range, .. } => {
            vec![format!(
                "glDrawArrays({}, {}, {});",
                primitive.gl_name(),
                range.start,
                range.len()
            )]
        }
        Work::Blit(blit) => {
            vec![format!("// {:?} is blitted from {:?} to {:?}", blit.source, blit.from, blit.to)]
        }
        Work::Assemble { texture, .. } => vec![format!("// {texture:?} takes the earlier results")],
        Work::Batches { commands, batches, .. } => {
            let mut lines = vec![
                "glBindVertexArray(scene); // laid out as the vertex shader's inputs".into(),
                format!("glBindBuffer(GL_DRAW_INDIRECT_BUFFER, {});", names.buffer(commands)),
            ];
            let (mut depth, mut set) = (pass.state.depth, 0);
            for batch in batches {
                if batch.set != std::mem::replace(&mut set, batch.set) {
                    lines.extend(switch_to(set));
                }
                lines.extend(
                    (batch.after == Some(Pause::Finish))
                        .then(|| "glFinish(); // bounds a software driver's queue".into()),
                );
                let culls = pass.state.cull.map_or(batch.cull.back_faces, |f| f != Faces::Neither);
                let verb = if culls { "glEnable" } else { "glDisable" };
                let winding = if batch.cull.clockwise { "GL_CW" } else { "GL_CCW" };
                lines.push(format!("{verb}(GL_CULL_FACE); glFrontFace({winding});"));
                lines.extend(
                    batch
                        .raised
                        .then(|| "glPolygonOffset(-2, -2); // enabled for this draw".into()),
                );
                let own = batch.depth.or(pass.state.depth);
                if own != std::mem::replace(&mut depth, own) {
                    lines.extend(own.map(|test| test.to_string()));
                }
                lines.push(format!(
                    "glMultiDrawElementsIndirect({}, GL_UNSIGNED_INT, (void *){}, {}, 0);",
                    batch.primitive.gl_name(),
                    batch.commands.start as usize * size_of::<DrawCommand>(),
                    batch.commands.len()
                ));
            }
            lines
        }
        Work::Dispatch([x, y]) => vec![format!("glDispatchCompute({x}, {y}, 1);")],
        Work::DispatchIndirect(groups, offset) => {
            vec![bind_groups(groups), format!("glDispatchComputeIndirect({offset});")]
        }
        Work::DispatchBySet(groups, sets) => {
            let each =
                |&(set, at)| switch_to(set).chain([format!("glDispatchComputeIndirect({at});")]);
            [bind_groups(groups)].into_iter().chain(sets.iter().flat_map(each)).collect()
        }
        Work::Resolve(source) => {
            let [w, h] = source.desc().size;
            let buffers = match source.desc().format.has_depth() {
                true => "GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT",
                false => "GL_COLOR_BUFFER_BIT",
            };
            vec![
                format!(
                    "glBindFramebuffer(GL_READ_FRAMEBUFFER, ...); // with {}",
                    names.texture(source)
                ),
                format!(
                    "glBlitFramebuffer(0, 0, {w}, {h}, 0, 0, {w}, {h}, {buffers}, GL_NEAREST);"
                ),
            ]
        }
    }
}

/// The `glMemoryBarrier` line. The lab passes every bit; the line's comment names those that
/// `later` passes need to see what this one may have written.
pub fn barrier(bound: &Bound, stages: &[(ShaderStage, String)], later: &[Vec<Use>]) -> String {
    let is_read_only = |name: &str| {
        let mut lines = stages.iter().flat_map(|(_, text)| text.lines());
        lines.any(|line| {
            line.contains("readonly") && line.split([' ', ';']).any(|word| word == name)
        })
    };
    let written: Vec<_> = (bound.iter())
        .filter(|(name, slot, _)| {
            matches!(slot, Slot::Image(_) | Slot::StorageBlock(_)) && !is_read_only(name)
        })
        .filter_map(|(.., input)| object_of(input))
        .collect();
    let reads = later.iter().flatten().filter(|later| written.contains(&later.object));
    let mut bits: Vec<_> = reads.map(|later| format!("GL_{}_BARRIER_BIT", later.barrier)).collect();
    bits.sort();
    bits.dedup();
    let needed = if bits.is_empty() { "none".into() } else { bits.join(" | ") };
    format!("glMemoryBarrier(GL_ALL_BARRIER_BITS); // later passes need {needed}")
}
