//! One of the lab's shaders, cut down to what a person would take away: no macros but numbers, no
//! counting, and nothing that `main` does not reach. It leans on how the files in `shaders/` are laid
//! out, with a statement or a directive on each line, and so is not for users' text.

use std::collections::HashSet;

/// The lines that [`tidy`] expects around each file's text. The first is followed by its name.
pub const BEGIN: &str = "//@begin ";
pub const END: &str = "//@end";

/// A declaration, a definition or a directive, with the comments above it.
struct TopLevel {
    file: usize,
    lines: Vec<String>,
}

struct Origin {
    name: String,
    header: Vec<String>,
}

/// `text` has its includes and conditionals resolved, and no `#version`.
pub fn tidy(text: &str) -> String {
    let (origins, mut items) = split(&inline_macros(text));
    drop_idle_calls(&mut items);
    let (mut out, mut introduced, mut last) = (String::new(), HashSet::new(), 0);
    for item in reached(&items) {
        let Origin { name, header } = &origins[item.file];
        if std::mem::replace(&mut last, item.file) != item.file {
            out += &format!("\n// ---- {name}\n");
            if introduced.insert(item.file) {
                out.extend(header.iter().map(|line| format!("{line}\n")));
            }
            out += "\n";
        }
        for line in &item.lines {
            if !(line.is_empty() && out.ends_with("\n\n")) {
                out.extend([line, "\n"]);
            }
        }
    }
    out
}

fn code_of(line: &str) -> &str {
    line.split_once("//").map_or(line, |(code, _)| code)
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Each word of `code`, with where it starts.
fn words(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    let pieces = code.split(|c| !is_in_word(c));
    let placed = pieces.map(move |word| {
        let start = at;
        at += word.len() + code[at + word.len()..].chars().next().map_or(0, char::len_utf8);
        (start, word)
    });
    placed.filter(|(_, word)| !word.is_empty())
}

struct Macro<'a> {
    name: &'a str,
    /// The parameter of a function-like macro. The lab's have only one, except the counting macros.
    parameter: Option<&'a str>,
    body: &'a str,
}

impl Macro<'_> {
    fn apply(&self, code: &str) -> String {
        let Some((at, _)) = words(code).find(|(_, word)| *word == self.name) else {
            return code.into();
        };
        let (before, after) = (&code[..at], &code[at + self.name.len()..]);
        let (body, after) = match (self.parameter, after.strip_prefix('(')) {
            (Some(name), Some(rest)) => {
                let mut depth = 1;
                let closes = |c| {
                    depth += i32::from(c == '(') - i32::from(c == ')');
                    depth == 0
                };
                let (argument, after) = rest.split_once(closes).unwrap_or((rest, ""));
                (Macro { name, parameter: None, body: argument }.apply(self.body), after)
            }
            _ => (self.body.to_owned(), after),
        };
        let after = if body.is_empty() { after.trim_start() } else { after };
        format!("{before}{body}{}", self.apply(after))
    }
}

fn inline_macros(text: &str) -> Vec<String> {
    let (mut macros, mut lines) = (vec![], vec![]);
    let is_the_labs = |line: &str| {
        ["TALLY(", "SKIP_IF_EMPTY("].iter().any(|it| line.trim_start().starts_with(it))
    };
    for line in text.lines().filter(|line| !is_the_labs(line)) {
        let code = code_of(line);
        if let Some(definition) = code.strip_prefix("#define ") {
            let (name, rest) =
                definition.split_at(definition.find([' ', '(']).unwrap_or(definition.len()));
            let call = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
            let (parameter, body) = call.map_or((None, rest), |(name, body)| (Some(name), body));
            if body.trim().parse::<f64>().is_err() {
                macros.push(Macro { name, parameter, body: body.trim() });
                // Its comment goes with it.
                let about = |line: &mut String| line.starts_with("//") && !line.starts_with("//@");
                while lines.pop_if(about).is_some() {}
                continue;
            }
        }
        // A later macro may use an earlier one.
        let plain = macros.iter().rev().fold(code.to_owned(), |code, known| known.apply(&code));
        lines.push(plain + &line[code.len()..]);
    }
    lines
}

