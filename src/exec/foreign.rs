//! Copies between a grid and a texture of the application's, with one draw for each tile.
//!
//! The application's texture has one element to a texel and is never tiled, so these need no plan.
//! They are draws even where the context uses compute shaders, for two reasons. A compute shader
//! can store to only a few formats. And the application's next command sees what a draw wrote, with
//! no barrier.
//!
//! Each draw is flushed, so that a watchdog does not time those of a large array as one.

use super::copy::MOVE;
use super::launch::{Bound, Finish, Launch, Target};
use super::pass::Shader;
use super::uniforms::Uniforms;
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::geom::Rect;
use crate::gl::{Gl, Output, Texture};
use crate::grid::Grid;
use crate::layout::{Format, Layout};
use crate::shader::{Body, BuiltIn, Form, glsl};

/// Writes each element to a texel of its own.
static EXPORT: BuiltIn = BuiltIn {
    name: "export",
    form: Form::Element,
    inputs: &["src"],
    files: &[glsl!("ops/export.glsl")],
    numbers: &[],
    exam: exam_of_export,
};

fn exam_of_export(exam: &mut Exam<'_>) -> Answer {
    const MISSING: [f64; 4] = [0.0, 0.0, 0.0, 1.0];
    let size = exam.piece();
    let src = exam.input(size, 0);
    let channels = exam.define("CHANNELS");
    Answer::new(size, move |at, lane| {
        if lane < channels {
            src.at(at, lane)
        } else {
            MISSING[lane]
        }
    })
}

/// The layout of the application's texture. Whatever its format, GL converts each texel from or to
/// four floats.
fn foreign_layout() -> Layout {
    Layout::raw(Format::Rgba32F)
}

/// `body` as a fragment shader, even if the context uses compute shaders.
fn fragment_shader(body: &'static BuiltIn) -> Shader {
    Shader::generated(Body::BuiltIn(body), None)
}

impl Grid {
    /// Overwrites the grid with the application's texture, which is of the grid's size.
    pub fn import(&self, gl: &Gl<'_>, texture: &Texture) -> Result<()> {
        let mut shader = fragment_shader(&MOVE).define([("TRANSPOSE", 0)]);
        if texture.is_rectangle() {
            shader = shader.define([("QP_RECTANGLE", 1)]);
        }
        for tile_rect in self.rect().cut_at_multiples(self.tiling.tile) {
            let (tile, _) = self.locate(tile_rect.corner());
            let inputs = [Bound {
                shift: tile_rect.corner().map(|at| at as i64),
                ..Bound::whole(texture, foreign_layout(), self.tiling.size)
            }];
            let target = Target {
                output: Output {
                    textures: &[tile],
                    writer: gl.new_writer(),
                },
                layout: self.layout(),
                rect: Rect::whole(tile_rect.size()),
            };
            let launch = Launch::new(&shader, &inputs, Finish::NONE, target);
            launch.run(&self.context, gl, Uniforms::none)?;
            gl.flush();
        }
        gl.check("importing a texture")
    }

    /// Overwrites the application's texture, which is of the grid's size.
    pub fn export(&self, gl: &Gl<'_>, texture: &Texture) -> Result<()> {
        let shader = fragment_shader(&EXPORT).define([("CHANNELS", self.channels())]);
        for tile_rect in self.rect().cut_at_multiples(self.tiling.tile) {
            let (tile, _) = self.locate(tile_rect.corner());
            let inputs = [Bound::whole(tile, self.layout(), tile_rect.size())];
            let target = Target {
                output: Output {
                    textures: &[texture],
                    writer: gl.new_writer(),
                },
                layout: foreign_layout(),
                rect: tile_rect,
            };
            let launch = Launch::new(&shader, &inputs, Finish::NONE, target);
            launch.run(&self.context, gl, Uniforms::none)?;
            gl.flush();
        }
        gl.check("exporting to a texture")
    }
}
