//! Goes through the combinations of a row's settings.
//!
//! All of them would be tens of thousands. But a shader depends on only a few settings at a time,
//! so it is enough to leave the usual answers in a few places at once.

use super::{Answers, Outcome, Row};
use crate::context::Context;
use crate::error::Result;
use crate::limits::MIN_TEXTURE_SIZE;

/// Gives the answers that it has been handed, and the usual ones after those.
struct Script<'a> {
    answers: &'a [usize],
    /// How many choices each question so far has had.
    counts: Vec<usize>,
    /// No side of an array is shorter than this.
    shortest_side: usize,
}

impl Answers for Script<'_> {
    fn choose(&mut self, _: &str, count: usize) -> usize {
        let asked = self.counts.len();
        self.counts.push(count);
        self.answers.get(asked).copied().unwrap_or(0)
    }

    fn side(&mut self, usual: usize) -> usize {
        usual.max(self.shortest_side)
    }
}

impl Row {
    /// Runs the op with every combination of settings of which at most `unusual` are not the
    /// first, and hands `visit` each outcome with its settings in words.
    pub fn each_variant(
        &self,
        gpu: &Context,
        unusual: usize,
        visit: impl FnMut(Result<Outcome>, &str),
    ) {
        self.variants_from(1, gpu, unusual, visit);
    }

    /// As [`each_variant`](Self::each_variant), on arrays that are larger than the smallest textures.
    /// With those they have seams both ways, and their indices have two digits.
    pub fn each_large_variant(
        &self,
        gpu: &Context,
        unusual: usize,
        visit: impl FnMut(Result<Outcome>, &str),
    ) {
        self.variants_from(MIN_TEXTURE_SIZE + 3, gpu, unusual, visit);
    }

    fn variants_from(
        &self,
        shortest_side: usize,
        gpu: &Context,
        unusual: usize,
        mut visit: impl FnMut(Result<Outcome>, &str),
    ) {
        let mut pending = vec![Vec::new()];
        while let Some(answers) = pending.pop() {
            let mut script = Script {
                answers: &answers,
                counts: Vec::new(),
                shortest_side,
            };
            let (outcome, description) = self.run(gpu, &mut script);
            visit(outcome, &description);
            if answers.iter().filter(|&&answer| answer > 0).count() == unusual {
                continue;
            }
            // Changing only later answers reaches each combination once. It also lets a trial ask
            // other questions after an unusual answer.
            for (question, &count) in script.counts.iter().enumerate().skip(answers.len()) {
                for answer in 1..count {
                    let mut next = answers.clone();
                    next.resize(question, 0);
                    next.push(answer);
                    pending.push(next);
                }
            }
        }
    }
}
