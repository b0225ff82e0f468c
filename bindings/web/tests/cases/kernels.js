import * as qp from "quadpass";

import { assertEqual, assertFails, assertNumbers, random, reader, table } from "../support.js";

const HEAT = `#pragma quadpass input float u window(1) border(wrap)
#pragma quadpass uniform rate range(0.0, 0.25)
uniform float rate = 0.2;
float kernel(ivec2 p) {
    float around = u(1, 0) + u(-1, 0) + u(0, 1) + u(0, -1);
    return u(0, 0) + rate * (around - 4.0 * u(0, 0));
}`;

export async function stepsAndPingPongMatchTheCpu(gpu) {
  const shape = [9, 14];
  const start = random(9 * 14);
  let plate = start;
  for (let step = 0; step < 6; step++) {
    const u = reader(plate, shape, "wrap");
    plate = table(shape, (y, x) => u(y, x) + 0.2 * (u(y, x + 1) + u(y, x - 1) + u(y + 1, x) + u(y - 1, x) - 4 * u(y, x)));
  }
  const heat = gpu.kernel(HEAT);
  await assertNumbers(heat.run({ u: gpu.upload(start, shape) }, { steps: 6 }), plate, 1e-5);

  let [from, to] = [gpu.upload(start, shape), gpu.zeros(shape)];
  for (let step = 0; step < 6; step++) {
    heat.runInto(to, { u: from });
    [from, to] = [to, from];
  }
  await assertNumbers(from, plate, 1e-5);
}

export function aKernelTellsWhatItDeclares(gpu) {
  const heat = gpu.kernel(HEAT);
  assertEqual(heat.inputs, [{ name: "u", access: "window", radius: 1, channels: 1 }]);
  assertEqual(heat.uniforms, [{ name: "rate", type: "float", default: [0.2], range: [0, 0.25] }]);
  assertEqual(heat.outputChannels, [1]);
  assertEqual(heat.generatedGlsl().some((shader) => shader.includes("void main")), true);
}

export async function uniformsMacrosAndIncludes(gpu) {
  const source = `#include "twice.glsl"
    vec4 kernel(ivec2 p) {
        return vec4(turn * vec2(1.0, 0.0), twice(weights[1]), on ? float(p.x + step_index) : -1.0);
    }`;
  const kernel = gpu.kernel(source, {
    uniforms: { turn: "mat2", weights: "float[2]", on: "bool" },
    defines: { TWO: "2.0" },
    includes: { "twice.glsl": "float twice(float x) { return TWO * x; }" },
  });
  const args = { turn: [1, 2, 3, 4], weights: Float32Array.of(5, 6), on: true };
  await assertNumbers(kernel.run(args, { shape: [1, 2], stepIndex: 10 }), [1, 2, 12, 10, 1, 2, 12, 11]);
}

export async function aMacroMayBeANumber(gpu) {
  const source = `vec4 kernel(ivec2 p) {
      int count = COUNT;
      return vec4(float(count), 1.0-HALF, LARGE / 1e9, TINY * 1e7);
    }`;
  const kernel = gpu.kernel(source, { defines: { COUNT: 3, HALF: -0.5, LARGE: 4e9, TINY: 1e-7, UNUSED: undefined } });
  await assertNumbers(kernel.run({}, { shape: [1, 1] }), [3, 1.5, 4, 1], 1e-6);
}

export async function anUndefinedUniformIsNotGiven(gpu) {
  const scale = gpu.kernel("uniform float a = 2.0; uniform float b; float kernel(ivec2 p) { return a * b; }");
  const options = { shape: [1, 1] };
  await assertNumbers(scale.run({ a: undefined, b: 3 }, options), [6]);
  await assertFails("InvalidArgument", "the uniform b was not given", () => scale.run({ b: undefined }, options));
}

export function outputsTakeTheShapeOfTheInputsOrOfTheOption(gpu) {
  const source = "void kernel(ivec2 p, out float a, out vec3 b) { a = x(0, 0); b = vec3(y(0, 0)); }";
  const shapesOf = (accessOfX, accessOfY, shapeOfX, shapeOfY, options) => {
    const kernel = gpu.kernel(source, { inputs: { x: { access: accessOfX }, y: { access: accessOfY } } });
    const outputs = kernel.runAll({ x: gpu.zeros(shapeOfX), y: gpu.zeros(shapeOfY) }, options);
    return outputs.map((output) => output.shape);
  };
  const both = (rows, cols) => [[rows, cols, 1], [rows, cols, 3]];
  assertEqual(shapesOf("anywhere", "point", [7, 7], [2, 5]), both(2, 5));
  assertEqual(shapesOf("broadcast", "broadcast", [3, 1], [1, 4]), both(3, 4));
  assertEqual(shapesOf("anywhere", "anywhere", [7, 6], [2, 5]), both(7, 6));
  assertEqual(shapesOf("anywhere", "anywhere", [7, 6], [2, 5], { shape: [4, 9] }), both(4, 9));
}

export async function severalOutputs(gpu) {
  const source = "void kernel(ivec2 p, out float a, out vec2 b) { a = x(0, 0) + 1.0; b = vec2(x(0, 0), p.x); }";
  const kernel = gpu.kernel(source, { inputs: { x: { access: "point" } } });
  const x = gpu.upload(Float32Array.of(5, 6), [1, 2]);
  const [a, b] = kernel.runAll({ x });
  await assertNumbers(a, [6, 7]);
  await assertNumbers(b, [5, 0, 6, 1]);
  await assertFails("InvalidArgument", "runAll", () => kernel.run({ x }));
}

