//! The integer expressions of `#if`, once their macros are expanded.

use super::lex::Token;

const MOST_DEPTH: usize = 100;

/// From the loosest binding to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// A name that is left counts as 0, as in C and in desktop drivers.
pub fn evaluate(tokens: &[Token]) -> Result<i64, String> {
    let mut reader = Reader { rest: tokens, depth: 0 };
    let value = reader.binary(0)?;
    match reader.rest.first() {
        Some(extra) => Err(format!("`{}` is out of place in the condition", extra.text)),
        None => value.ok_or_else(|| "the condition divides by zero".into()),
    }
}

/// None after a division by zero, which is no error in an operand that `&&` or `||` skips.
type Value = Option<i64>;

struct Reader<'a> {
    rest: &'a [Token],
    depth: usize,
}

impl Reader<'_> {
    fn binary(&mut self, loosest: usize) -> Result<Value, String> {
        let mut left = self.operand()?;
        while let Some((operator, rest)) = self.rest.split_first() {
            let level = OPERATORS.iter().position(|marks| marks.contains(&&*operator.text));
            let Some(level) = level.filter(|&level| level >= loosest) else { break };
            self.rest = rest;
            left = apply(&operator.text, left, self.binary(level + 1)?);
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Value, String> {
        let token = self.rest.split_off_first().ok_or("the condition lacks a value")?;
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            return Err(format!("the condition nests over {MOST_DEPTH} deep"));
        }
        let value = match &*token.text {
            "(" => {
                let inside = self.binary(0)?;
                let close = self.rest.split_off_first().filter(|close| close.is(")"));
                close.ok_or("the condition lacks a `)`")?;
                inside
            }
            "+" => self.operand()?,
            "-" => self.operand()?.map(i64::wrapping_neg),
            "~" => self.operand()?.map(|value| !value),
            "!" => self.operand()?.map(|value| (value == 0).into()),
            _ if token.is_word() => Some(0),
            text => Some(integer(text).ok_or_else(|| format!("`{text}` is not a whole number"))?),
        };
        self.depth -= 1;
        Ok(value)
    }
}

fn integer(text: &str) -> Option<i64> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        [b'0', ..] => (digits, 8),
        _ => (digits, 10),
    };
    i64::from_str_radix(digits, radix).ok()
}

fn apply(operator: &str, left: Value, right: Value) -> Value {
    let left = left?;
    Some(match operator {
        "||" => (left != 0 || right? != 0).into(),
        "&&" => (left != 0 && right? != 0).into(),
        "|" => left | right?,
        "^" => left ^ right?,
        "&" => left & right?,
        "==" => (left == right?).into(),
        "!=" => (left != right?).into(),
        "<" => (left < right?).into(),
        ">" => (left > right?).into(),
        "<=" => (left <= right?).into(),
        ">=" => (left >= right?).into(),
        "<<" => left.wrapping_shl(right? as u32),
        ">>" => left.wrapping_shr(right? as u32),
        "+" => left.wrapping_add(right?),
        "-" => left.wrapping_sub(right?),
        "*" => left.wrapping_mul(right?),
        "/" => left.checked_div(right?)?,
        _ => left.checked_rem(right?)?,
    })
}
