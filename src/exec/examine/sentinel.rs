//! Asks a user's program for a sentinel.
//!
//! Nobody knows what a user's kernel should give. But `glsl/lib/writer.glsl` can be told to store a
//! fixed texel in place of the result. A dummy shader would not, nor would a launch that was skipped.

use super::paper::Paper;
use super::{Finding, complaint};
use crate::context::{Compiled, Context};
use crate::error::Result;
use crate::exec::launch::{Launch, Purpose, Target};
use crate::exec::uniforms::Uniforms;
use crate::geom::Rect;
use crate::gl::{Gl, Output};
use crate::layout::Layout;

/// `QP_SENTINEL` of the writer. Bytes hold these exactly.
const SENTINEL: [f64; 4] = [0.2, 0.4, 0.6, 0.8];
/// Wide enough for half floats.
const TOLERANCE: f64 = 0.01;

impl Launch<'_> {
    /// The program computes one element of the real work, from the real inputs, and drops it. So
    /// the kernel meets no values that it would not have met anyway.
    pub(super) fn ask_for_sentinel(
        &self,
        context: &Context,
        gl: &Gl<'_>,
        compiled: &Compiled,
        set_uniforms: &dyn Fn(&Uniforms<'_>),
    ) -> Result<Finding> {
        // The sentinel is a texel, and is not encoded.
        let layout = self.target.layout;
        let texels = Layout::raw(layout.encoding.format());
        let size = [layout.encoding.texels_per_quad(), 1];
        let mut papers = Vec::new();
        for _ in self.outputs.clone() {
            papers.push(Paper::blank(context, gl, texels, size)?);
        }
        let textures: Vec<_> = papers.iter().map(|paper| &paper.texture).collect();

        let target = Target {
            output: Output {
                textures: &textures,
                writer: gl.new_writer(),
            },
            layout,
            rect: Rect::whole([1, 1]),
        };
        let launch = Launch {
            outputs: self.outputs.clone(),
            ..Launch::new(self.shader, self.inputs, self.finish, target)
        };
        launch.issue(gl, compiled, set_uniforms, Purpose::Sentinel)?;
        if let Some(finding) = complaint(gl)? {
            return Ok(Some(finding));
        }

        for paper in &papers {
            let bytes = paper.bytes(gl)?;
            let is_there = |lane: usize| {
                (paper.number(&bytes, [0, 0], lane) - SENTINEL[lane]).abs() < TOLERANCE
            };
            if !(0..4).all(is_there) {
                return Ok(Some(
                    "it never writes its result, as also happens when a loop has no end".into(),
                ));
            }
        }
        Ok(None)
    }
}
