//! Chooses the shape of a patch. The larger it is, the less of it is halo; but it must fit in the
//! registers, and the bodies are inlined once for each of an invocation's cells.

use super::patch::Needs;
use crate::context::Context;
use crate::shader::user::PatchShape;

/// From the largest. Each has 256 invocations, and is about as high as it is wide. For the sake of
/// shuffles, the invocations across must divide 32.
const SHAPES: [PatchShape; 4] = [
    shape([32, 8], [4, 8]),
    shape([16, 16], [4, 4]),
    shape([16, 16], [4, 2]),
    shape([8, 32], [4, 1]),
];

/// The same within the 128 invocations and the 16 KiB of shared memory that ES 3.1 promises.
const SMALL_SHAPES: [PatchShape; 2] = [shape([8, 16], [4, 2]), shape([8, 16], [4, 1])];

/// The floats that an invocation may hold at once, if two workgroups are to share a multiprocessor.
/// One of them then computes while the other waits for memory or at a barrier.
const FLOATS_FOR_TWO: usize = 128;

/// The same for one workgroup. NVIDIA's and AMD's cards give an invocation 255 registers at most.
const FLOATS_FOR_ONE: usize = 200;

/// The most instructions in a step of one invocation. More would overflow the instruction cache, and
/// take seconds to compile. Such bodies are bound by their arithmetic anyway.
const MAX_INSTRUCTIONS: u64 = 4096;

const fn shape(invocations: [usize; 2], cells: [usize; 2]) -> PatchShape {
    PatchShape {
        invocations,
        cells,
        shuffles: false,
    }
}

/// None if even the smallest does not fit.
pub(super) fn choose(context: &Context, needs: &Needs) -> Option<PatchShape> {
    let caps = context.caps();
    if caps.quirks.few_registers {
        return None;
    }
    let reaches: Vec<_> = needs.windows.iter().map(|&(reach, _)| reach).collect();
    let fits_device = |shape: &PatchShape| {
        shape.threads() <= caps.limits.invocations
            && shape.shared_bytes(&reaches) <= caps.limits.shared_bytes
    };
    let fits_code = |shape: &PatchShape| {
        needs.instructions.saturating_mul(shape.cell_count() as u64) <= MAX_INSTRUCTIONS
    };
    // A software renderer keeps nothing in registers, and only compiles a large patch for longer.
    let large: &[PatchShape] = if caps.quirks.slow_compute {
        &[]
    } else {
        &SHAPES
    };
    let shuffles = !caps.dialect.es && caps.identity.has("GL_NV_shader_thread_shuffle");
    let shapes = large.iter().chain(&SMALL_SHAPES);
    let shapes = shapes.map(|&shape| PatchShape { shuffles, ..shape });
    let mut shapes = shapes.filter(fits_device).filter(fits_code);

    let for_two = shapes
        .clone()
        .find(|&shape| floats(shape, needs) <= FLOATS_FOR_TWO);
    for_two.or_else(|| shapes.find(|&shape| floats(shape, needs) <= FLOATS_FOR_ONE))
}

/// The floats that an invocation holds. A window has the cells of its value in it.
fn floats(shape: PatchShape, needs: &Needs) -> usize {
    let mut floats = (needs.points + needs.made) * shape.cell_count();
    for &(reach, channels) in &needs.windows {
        let [width, height] = shape.window(reach);
        floats += width * height * channels;
    }
    floats
}