export async function eachAxisHasItsBorder(gpu) {
  const inputs = { x: { radius: 1, border: { across: "wrap", down: "constant" }, borderValue: 9 } };
  const kernel = gpu.kernel("vec2 kernel(ivec2 p) { return vec2(x(1, 0), x(0, 1)); }", { inputs });
  await assertNumbers(kernel.run({ x: gpu.upload(Float32Array.of(1, 2), [1, 2]) }), [2, 9, 1, 9]);
}

export async function samplersAndMipmaps(gpu) {
  const x = gpu.upload(Float32Array.of(0, 4, 8, 20), [2, 2]);
  for (const hardware of [false, true]) {
    const inputs = { x: { sampler: { normalized: true, hardware } } };
    const middle = gpu.kernel("float kernel(ivec2 p) { return x_sample(vec2(0.5)); }", { inputs });
    await assertNumbers(middle.run({ x }, { shape: [1, 1] }), [8], 1e-5);
  }
  const coarse = gpu.kernel("float kernel(ivec2 p) { return x_sample(vec2(0.5), 1.0); }", { inputs: { x: { sampler: {} } } });
  const mipmaps = new qp.Mipmaps(x);
  assertEqual(mipmaps.levels, 2);
  await assertNumbers(coarse.run({ x: mipmaps }, { shape: [1, 1] }), [8], 1e-5);
}

export async function anExpressionTakesStepsAndJoinsAChain(gpu) {
  const grow = gpu.expression("rate * x * (1 - x)", { inputs: { x: {} }, uniforms: { rate: "float" } });
  const x = gpu.upload(Float32Array.of(0.25), [1, 1]);
  await assertNumbers(grow.run({ x, rate: 2 }, { steps: 2 }), [0.46875]);

  const stepped = gpu.chain([{ kernel: grow, outputs: ["x"] }], ["x"]);
  await assertNumbers(stepped.run({ x, rate: 2 }, { steps: 2 }), [0.46875]);
  const renamed = gpu.chain([{ kernel: grow, outputs: ["y"] }], ["y"]);
  await assertFails("InvalidArgument", "can take steps only if", () => renamed.run({ x, rate: 2 }, { steps: 2 }));
}

export async function aChainOfPointsTakesOnePass(gpu) {
  const point = (name, formula) => gpu.kernel(`float kernel(ivec2 p) { return ${formula}; }`, { inputs: { [name]: { access: "point" } } });
  const links = [
    { kernel: point("x", "x(0, 0) + 1.0"), outputs: ["y"] },
    { kernel: point("y", "y(0, 0) * 3.0"), outputs: ["z"] },
  ];
  const both = gpu.chain(links, ["z"]);
  const x = gpu.upload(Float32Array.of(1, 2), [1, 2]);
  await assertNumbers(both.run({ x }), [6, 9]);
  const { draws } = gpu.stats();
  both.run({ x });
  assertEqual(gpu.stats().draws - draws, 1);
}

export async function aMistakeIsPointedAtItsLine(gpu) {
  // The browser's compiler finds the first, and quadpass the second.
  await assertFails("Compile", "heat.glsl:6", () => gpu.kernel(HEAT.replace("4.0", "four"), { name: "heat.glsl" }));
  await assertFails("Compile", "heat.glsl:5", () => gpu.kernel(HEAT.replace("u(1, 0)", "u(2, 0)"), { name: "heat.glsl" }));
}

/** WebGL refuses names that start with `webgl_`, and characters that GLSL lacks even in a comment. */
export async function webGlsOwnRulesDoNotReachAKernel(gpu) {
  const source = "// Göddeke's \\ \"ünïcode\" @ $\r\nconst float webgl_two = 2.0;\r\nfloat kernel(ivec2 p) { return webgl_two; }";
  await assertNumbers(gpu.kernel(source).run({}, { shape: [1, 1] }), [2]);
}

export async function checkingFindsAStrayRead(gpu) {
  const options = { inputs: { x: { radius: 1 } }, uniforms: { far: "int" }, checking: true };
  const kernel = gpu.kernel("float kernel(ivec2 p) { return x(far, 0); }", options);
  await assertFails("KernelFault", "x", () => kernel.run({ x: gpu.zeros([4, 4]), far: 3 }));
}

/** WebAssembly has a smaller stack than a thread of a desktop. */
export async function deepNestingIsRefusedAndCrashesNothing(gpu) {
  const nested = (depth) => "(".repeat(depth) + "x" + ")".repeat(depth);
  const kernelOf = (depth) => gpu.kernel(`float kernel(ivec2 p) { float x = 1.0; return ${nested(depth)}; }`);
  const x = gpu.upload(Float32Array.of(3), [1, 1]);
  await assertNumbers(qp.evaluate(nested(60), { x }), [3]);
  await assertFails("LimitExceeded", "deep", () => qp.evaluate(nested(400), { x }));
  await assertFails("Compile", "deep", () => kernelOf(5000));
  await assertNumbers(kernelOf(190).run({}, { shape: [1, 1] }), [1]);
}
