import * as qp from "quadpass";

import { assertEqual, assertFails, assertNumbers, random, reader, table } from "../support.js";

export async function floatsComeBackExactly(gpu) {
  const extremes = Float32Array.of(3.4e38, -1.2e-38, 1 + 2 ** -23, 0, -7);
  await assertNumbers(gpu.upload(extremes, [1, 5]).clone(), extremes);
  for (const channels of [1, 2, 3, 4]) {
    const numbers = random(5 * 7 * channels);
    const array = gpu.upload(numbers, [5, 7, channels]);
    assertEqual([array.rows, array.cols, array.channels], [5, 7, channels]);
    await assertNumbers(array, numbers);
  }
}

/** Three channels must be padded, which a large array does through a pixel buffer. */
export async function aLargeArrayComesBack(gpu) {
  const numbers = random(600 * 701 * 3);
  const array = gpu.upload(numbers, [600, 701, 3]);
  await assertNumbers(array, numbers);
  array.free();
}

export async function wholeNumbersCountFromZeroToOne(gpu) {
  const bytes = Uint8Array.from({ length: 256 }, (_, level) => level);
  const array = gpu.upload(bytes, [16, 16]);
  await assertNumbers(array, [...bytes].map((level) => Math.fround(level / 255)));
  await assertNumbers(await array.readBytes(), bytes);
  await assertNumbers(gpu.upload(Uint16Array.of(0, 1, 65535), [1, 3]), [0, Math.fround(1 / 65535), 1]);
  const picture = new ImageData(Uint8ClampedArray.of(255, 0, 0, 255, 0, 0, 255, 0), 1, 2);
  await assertNumbers(gpu.upload(picture), [1, 0, 0, 1, 0, 0, 1, 0]);
}

export async function aViewIntoALargerBufferIsReadFromItsOffset(gpu) {
  await assertNumbers(gpu.upload(Float32Array.of(1, 2, 3, 4, 5).subarray(1, 4), [1, 3]), [2, 3, 4]);
}

export async function regionsAreReadAndWritten(gpu) {
  const numbers = random(6 * 9);
  const at = reader(numbers, [6, 9]);
  const array = gpu.upload(numbers, [6, 9]);
  const region = { row: 1, col: 3, rows: 2, cols: 5 };
  const inside = table([2, 5], (row, col) => at(row + 1, col + 3));
  await assertNumbers(await array.read(region), inside);
  await assertNumbers(array.crop(region), inside);

  const small = gpu.zeros([2, 3]);
  small.fill(7);
  small.write(Float32Array.of(1, 2), { row: 0, col: 1, rows: 1, cols: 2 });
  small.paste(gpu.zeros([1, 1]), { row: 1, col: 2 });
  await assertNumbers(small, [7, 1, 2, 7, 7, 0]);
}

export async function writeTakesAllThatUploadDoes(gpu) {
  const array = gpu.zeros([2, 1, 4]);
  array.write(new ImageData(Uint8ClampedArray.of(255, 0, 0, 255, 0, 0, 255, 0), 1, 2));
  await assertNumbers(array, [1, 0, 0, 1, 0, 0, 1, 0]);
  array.write(new ImageData(Uint8ClampedArray.of(0, 255, 0, 0), 1, 1), { row: 1, col: 0, rows: 1, cols: 1 });
  await assertNumbers(array, [1, 0, 0, 1, 0, 1, 0, 0]);

  for (const data of [Uint8ClampedArray.of(0, 255), Uint8Array.of(0, 255), Uint16Array.of(0, 65535)]) {
    const pair = gpu.zeros([1, 2]);
    pair.write(data);
    await assertNumbers(pair, [0, 1]);
  }

  // Each of these has as many numbers as its array.
  await assertFails("InvalidArgument", "the picture is 1x2", () => array.write(new ImageData(2, 1)));
  await assertFails("InvalidArgument", "4 channels", () => gpu.zeros([1, 4]).write(new ImageData(1, 1)));
}

