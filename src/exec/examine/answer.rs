//! Has a built-in program sit its exam.

use super::paper::Paper;
use super::{Finding, complaint};
use crate::context::{Compiled, Context};
use crate::error::Result;
use crate::exam::{Answer, Candidate, Exam, Reader, Setting, Sheet};
use crate::exec::launch::{Bound, Finish, Launch, Purpose, Target};
use crate::exec::uniforms::Uniforms;
use crate::geom::{Rect, X, Y};
use crate::gl::{Gl, Numbers, Output};
use crate::shader::{BuiltIn, Form};

/// The factors of a program's result and of an earlier one, where it has them.
const SCALE: f32 = 0.75;
const EARLIER_FACTOR: f32 = 0.25;

/// About how many elements are compared. An answer may take a thousand terms on the CPU.
const CHECKED_ELEMENTS: usize = 100;

impl Launch<'_> {
    pub(super) fn sit_exam(
        &self,
        context: &Context,
        gl: &Gl<'_>,
        compiled: &Compiled,
        body: &BuiltIn,
    ) -> Result<Finding> {
        let reader = |input: &Bound<'_>| Reader {
            layout: input.spec.layout,
            edges: input.spec.edges,
            real_texels: input.texture.key.texels,
        };
        let readers: Vec<_> = self.all_inputs().map(reader).collect();
        let candidate = Candidate {
            defines: &self.shader.defines,
            readers: &readers,
            output: self.target.layout,
            covers: self.shader.covers,
            max_texels: context.caps().limits.texture_size,
        };

        // A workgroup far from the edges takes a faster way through its code, so it sits twice.
        let sittings: &[bool] = match self.shader.body.form() {
            Form::Workgroup => &[false, true],
            _ => &[false],
        };
        for &interior in sittings {
            let mut exam = Exam::new(&candidate, interior);
            let mut answer = (body.exam)(&mut exam);
            self.add_finish(&mut exam, &mut answer);
            let papers = self.launch_on(context, gl, compiled, &exam, answer.size)?;
            let finding = match complaint(gl)? {
                None => self.mark(context, gl, &papers, &answer)?,
                finding => finding,
            };
            if finding.is_some() {
                return Ok(finding);
            }
        }
        Ok(None)
    }

    /// What the exam's launch does to a result before it is stored.
    fn exam_scale(&self) -> f32 {
        if self.finish.scale == 1.0 { 1.0 } else { SCALE }
    }

    /// Takes the answer through the scaling and the adding that the writer does.
    fn add_finish(&self, exam: &mut Exam<'_>, answer: &mut Answer) {
        let scale = f64::from(self.exam_scale());
        let earlier = self.finish.earlier.map(|_| exam.input(answer.size, 0));
        let result = answer.outputs.remove(0);
        let finished = move |at, lane| {
            let before = earlier.as_ref().map_or(0.0, |sheet| sheet.at(at, lane));
            scale * result(at, lane) + f64::from(EARLIER_FACTOR) * before
        };
        answer.outputs.insert(0, Box::new(finished));
    }

    /// Launches the program on the exam's inputs, and returns what it wrote to.
    fn launch_on(
        &self,
        context: &Context,
        gl: &Gl<'_>,
        compiled: &Compiled,
        exam: &Exam<'_>,
        size: [usize; 2],
    ) -> Result<Vec<Paper>> {
        let mut uploads = Vec::new();
        for (sheet, real) in exam.sheets.iter().zip(self.all_inputs()) {
            let rectangle = real.texture.is_rectangle();
            uploads.push(Paper::of_sheet(
                context,
                gl,
                sheet,
                real.spec.layers,
                rectangle,
            )?);
        }
        let mut inputs = Vec::new();
        for (index, real) in self.all_inputs().enumerate() {
            let sheet = &exam.sheets[index];
            inputs.push(Bound {
                texture: &uploads[index].texture,
                spec: real.spec,
                size: sheet.size,
                shift: sheet.shift.map(|at| at as i64),
                fill: Sheet::FILL,
            });
        }
        let (inputs, earlier) = inputs.split_at(self.inputs.len());

        // Each layer of a bundle gets a texture of its own here, so that it can be read back.
        let layout = self.target.layout;
        let quads = [layout.quads(size[X]), size[Y]];
        let quads = [X, Y].map(|axis| quads[axis].div_ceil(self.bundle()[axis]));
        let mut papers = Vec::new();
        for _ in self.outputs.clone() {
            papers.push(Paper::blank(context, gl, layout, quads)?);
        }
        let textures: Vec<_> = papers.iter().map(|paper| &paper.texture).collect();

        let launch = Launch {
            shader: self.shader,
            outputs: self.outputs.clone(),
            inputs,
            finish: Finish {
                scale: self.exam_scale(),
                earlier: earlier.first().map(|&bound| (bound, EARLIER_FACTOR)),
            },
            target: Target {
                output: Output {
                    textures: &textures,
                    writer: gl.new_writer(),
                },
                layout,
                rect: Rect::whole(size),
            },
            parts: 1,
        };
        let set_uniforms = |uniforms: &Uniforms<'_>| {
            for (name, setting) in &exam.settings {
                let numbers = match setting {
                    Setting::Ints(values) => Numbers::Ints(values.len(), values),
                    Setting::Floats(width, values) => Numbers::Floats(*width, values),
                };
                uniforms.set(name, numbers);
            }
        };
        launch.issue(gl, compiled, &set_uniforms, Purpose::Work)?;
        Ok(papers)
    }

    /// The quads that one fragment deals out to its render targets.
    fn bundle(&self) -> [usize; 2] {
        if self.shader.is_layered() {
            self.shader.covers
        } else {
            [1, 1]
        }
    }

    /// Compares what the program wrote with the answer.
    fn mark(
        &self,
        context: &Context,
        gl: &Gl<'_>,
        papers: &[Paper],
        answer: &Answer,
    ) -> Result<Finding> {
        let mut written = Vec::new();
        for paper in papers {
            written.push(paper.bytes(gl)?);
        }
        let layout = self.target.layout;
        let bundle = self.bundle();
        let tolerance = answer.tolerance.max(context.rounding_allowance());
        let [width, height] = answer.size;

        // Counting down takes in the ragged last corner. An odd step meets every lane of a quad.
        let step = (width * height / CHECKED_ELEMENTS) | 1;
        for index in (0..width * height).rev().step_by(step) {
            let [x, y] = [index % width, index / width];
            let quad = [x / layout.per_quad(), y];
            let layer = quad[X] % bundle[X] + quad[Y] % bundle[Y];
            let texel = [X, Y].map(|axis| quad[axis] / bundle[axis]);
            let first_lane = x % layout.per_quad() * layout.lanes;

            for (output, values) in answer.outputs.iter().enumerate() {
                // A body has several outputs or a bundle, and never both.
                let paper = &papers[output + layer];
                for channel in 0..layout.channels {
                    let got = paper.number(&written[output + layer], texel, first_lane + channel);
                    let mut wanted = values([x as i64, y as i64], channel);
                    let mut allowed = tolerance * wanted.abs().max(1.0);
                    if let Some(level) = paper.level() {
                        wanted = wanted.clamp(0.0, 1.0);
                        allowed += level;
                    }
                    let is_right = wanted.is_nan() || (got - wanted).abs() <= allowed;
                    if !is_right {
                        return Ok(Some(format!(
                            "it gives {got:.4} where {wanted:.4} is right"
                        )));
                    }
                }
            }
        }
        Ok(None)
    }
}
