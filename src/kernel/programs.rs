//! Chooses the shaders that run a kernel, and compiles the usual ones ahead of the first run.
//!
//! One body becomes many programs, since the code around it depends on how each array is stored and
//! on which outputs are written. A [`Spec`] describes one such program, and the context compiles each
//! the first time that it is asked for.

use std::ops::Range;
use std::rc::Rc;

use super::Kernel;
use super::definition::Definition;
use super::raw::Raw;
use crate::context::Context;
use crate::error::{ErrorKind, Result};
use crate::exec::{Few, Shader};
use crate::layout::{Encoding, Layout};
use crate::shader::user::{SHARES_ROWS, SHARING_GROUP, UserBody, UserInput};
use crate::shader::{self, Body, Form, Group, Spec, Stage};
use crate::tuning;

/// A smaller pass is over before the barrier has paid for itself.
const MIN_SHARING_ELEMENTS: u64 = 1 << 20;

impl Kernel {
    /// The shaders generated for arrays of floats on the context's profile and path, to be read by
    /// people. Their text changes from release to release.
    pub fn generated_glsl(&self) -> Vec<String> {
        let context = &self.context;
        let dialect = context.caps().dialect;
        let links = self.recipe.pasted_links(context);
        let mut texts = Vec::new();
        // Only a portable body on the fragment path is drawn, and so has a vertex shader.
        if links.iter().any(|link| link.definition.is_portable()) && !context.uses_compute() {
            texts.push(shader::vertex(dialect));
        }
        for link in links {
            for spec in link.definition.programs(context).usual_specs() {
                texts.push(shader::generate(dialect, &spec).text);
            }
        }
        texts
    }
}

/// The programs of one body in one context.
#[derive(Clone, Copy)]
pub(super) struct Programs<'a> {
    pub context: &'a Context,
    pub definition: &'a Definition,
}

impl<'a> Programs<'a> {
    /// Compiles the usual programs, so that a mistake in the source is found before any run.
    pub(super) fn compile(&self) -> Result<()> {
        let gl = self.context.enter()?;
        for spec in self.usual_specs() {
            let Err(failure) = self.context.program(&gl, &spec) else {
                continue;
            };
            // The source may be right, and only too large for this GPU in its usual form.
            let may_shrink =
                failure.kind() == ErrorKind::Compile && spec.body.form() == Form::Element;
            let compiles = |smaller: Spec| self.context.program(&gl, &smaller).is_ok();
            if !may_shrink || !smaller_forms(spec).any(compiles) {
                return Err(failure);
            }
        }
        Ok(())
    }