fn split(lines: &[String]) -> (Vec<Origin>, Vec<TopLevel>) {
    let mut origins = vec![Origin { name: String::new(), header: vec![] }];
    let (mut items, mut open, mut pending) = (vec![], vec![0], vec![]);
    let (mut depth, mut in_header) = (0, false);
    for line in lines {
        let file = *open.last().unwrap_or(&0);
        if let Some(name) = line.strip_prefix(BEGIN) {
            open.push(origins.len());
            origins.push(Origin { name: name.into(), header: vec![] });
            in_header = true;
            pending.clear();
        } else if line == END {
            open.pop();
            in_header = false;
            pending.clear();
        } else if in_header && line.starts_with("//") {
            origins[file].header.push(line.clone());
        } else {
            in_header = false;
            pending.push(line.clone());
            let code = code_of(line).trim();
            depth += code.matches('{').count() as i32 - code.matches('}').count() as i32;
            if depth == 0 && (code.ends_with([';', '}']) || code.starts_with('#')) {
                items.push(TopLevel { file, lines: std::mem::take(&mut pending) });
            }
        }
    }
    (origins, items)
}

impl TopLevel {
    fn code(&self) -> String {
        self.lines.iter().map(|line| code_of(line)).collect::<Vec<_>>().join(" ").trim().into()
    }

    /// The names that it declares. With none, it is always kept.
    fn names(&self) -> Vec<String> {
        let code = self.code();
        let mut all = words(&code).map(|(_, word)| word);
        match all.next() {
            Some("define" | "struct") => return all.take(1).map(String::from).collect(),
            _ if code.starts_with('#') => return vec![],
            _ => {}
        }
        let (mut names, mut depth, mut in_value) = (vec![], 0, false);
        let mut end = 0;
        for (at, word) in words(&code) {
            for c in code[end..at].chars() {
                depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
                in_value = depth == 0 && c == '=' || in_value && !(depth == 0 && ",;".contains(c));
            }
            end = at + word.len();
            match code[end..].trim_start().chars().next() {
                _ if depth > 0 || in_value || word == "layout" => {}
                Some('(') => return vec![word.into()],
                Some(';' | ',' | '=' | '[') => names.push(word.to_owned()),
                _ => {}
            }
        }
        names.retain(|name| name != "in" && !name.starts_with("gl_"));
        names
    }
}

/// Removes the calls of functions with empty bodies, as some of the lab's hooks have in most variants.
fn drop_idle_calls(items: &mut [TopLevel]) {
    let is_empty = |item: &&TopLevel| item.code().replace(' ', "").ends_with("){}");
    let idle: Vec<_> = items.iter().filter(is_empty).flat_map(TopLevel::names).collect();
    let is_idle_call = |line: &String| {
        let call = line.strip_prefix(' ').and_then(|line| line.trim_start().split_once('('));
        call.is_some_and(|(name, _)| idle.iter().any(|idle| idle == name))
    };
    items.iter_mut().for_each(|item| item.lines.retain(|line| !is_idle_call(line)));
}

fn reached(items: &[TopLevel]) -> impl Iterator<Item = &TopLevel> {
    let mut left: Vec<_> =
        items.iter().map(|item| (item.names(), item.code())).enumerate().collect();
    let (mut used, mut kept) = (HashSet::from(["main".to_owned()]), HashSet::new());
    loop {
        let wanted = |names: &[String]| names.is_empty() || names.iter().any(|n| used.contains(n));
        let found: Vec<_> = left.extract_if(.., |(_, (names, _))| wanted(names)).collect();
        if found.is_empty() {
            return (0..items.len()).filter(move |at| kept.contains(at)).map(|at| &items[at]);
        }
        for (at, (_, code)) in found {
            kept.insert(at);
            let whole = words(&code).filter(|(start, _)| !code[..*start].ends_with('.'));
            used.extend(whole.map(|(_, word)| word.to_owned()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_what_main_reaches_under_its_files_header() {
        let text = "#define SAMPLES 4\n#define UNUSED 2\n//@begin a.frag\n// About a.\n\
            //@begin b.glsl\n// About b.\n\n// Hides a type.\n#define Samples sampler2DMS\n\
            #define AT(x) at(x, 0)\nuniform Samples uColor, uOther;\nuniform uimage2D uCount;\n\
            // Gone.\nfloat idle() { return 1.0; }\nvoid hook() {\n}\n//@end\n\
            layout(early_fragment_tests) in;\nvoid main() {\n    TALLY(uCount, p, 1);\n    \
            f(AT(g(uColor)), SAMPLES, s.idle);\n    hook();\n}\n//@end\n";
        let tidied = "#define SAMPLES 4\n\n// ---- b.glsl\n// About b.\n\n\
            uniform sampler2DMS uColor, uOther;\n\n// ---- a.frag\n// About a.\n\n\
            layout(early_fragment_tests) in;\nvoid main() {\n    f(at(g(uColor), 0), SAMPLES, s.idle);\n}\n";
        assert_eq!(tidy(text), tidied);
    }
}
