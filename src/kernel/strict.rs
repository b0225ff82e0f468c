//! Holds a kernel to the limits of an ES 2.0 device, which a modern driver would not.

use super::KernelBuilder;
use crate::caps::Caps;
use crate::error::{Result, ensure};
use crate::syntax::code::Code;
use crate::syntax::strict;

impl KernelBuilder {
    pub(super) fn ensure_strict(&self, code: &Code<'_>, caps: &Caps) -> Result<()> {
        let readers = |name| super::names::SUFFIXES.map(|suffix| format!("{name}{suffix}"));
        let readers: Vec<_> = self
            .inputs
            .iter()
            .flat_map(|(name, _)| readers(name))
            .collect();
        let given = (self.uniforms.iter().map(|(name, _)| name)).chain(&readers);
        strict::check(code, given.map(String::as_str))?;

        let (name, profile, limits) = (code.name, caps.profile, caps.limits);
        ensure!(
            self.inputs.len() <= limits.texture_units,
            LimitExceeded,
            "{name} has {} inputs, but {profile} here has {} texture units",
            self.inputs.len(),
            limits.texture_units
        );

        // Ours: the piece, its corner, infinity and NaN, the output's size and the step.
        let mut uniforms = vec![(4, 1), (2, 1), (2, 1), (2, 1), (1, 1)];
        for (_, input) in &self.inputs {
            uniforms.extend([(4, 1), (2, 1), (1, 1)]);
            uniforms.extend(input.sampler.map(|_| (2, 1)));
        }
        let ours = rows(uniforms.clone());
        let words: std::collections::HashSet<_> =
            code.tokens.iter().map(|token| token.text).collect();
        let used = self
            .uniforms
            .iter()
            .filter(|(name, _)| words.contains(name.as_str()));
        uniforms.extend(used.clone().map(|(_, of)| of.size()));
        let (needed, largest) = (rows(uniforms), used.max_by_key(|(_, of)| of.size().1));
        let first_use = largest.and_then(|(name, _)| code.mentions(name).next());
        ensure!(
            needed <= limits.uniform_vectors,
            LimitExceeded,
            "{name}:{}: error: the uniforms take {needed} vectors, with quadpass's own {ours}, but {profile} here has {}; each element of an array takes a vector, so use an array of vec4, or an input",
            first_use.map_or(1, |at| code.tokens[at].line),
            limits.uniform_vectors
        );
        Ok(())
    }
}

/// The rows that uniforms, each a width and a length, fill in a table of four columns. As in section
/// 7 of the appendix, the widest go first, and an array runs down its columns.
fn rows(mut uniforms: Vec<(usize, usize)>) -> usize {
    uniforms.sort_unstable_by(|a, b| b.cmp(a));
    let mut heights = [0; 4];
    for (width, len) in uniforms {
        let top = |columns: &[usize]| columns.iter().copied().max().unwrap_or(0);
        if let Some(columns) = heights
            .chunks_exact_mut(width)
            .min_by_key(|columns| top(columns))
        {
            columns.fill(top(columns) + len);
        }
    }
    heights.into_iter().max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn narrow_uniforms_share_rows() {
        assert_eq!(super::rows(vec![(1, 10), (3, 10), (4, 1)]), 11);
        assert_eq!(super::rows(vec![(2, 5), (2, 4), (1, 1), (1, 1)]), 5);
        assert_eq!(super::rows(vec![(1, 65)]), 65);
    }
}
