// Kernels with so many linear samples that SwiftShader would never compile the usual shader for them.

import { assertNumbers, table } from "../support.js";

/** Each sample lies halfway between two elements. */
const TOTAL = [0, 1, 2, 3, 4, 5].map((i) => `x_sample(vec2(p) + vec2(${i}.0, 0.5))`).join(" + ");
const OPTIONS = { inputs: { x: { sampler: {} } } };

/** A row that is 1 at column 6, and 0 elsewhere. */
function spike(gpu) {
  return gpu.upload(Float32Array.of(0, 0, 0, 0, 0, 0, 1, 0, 0), [1, 9]);
}

/** Two samples take half of the spike each. Columns 1 and 7 have only one of them. */
const TOTALS = [0, 0.5, 1, 1, 1, 1, 1, 0.5, 0];

export async function manySamplesForOneOutput(gpu) {
  const kernel = gpu.kernel(`float kernel(ivec2 p) { return ${TOTAL}; }`, OPTIONS);
  await assertNumbers(kernel.run({ x: spike(gpu) }), TOTALS, 1e-6);
}

export async function manySamplesForTwoOutputs(gpu) {
  const kernel = gpu.kernel(`void kernel(ivec2 p, out vec2 a, out vec2 b) { a = vec2(${TOTAL}); b = -a; }`, OPTIONS);
  const [, negated] = kernel.runAll({ x: spike(gpu) });
  await assertNumbers(negated, table([1, 9, 2], (_, col) => -TOTALS[col]), 1e-6);
}
