//! Vulkan's separate textures, where the sampler decides at each use whether depths are compared.
//!
//! In OpenGL the variable's type decides. So each texture of a shape that is compared anywhere gets
//! a twin of the `Shadow` type, as a uniform and as a parameter. The driver drops the unused one.

use std::collections::HashSet;
use std::rc::Rc;

use super::opaque_parts;
use crate::glsl::declaration::{Declaration, between_commas, code_at, group_end, is_at, split};
use crate::glsl::dialect::TWIN_PREFIX;
use crate::glsl::lex::Token;

/// The shape of a constructor such as `sampler2DShadow(`.
fn compared_shape(tokens: &[Token], at: usize) -> Option<&str> {
    let (_, shape) =
        opaque_parts(&tokens[at].text, "sampler").filter(|_| is_at(tokens, at + 1, "("))?;
    shape.strip_suffix("Shadow")
}

fn twin(name: &Token) -> Token {
    name.with(&format!("{TWIN_PREFIX}{}", name.text))
}

pub fn add_twins(tokens: &[Token]) -> Vec<Token> {
    let shapes: HashSet<_> =
        (0..tokens.len()).filter_map(|at| compared_shape(tokens, at)).collect();
    if shapes.is_empty() {
        return tokens.to_vec();
    }
    let shadow_type = |token: &Token| match opaque_parts(&token.text, "texture") {
        Some(("", shape)) if shapes.contains(shape) => {
            Some(token.with(&format!("sampler{shape}Shadow")))
        }
        _ => None,
    };
    let declarations = split(tokens);
    let functions = declarations.iter().filter(|own| own.is_function());
    let functions: HashSet<_> = functions.flat_map(Declaration::names).collect();
    let (mut globals, mut all) = (HashSet::<Rc<str>>::new(), vec![]);
    for own in &declarations {
        let mut code = own.0.clone();
        if own.is_function() {
            let open = own.declarators()[0].start + 1;
            let (mut textures, mut additions) = (globals.clone(), vec![]);
            for part in between_commas(&own.0, open + 1..group_end(&own.0, open) - 1) {
                let mut copy = own.0[part.clone()].to_vec();
                // A parameter hides a global of its name.
                textures.retain(|known| !copy.iter().any(|word| word.is(known)));
                let Some(at) = copy.iter().position(|word| shadow_type(word).is_some()) else {
                    continue;
                };
                let name = (copy.len() > at + 1 && copy[at + 1].is_word()).then_some(at + 1);
                textures.extend(name.map(|name| copy[name].text.clone()));
                name.inspect(|&name| copy[name] = twin(&copy[name]));
                copy[at] = shadow_type(&copy[at]).unwrap_or_else(|| copy[at].clone());
                additions.push((part.end, copy));
            }
            for at in group_end(&own.0, open)..own.0.len() {
                let is_constructor = compared_shape(&own.0, at).is_some();
                let is_call = functions.contains(&*own.0[at].text) && is_at(&own.0, at + 1, "(");
                if !is_constructor && !is_call {
                    continue;
                }
                for part in between_commas(&own.0, at + 2..group_end(&own.0, at + 1) - 1) {
                    if !textures.contains(&own.0[part.start].text) {
                        continue;
                    }
                    let mut copy = own.0[part.clone()].to_vec();
                    copy[0] = twin(&copy[0]);
                    match is_constructor {
                        true => code[part.start] = copy.swap_remove(0),
                        false => additions.push((part.end, copy)),
                    }
                }
            }
            additions.sort_by_key(|(at, _)| *at);
            for (at, copy) in additions.into_iter().rev() {
                code.splice(at..at, [code_at(&copy[0], ","), copy].concat());
            }
        } else if let Some(kind) = own.0.get(own.type_at()).and_then(shadow_type) {
            all.extend(own.0.iter().cloned());
            code[own.type_at()] = kind;
            for part in own.declarators() {
                globals.insert(code[part.start].text.clone());
                code[part.start] = twin(&code[part.start]);
            }
        }
        all.append(&mut code);
    }
    all
}
