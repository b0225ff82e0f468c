import * as qp from "quadpass";

import { assertFails, assertNumbers } from "../support.js";

export async function badArgumentsAreNamed(gpu) {
  const a = gpu.upload(Float32Array.of(1, 2, 3, 4), [2, 2]);
  const copy = gpu.kernel("float kernel(ivec2 p) { return k * x(0, 0); }", { inputs: { x: { access: "point" } }, uniforms: { k: "float" } });
  const freed = a.clone();
  freed.free();
  freed.free();
  const mistakes = [
    ["not this Array", () => gpu.upload([1, 2], [1, 2])],
    ["not this Float64Array", () => gpu.upload(new Float64Array(2), [1, 2])],
    ["the shape must be an array", () => gpu.upload(new Float32Array(2))],
    ["takes 4 numbers, but the data has 3", () => gpu.upload(new Float32Array(3), [2, 2])],
    ["not 1.5", () => gpu.zeros([1.5, 2])],
    ["not -1", () => gpu.zeros([-1, 2])],
    ["less than 2^32", () => gpu.zeros([2 ** 32 + 1, 1])],
    ['not "2"', () => gpu.zeros(["2", 2])],
    ["channels", () => gpu.zeros([2, 2, 5])],
    ["Uint32Array", () => gpu.uploadInts([-1], [1, 1])],
    ["sigma must be a number", () => qp.blur(a)],
    ["must be an object, not 2", () => qp.blur(a, 2)],
    ['cannot have "boarder"', () => qp.blur(a, { sigma: 1, boarder: "wrap" })],
    ["one of clamp, reflect", () => qp.blur(a, { sigma: 1, border: "edge" })],
    ["constant", () => qp.blur(a, { sigma: 1, borderValue: 1 })],
    ["sigma", () => qp.blur(a, { sigma: NaN })],
    ["needs a GpuArray, not Float32Array", () => qp.blur(new Float32Array(4), { sigma: 1 })],
    ["needs a GpuArray, not Promise", () => qp.sobel(Promise.resolve(a))],
    ["needs a GpuArray, not undefined", () => qp.matmul(a)],
    ["needs an IntArray, not GpuArray", () => qp.take(a, a)],
    ["after its free()", () => freed.read()],
    ["32-bit float", () => a.fill(1e300)],
    ["true or false", () => qp.matmul(a, a, { transposeA: 1 })],
    ["cannot also be an input", () => qp.matmulInto(a, a, a)],
    ["cannot also be an input", () => copy.runInto(a, { x: a, k: 1 })],
    ["cannot also be an input", () => a.paste(a, { row: 0, col: 0 })],
    ["the uniform k was not given", () => copy.run({ x: a })],
    ["the input x was not given", () => copy.run({ k: 1 })],
    ['k must be a number, not "2"', () => copy.run({ x: a, k: "2" })],
    ["x must be a GpuArray", () => copy.run({ x: new Float32Array(4), k: 1 })],
    ["go by name", () => copy.run(a)],
    ["steps must be a whole number", () => copy.run({ x: a, k: 1 }, { steps: 0.5 })],
    ["a window needs a radius", () => gpu.kernel("", { inputs: { x: { access: "window" } } })],
    ["the source must be a string", () => gpu.kernel(undefined)],
    ["at least one operand", () => qp.evaluate("1 + k", { k: 1 })],
    ["needs a canvas", () => a.show(null)],
    ["that differ", () => a.show(document.createElement("canvas"), { range: [1, 1] })],
    ["rows must be a whole number", () => a.read({ row: 0, col: 0, cols: 1 })],
    ["not inside", () => a.read({ row: 2 ** 32 - 2, col: 0, rows: 5, cols: 1 })],
    ["a region of 2x2 at row 1, col 0", () => a.paste(a.clone(), { row: 1, col: 0 })],
    ['the corner cannot have "rows"', () => a.paste(a.clone(), { row: 0, col: 0, rows: 2, cols: 2 })],
    ["not Infinity", () => gpu.zeros([Infinity, 1])],
    ["cannot set the channels to 3", () => qp.resize(a, [4, 4, 3])],
    ["{ across, down }", () => qp.blur(a, { sigma: [1, 2] })],
    ["{ across, down }", () => gpu.kernel("", { inputs: { x: { border: ["wrap", "clamp"] } } })],
    ["down must be a number", () => qp.blur(a, { sigma: { across: 1 } })],
    ["N must be a finite number", () => gpu.kernel("", { defines: { N: NaN } })],
    ['cannot have "beta"', () => qp.matmul(a, a, { beta: 1 })],
    ['cannot have "along"', () => qp.fft2(gpu.zeros([2, 2, 2]), { along: "rows" })],
    ['cannot have "norm"', () => qp.ifft2(gpu.zeros([2, 2, 2]), { norm: "ortho" })],
    ["with a sampler", () => qp.evaluate("a + m", { a, m: new qp.Mipmaps(a) })],
    ["use gpu.upload()", () => new qp.GpuArray(gpu, [2, 2])],
    ["use gpu.uploadInts()", () => new qp.IntArray()],
    ["use gpu.kernel()", () => new qp.Kernel(gpu, "")],
    ["use open()", () => new qp.Context()],
  ];
  for (const [words, mistake] of mistakes) {
    await assertFails("InvalidArgument", words, mistake);
  }
  await assertNumbers(copy.run({ x: a, k: 2 }), [2, 4, 6, 8]);
}

/** Their counts of elements and of bytes do not fit in WebAssembly's 32 bits. */
export async function hugeArraysAreRefused(gpu) {
  const one = gpu.zeros([1, 1]);
  await assertFails("OutOfMemory", "budget", () => gpu.zeros([65536, 65536]));
  await assertFails("OutOfMemory", "budget", () => qp.resize(one, [65536, 65537]));
  await assertFails("InvalidArgument", "", () => qp.reshape(one, [641, 6700417]));
  await assertFails("InvalidArgument", "", () => qp.correlate(one, [1], [641, 6700417]));
  // This stands for 2 GiB of floats, which not every browser can allocate.
  const vast = Object.defineProperty(new Float32Array(1), "length", { value: 2 ** 29 });
  await assertFails("OutOfMemory", "WebAssembly's memory", () => gpu.upload(vast, [2 ** 15, 2 ** 14]));
  await assertNumbers(one, [0]);
}

export async function arraysOfTwoContextsDoNotMix(gpu) {
  const other = await qp.open({ memoryBudget: 1 << 20 });
  await assertFails("InvalidArgument", "context", () => qp.matmul(gpu.zeros([2, 2]), other.zeros([2, 2])));
  await assertFails("OutOfMemory", "memoryBudget, or free()", () => other.zeros([1024, 1024]));
  other.close();
}

export async function aKernelStaysInItsContext(gpu) {
  const other = await qp.open();
  const foreign = other.expression("x + 1", { inputs: { x: {} } });
  const x = other.zeros([1, 1]);
  const mistakes = [
    () => gpu.chain([{ kernel: foreign, outputs: ["y"] }], ["y"]),
    () => foreign.run({ x: gpu.zeros([1, 1]) }),
    () => foreign.runInto(gpu.zeros([1, 1]), { x }),
  ];
  for (const mistake of mistakes) {
    await assertFails("InvalidArgument", "another context", mistake);
  }
  other.close();
}
