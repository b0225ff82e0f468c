//! Keeps a sum of very many slices accurate.
//!
//! Each addition rounds, and the errors of a long chain add up: 7,813 equal slices are off by 1e-4.
//! So the slices are added in *groups* of 32, the groups' sums in groups of 32, and so on. Those
//! 7,813 then pass through at most 32 + 32 + 8 additions each.

use super::copy::COPY;
use super::launch::{Bound, Finish, Launch, Target};
use super::pass::Shader;
use super::scratch::write_scratch;
use super::uniforms::Uniforms;
use crate::context::{Context, Pooled};
use crate::error::Result;
use crate::gl::{Gl, Texture};
use crate::layout::{Encoding, Layout};
use crate::plan::SLICES_IN_A_GROUP;

/// The sums of the groups that a piece has finished.
#[derive(Default)]
pub(super) struct Groups {
    /// For each level, a sum so far and how many terms it has. A term of level 0 is a group of
    /// slices, and a term of any other is a full sum of the level before.
    levels: Vec<Option<(Pooled<Texture>, usize)>>,
}

/// Adds two sums of one piece.
pub(super) struct Adder<'a> {
    pub context: &'a Context,
    pub gl: &'a Gl<'a>,
    pub layout: Layout,
    pub size: [usize; 2],
}

impl Groups {
    /// Takes in the sum of a full group. It carries upward, as a counter's digits do.
    pub fn push(&mut self, adder: &Adder<'_>, mut sum: Pooled<Texture>) -> Result<()> {
        for level in &mut self.levels {
            let mut terms = 1;
            if let Some((earlier, count)) = level.take() {
                sum = adder.add(&sum, &earlier)?;
                terms += count;
            }
            if terms < SLICES_IN_A_GROUP {
                *level = Some((sum, terms));
                return Ok(());
            }
        }
        self.levels.push(Some((sum, 1)));
        Ok(())
    }

    /// Adds all that it holds to the sum of an unfinished group, and is left empty.
    pub fn drain(
        &mut self,
        adder: &Adder<'_>,
        mut total: Option<Pooled<Texture>>,
    ) -> Result<Option<Pooled<Texture>>> {
        for (sum, _) in self.levels.drain(..).flatten() {
            total = Some(match total {
                Some(total) => adder.add(&total, &sum)?,
                None => sum,
            });
        }
        Ok(total)
    }
}

impl Adder<'_> {
    fn add(&self, a: &Texture, b: &Texture) -> Result<Pooled<Texture>> {
        let Self {
            context,
            gl,
            layout,
            size,
        } = *self;
        let shader = match layout.encoding {
            Encoding::F32Bytes => Shader::numbers(&COPY),
            _ => Shader::portable(context, &COPY),
        };
        let inputs = [Bound::whole(a, layout, size)];
        let finish = Finish {
            scale: 1.0,
            earlier: Some((Bound::whole(b, layout, size), 1.0)),
        };
        let launch = |target: Target<'_>| {
            Launch::new(&shader, &inputs, finish, target).run(context, gl, Uniforms::none)
        };
        write_scratch(context, gl, a.key, layout, size, launch)
    }
}