export function anArraysShapeServesWhereverOneIsNeeded(gpu) {
  const array = gpu.zeros([2, 3, 2]);
  const position = gpu.kernel("vec2 kernel(ivec2 p) { return vec2(p); }");
  assertEqual(array.shape, [2, 3, 2]);
  assertEqual(gpu.zeros(array.shape).shape, [2, 3, 2]);
  assertEqual(position.run({}, { shape: array.shape }).shape, [2, 3, 2]);
  assertEqual(qp.resize(gpu.zeros([1, 1, 2]), array.shape).shape, [2, 3, 2]);
  assertEqual(qp.reshape(gpu.zeros([6, 1, 2]), array.shape).shape, [2, 3, 2]);
  assertEqual(gpu.uploadInts(Uint32Array.of(1, 2), [2, 1, 1]).shape, [2, 1, 1]);
}

export async function aReadbackHasTheNumbersOfItsOwnMoment(gpu) {
  const array = gpu.upload(Float32Array.of(1, 2), [1, 2]);
  const before = array.read();
  array.fill(9);
  const after = array.read();
  array.free();
  await assertNumbers(await after, [9, 9]);
  await assertNumbers(await before, [1, 2]);
}

export async function indicesArriveAfterTheirArrayIsFreed(gpu) {
  const indices = gpu.uploadInts(Uint32Array.of(4, 5), [1, 2]);
  const reading = indices.read();
  indices.free();
  await assertNumbers(await reading, [4, 5]);
}

export async function aLoopThatFreesAllocatesNothing(gpu) {
  const array = gpu.zeros([32, 32]);
  const frame = () => qp.blur(array, { sigma: 1 }).free();
  frame();
  const { allocations, programsCompiled } = gpu.stats();
  for (let i = 0; i < 20; i++) frame();
  assertEqual([gpu.stats().allocations, gpu.stats().programsCompiled], [allocations, programsCompiled]);
}

export async function anArrayIsShownUprightWithNoReadback(gpu) {
  const canvas = document.createElement("canvas");
  const shown = (numbers, shape, options) => {
    gpu.upload(Float32Array.from(numbers), shape).show(canvas, options);
    assertEqual([canvas.height, canvas.width], shape.slice(0, 2));
    return [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data];
  };
  const grey = (...levels) => levels.flatMap((level) => [level, level, level, 255]);
  assertEqual(shown([0, 0.2, 0.4, 0.6, 1, 7], [3, 2]), grey(0, 51, 102, 153, 255, 255));
  assertEqual(shown([-5, 0, 20], [1, 3], { range: [-5, 20] }), grey(0, 51, 255));
  assertEqual(shown([1, 0, 0, 0, 0, 1], [2, 1, 3]), [255, 0, 0, 255, 0, 0, 255, 255]);
  assertEqual(shown([0, 2, 0, 0.6], [1, 1, 4], { range: [0, 2] }), [0, 255, 0, 153]);

  const array = gpu.zeros([4, 4]);
  array.show(canvas);
  const gl = gpu.canvas.getContext("webgl2") ?? gpu.canvas.getContext("webgl");
  gl.readPixels = () => assertEqual("a readback", "none");
  array.show(canvas);
  delete gl.readPixels;

  const wide = gpu.zeros([1, gpu.info.maxTextureSize + 1]);
  await assertFails("LimitExceeded", "resize it first", () => wide.show(canvas));
}

export function showIgnoresWhatWasSetForDrawing(gpu) {
  const array = gpu.upload(Float32Array.of(0.2, 1), [1, 2]);
  for (const canvas of [document.createElement("canvas"), new OffscreenCanvas(1, 1)]) {
    gpu.zeros(array.shape).show(canvas);
    const pen = canvas.getContext("2d");
    pen.rect(0, 0, 1, 1);
    pen.clip();
    pen.translate(1, 0);
    pen.globalAlpha = 0.5;
    pen.globalCompositeOperation = "destination-out";
    pen.filter = "invert(1)";
    array.show(canvas);
    assertEqual([...pen.getImageData(0, 0, 2, 1).data], [51, 51, 51, 255, 255, 255, 255, 255]);
  }
}
