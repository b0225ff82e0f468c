import * as qp from "quadpass";

import { assertEqual, assertFails, assertNumbers } from "../support.js";

/** The WebGL context behind one of ours, which a page has no business with. */
function webGl(gpu) {
  return gpu.canvas.getContext("webgl2") ?? gpu.canvas.getContext("webgl");
}

export async function aPageRecoversFromALostContext() {
  const gpu = await qp.open();
  const array = gpu.upload(Float32Array.of(1, 2), [1, 2]);
  const kernel = gpu.kernel("float kernel(ivec2 p) { return 1.0; }");
  qp.blur(array, { sigma: 1 }).free();
  const underWay = array.read();
  webGl(gpu).getExtension("WEBGL_lose_context").loseContext();

  // WebGL 1 had read it at once.
  if (gpu.info.asyncTransfers) await assertFails("ContextLost", "lost", () => underWay);
  await gpu.lost;
  await assertFails("ContextLost", "lost", () => qp.blur(array, { sigma: 1 }));
  await assertFails("ContextLost", "lost", () => array.read());
  await assertFails("ContextLost", "lost", () => kernel.run({}, { shape: [1, 1] }));
  await assertFails("ContextLost", "lost", () => gpu.finish());
  array.free();
  gpu.close();

  const again = await qp.open();
  await assertNumbers(qp.sum(again.upload(Float32Array.of(1, 2), [1, 2])), [3]);
  again.close();
}

/** Whatever is the first call after a loss, it must not take the loss for something else. */
export async function everyCallNoticesALoss() {
  const calls = [
    (gpu, array) => array.read(),
    (gpu, array) => array.write(new Float32Array(4)),
    (gpu, array) => array.show(document.createElement("canvas")),
    (gpu, array) => qp.sobel(array),
    (gpu) => gpu.zeros([50, 50]),
    (gpu) => gpu.kernel("float kernel(ivec2 p) { return 1.0; }"),
  ];
  for (const call of calls) {
    const gpu = await qp.open();
    const array = gpu.zeros([2, 2]);
    webGl(gpu).getExtension("WEBGL_lose_context").loseContext();
    await assertFails("ContextLost", "lost", () => call(gpu, array));
    gpu.close();
  }
}

export async function passesNeverWaitForTheBrowser() {
  const gpu = await qp.open();
  const source = "void kernel(ivec2 p, out float a, out float b) { a = x(0, 0); b = -a; }";
  const pair = gpu.kernel(source, { inputs: { x: { access: "point" } } });
  const [x, a, b] = [1, 2, 3].map(() => gpu.zeros([16, 16]));
  const canvas = document.createElement("canvas");
  const frame = () => {
    x.write(new Float32Array(256));
    pair.runInto([a, b], { x });
    qp.blur(a, { sigma: 2 }).free();
    qp.matmul(a, b).free();
    a.show(canvas, { range: [-1, 1] });
  };
  frame();
  frame();

  const asked = [];
  for (const name of ["getError", "getParameter", "checkFramebufferStatus", "readPixels", "finish"]) {
    webGl(gpu)[name] = () => asked.push(name) && 0;
  }
  frame();
  assertEqual(asked, []);
  gpu.close();
}

/** An error that is found late may belong to any array, so none may be read after it. */
export async function aFailedPassGivesNoNumbers() {
  const gpu = await qp.open();
  const [x, other] = [gpu.zeros([2, 2]), gpu.zeros([2, 2])];
  qp.evaluate("x + 1", { x }).free();
  const gl = webGl(gpu);
  gl.drawArrays = (mode) => Object.getPrototypeOf(gl).drawArrays.call(gl, mode, 0, -1);
  const spoiled = qp.evaluate("x + 1", { x });
  delete gl.drawArrays;

  await assertFails("ContextLost", "an earlier pass failed", () => other.read());
  await assertFails("ContextLost", "an earlier pass failed", () => spoiled.read());
  gpu.close();
}

/** A browser takes a page's oldest context away when it has more than 16. */
export async function closedContextsMakeRoom(gpu) {
  for (let i = 0; i < 18; i++) {
    const another = await qp.open();
    another.close();
    await assertFails("ContextLost", "has been closed", () => another.zeros([1, 1]));
  }
  await assertNumbers(gpu.zeros([1, 1]), [0]);
}

export async function aUsingDeclarationFreesAndCloses() {
  const gpu = await qp.open();
  const array = gpu.zeros([1, 1]);
  const kernel = gpu.kernel("float kernel(ivec2 p) { return 1.0; }");
  array[Symbol.dispose]();
  kernel[Symbol.dispose]();
  await assertFails("InvalidArgument", "after its free()", () => array.read());
  await assertFails("InvalidArgument", "after its free()", () => kernel.generatedGlsl());
  gpu[Symbol.dispose]();
  await assertFails("ContextLost", "has been closed", () => gpu.zeros([1, 1]));
}
