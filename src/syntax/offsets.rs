//! Works out how far a kernel's reads go, where constants and counted loops show it.
//!
//! In `for (int i = -2; i <= 2; i++) sum += u(2 * i, 1);` the index runs from -2 to 2, and so the
//! read goes as far as 4. A condition around the read is not looked at: the answer is a bound.

use std::collections::HashMap;
use std::ops::Range;

use super::code::Code;
use super::constants::Constants;
use super::integer;
use super::loops::{Counter, Course, Loop};
use super::operators::is_number;
use super::token::is_word;

/// The most loop indices in one offset. Each doubles the work.
const MAX_INDICES: usize = 4;

/// How far the reads of one input go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reach {
    /// The longest of the offsets that are known.
    pub known: u64,
    /// Whether any offset is known only when the kernel runs.
    pub has_unknown: bool,
}

/// The least and the greatest value of an integer.
type Bounds = [i64; 2];

/// The index of a loop that the reader is in.
struct Index<'a> {
    name: &'a str,
    /// The place where the loop ends.
    end: usize,
    bounds: Option<Bounds>,
}

pub(crate) fn reach(code: &Code<'_>, loops: &[Loop], input: &str) -> Reach {
    let mut reader = Reader::new(code);
    let loops: HashMap<usize, &Loop> = loops.iter().map(|each| (each.keyword, each)).collect();
    let mut reach = Reach::default();
    for at in 0..code.tokens.len() {
        reader.indices.retain(|index| at < index.end);
        if let Some(each) = loops.get(&at)
            && let Course::Counted(counter) = &each.course
        {
            reader.enter(counter, each.body.end);
        }
        if code.text(at) != input || !code.is_called(at) {
            continue;
        }
        for offset in code.items(at + 1) {
            match reader.bounds(offset) {
                Some([low, high]) => {
                    let farthest = low.unsigned_abs().max(high.unsigned_abs());
                    reach.known = reach.known.max(farthest);
                }
                None => reach.has_unknown = true,
            }
        }
    }
    reach
}

/// The most turns that each loop takes from one start. None, unless all count between constants.
pub(super) fn most_turns(code: &Code<'_>, loops: &[Loop]) -> Option<Vec<u64>> {
    let mut turns = Vec::new();
    if loops.is_empty() {
        return Some(turns);
    }
    let mut reader = Reader::new(code);
    for each in loops {
        let Course::Counted(counter) = &each.course else {
            return None;
        };
        // A `float` may step by less than one.
        if code.before(counter.index) != "int" {
            return None;
        }
        reader.indices.retain(|index| each.keyword < index.end);
        let [least, greatest] = reader.index_bounds(counter)?;
        let count = greatest.saturating_sub(least).saturating_add(1);
        turns.push(u64::try_from(count).unwrap_or(0));
        reader.enter(counter, each.body.end);
    }
    Some(turns)
}

struct Reader<'a> {
    code: &'a Code<'a>,
    constants: Constants<'a>,
    /// The innermost is the last.
    indices: Vec<Index<'a>>,
}

impl<'a> Reader<'a> {
    fn new(code: &'a Code<'a>) -> Self {
        Self {
            code,
            constants: Constants::new(code),
            indices: Vec::new(),
        }
    }

    fn enter(&mut self, counter: &Counter, end: usize) {
        self.indices.push(Index {
            name: self.code.text(counter.index),
            end,
            bounds: self.index_bounds(counter),
        });
    }

    fn index_bounds(&self, counter: &Counter) -> Option<Bounds> {
        let [least_start, greatest_start] = self.bounds(counter.start.clone())?;
        let [least_bound, greatest_bound] = self.bounds(counter.bound.clone())?;
        Some(match self.code.text(counter.comparison) {
            "<" => [least_start, greatest_bound.saturating_sub(1)],
            "<=" => [least_start, greatest_bound],
            ">" => [least_bound.saturating_add(1), greatest_start],
            _ => [least_bound, greatest_start],
        })
    }