    /// The raw body, unless the context is on the fragment path and there is a fallback to run there.
    pub(super) fn preferred_raw(&self) -> Option<&'a Raw> {
        let raw = self.definition.raw.as_ref()?;
        if self.definition.is_portable() && !self.context.uses_compute() {
            return None;
        }
        Some(raw)
    }

    /// The programs for whole arrays of floats, which are those that most runs need.
    fn usual_specs(&self) -> Vec<Spec> {
        let floats = self.context.floats();
        let mut specs = Vec::new();

        if let Some(raw) = self.preferred_raw() {
            let mut readers = Vec::new();
            for input in &self.definition.inputs {
                readers.push(input.bordered_reader(Layout::packed(floats, input.channels)));
            }
            let layout = Layout::wide(floats, raw.body.outputs[0]);
            specs.push(raw.shader().spec(readers, raw.images(), layout));
        }

        if self.definition.is_portable() {
            let mut readers = Vec::new();
            for input in &self.definition.inputs {
                readers.push(input.portable_reader(Layout::packed(floats, input.channels)));
            }
            let shader = self.shader(&self.definition.body);
            for outputs in self.passes() {
                let channels = self.definition.body.outputs[outputs.start];
                let layout = Layout::packed(floats, channels);
                let mut spec = shader.spec(readers.clone(), outputs, layout);
                if self.chokes_compiler() {
                    // A pass goes straight to this form, and even to link the other takes long.
                    spec = smallest_form(spec);
                }
                specs.push(spec);
            }
        }
        specs
    }

    /// The indices of the outputs that each pass writes.
    ///
    /// A pass has a limited number of render targets, and its outputs must pack alike. So outputs of
    /// 1, 1, 1, 3 and 4 channels, with two render targets, are written as `0..2`, `2..3` and `3..5`.
    pub(super) fn passes(&self) -> Few<Range<usize>> {
        let targets = self.context.render_targets();
        let mut passes = Few::new();
        let mut start = 0;
        let channels = &self.definition.body.outputs;
        for alike in channels.chunk_by(|&a, &b| pack_alike(a, b)) {
            for outputs in alike.chunks(targets) {
                let end = start + outputs.len();
                passes.push(start..end);
                start = end;
            }
        }
        passes
    }

    /// The shader of the portable body, or of its inspector, on the context's path.
    pub(super) fn shader(&self, body: &Rc<UserBody>) -> Shader {
        let bulky = self.is_bulky();
        let group = self.context.uses_compute().then(|| self.workgroup(bulky));
        let shader = Shader::generated(Body::User(Rc::clone(body)), group);
        if bulky && !self.chokes_compiler() {
            shader.define([("QP_BULKY", 1)])
        } else {
            shader
        }
    }

    /// The same for a pass over this many elements, where a stencil may gain by sharing rows.
    pub(super) fn shader_for(&self, body: &Rc<UserBody>, elements: u64) -> Shader {
        if !self.shares_rows(elements) {
            return self.shader(body);
        }
        let barrier_suffices = self.context.caps().quirks.barrier_suffices;
        let shader = Shader::generated(Body::User(Rc::clone(body)), Some(SHARING_GROUP));
        shader.define([
            SHARES_ROWS,
            ("QP_BARRIER_SUFFICES", barrier_suffices.into()),
        ])
    }

    fn shares_rows(&self, elements: u64) -> bool {
        let Self {
            context,
            definition,
        } = *self;
        let caps = context.caps();
        let pays = caps.quirks.tuned_as_nvidia && elements >= MIN_SHARING_ELEMENTS;
        if !(pays || context.always_fuses().get()) || !context.uses_compute() {
            return false;
        }
        let [across, down] = SHARING_GROUP.invocations;
        // Samplers and loops make a body wait for its arithmetic instead.
        let is_light = !definition.has_sampler() && !definition.has_loop;
        let mut inputs = definition.body.inputs.iter();
        is_light
            && across * down <= caps.limits.invocations
            && inputs.any(UserInput::has_rows_to_share)
    }

    /// Whether the body is too large to be inlined once for each element of a quad. The elements then
    /// take turns in a loop.
    fn is_bulky(&self) -> bool {
        // llvmpipe would count that loop's turns with the kernel's own, and could end both early.
        let may_be_cut = self.definition.has_loop && self.context.caps().quirks.cuts_long_loops;
        // Each sample is up to eight reads, each with its border.
        self.definition.has_sampler() && !may_be_cut
    }

    /// Whether the driver needs this body with as few copies as can be, and in no loop of ours.
    fn chokes_compiler(&self) -> bool {
        self.definition.has_sampler() && self.context.caps().quirks.chokes_on_samplers
    }

    /// The workgroup that the generator writes around a portable body on the compute path.
    fn workgroup(&self, bulky: bool) -> Group {
        let [across, down, tuned_quads] = self.context.sizes(&tuning::KERNEL);
        // Each further quad of an invocation inlines the body again. A loop is bound by arithmetic,
        // and gains nothing from that.
        let one_is_enough = bulky || self.definition.has_loop;
        Group {
            invocations: [across, down],
            quads: if one_is_enough { 1 } else { tuned_quads },
        }
    }
}

/// The programs that a pass falls back on, in its order: a fragment shader, and then one that keeps a
/// single number.
fn smaller_forms(mut spec: Spec) -> impl Iterator<Item = Spec> {
    let was_compute = spec.stage != Stage::Fragment;
    spec.stage = Stage::Fragment;
    let fragment = was_compute.then(|| spec.clone());
    fragment.into_iter().chain([smallest_form(spec)])
}

/// The last of the [`smaller_forms`].
fn smallest_form(mut spec: Spec) -> Spec {
    spec.stage = Stage::Fragment;
    if spec.outputs.len() == 1 && spec.layout.per_quad() > 1 {
        spec.layout.encoding = Encoding::F32Bytes;
    }
    spec
}

/// Whether a quad holds as many elements of `a` channels as of `b`. Three channels are padded to four.
fn pack_alike(a: usize, b: usize) -> bool {
    a.next_power_of_two() == b.next_power_of_two()
}