    /// The bounds of the expression at `places`.
    ///
    /// If it is plain arithmetic that names each index once, it only rises or only falls with each.
    /// So its extremes are among the *corners*, where every index is at one of its own.
    ///
    /// That fails where a divisor changes its sign. As `i` goes from -2 to 2, `8 / (2 * i + 1)` starts
    /// at -2 and ends at 1, but is -8 and then 8 on the way.
    fn bounds(&self, places: Range<usize>) -> Option<Bounds> {
        let bounds = self.bounds_of_corners(places.clone())?;
        for slash in places.filter(|&at| self.code.text(at) == "/") {
            let [least, greatest] = self.bounds_of_corners(self.divisor(slash))?;
            if least < 0 && greatest > 0 {
                return None;
            }
        }
        Some(bounds)
    }

    /// The places of the operand that follows a `/`, with its signs.
    fn divisor(&self, slash: usize) -> Range<usize> {
        let start = slash + 1;
        let mut unsigned = start;
        while matches!(self.code.text(unsigned), "+" | "-") {
            unsigned += 1;
        }
        start..self.code.skip(unsigned)
    }

    /// The least and the greatest value that an expression has at the corners.
    fn bounds_of_corners(&self, places: Range<usize>) -> Option<Bounds> {
        let indices = self.indices_in(places.clone())?;
        let tokens = self.code.tokens.get(places)?;
        let mut bounds = [i64::MAX, i64::MIN];
        for corner in 0..1_usize << indices.len() {
            // Each bit of `corner` picks an end of one index.
            let lookup = |name: &str| match indices.iter().position(|(own, _)| *own == name) {
                Some(bit) => Some(indices[bit].1[(corner >> bit) & 1]),
                None => self.constants.value(name),
            };
            let value = integer::evaluate(tokens, &lookup)?;
            bounds = [bounds[0].min(value), bounds[1].max(value)];
        }
        Some(bounds)
    }

    /// The indices in an expression; none, unless it is as plain as [`bounds`](Self::bounds) needs.
    fn indices_in(&self, places: Range<usize>) -> Option<Vec<(&str, Bounds)>> {
        let mut found: Vec<(&str, Bounds)> = Vec::new();
        for at in places {
            let text = self.code.text(at);
            if let Some(index) = self.indices.iter().rfind(|index| index.name == text) {
                let is_repeated = found.iter().any(|(name, _)| *name == text);
                if is_repeated || found.len() == MAX_INDICES || self.code.before(at) == "/" {
                    return None;
                }
                found.push((text, index.bounds?));
            } else if !(is_word(text) || is_number(text) || "+-*/()".contains(text)) {
                return None;
            }
        }
        Some(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::loops;
    use crate::syntax::rules::Language;
    use crate::syntax::source;

    #[test]
    fn constants_and_counted_loops_are_followed() {
        for (text, known, has_unknown) in [
            ("u(-1, 0) + u(R, 1 + 1);", 3, false),
            ("for (int i = -2; i <= 2; i++) u(2 * i, 1);", 4, false),
            ("for (int i = 0; i < 7; i++) u(i - R, 0);", 3, false),
            (
                "for (int i = 5; i > 0; i--) for (int j = 0; j < i; j++) u(0, j);",
                4,
                false,
            ),
            ("for (int i = 0; i < 9; i++) {} u(i, 1);", 1, true),
            ("for (int i = 0; i < n; i++) u(i, 0);", 0, true),
            (
                "for (int i = 0; i < 9; i++) u(i % 3, i * (8 - i));",
                0,
                true,
            ),
            // The ends of the loop give -2 and 1, but an index of 0 gives 8.
            (
                "for (int i = -2; i <= 2; i++) u(8 / (2 * i + 1), 0);",
                0,
                true,
            ),
            (
                "for (int i = -2; i <= 2; i++) u(8 / -(2 * i + 1), 0);",
                0,
                true,
            ),
            (
                "for (int i = 0; i <= 2; i++) u(8 / (2 * i + 1), 0);",
                8,
                false,
            ),
            (
                "for (int i = -8; i <= 4; i++) u(i / -2, i / (R + 1));",
                4,
                false,
            ),
        ] {
            let source = format!("const int R = 3; void f() {{ {text} }}");
            let code = source::read("k", &source, Language::Portable).unwrap();
            let found = reach(&code, &loops::all(&code), "u");
            assert_eq!(found, Reach { known, has_unknown }, "{text}");
        }
    }
}
