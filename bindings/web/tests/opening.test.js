// Opening a context where something is missing, or out of the ordinary.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, it } from "node:test";

import * as qp from "quadpass";

import { start } from "./page.js";

const browser = await start();
after(browser.stop);

/** Runs in a page. It gives a context's profile and storage, or the kind and message of the error. */
async function tryToOpen(options) {
  const qp = await import("quadpass");
  const describe = async (gpu) => {
    const [sum] = await qp.sum(gpu.upload(Float32Array.of(0.25, 1e6), [1, 2])).read();
    return `${gpu.info.profile} ${gpu.info.storage} ${sum}`;
  };
  return qp.open(options).then(describe, (error) => `${error.kind}: ${error.message}`);
}

it("a profile can be asked for", async () => {
  const page = await browser.open();
  assert.equal(await page.evaluate(tryToOpen, { profile: "gles2" }), "gles2 float32 1000000.25");
  assert.equal(await page.evaluate(tryToOpen, { profile: "gles2-rgba8" }), "gles2-rgba8 rgba8 1000000.25");
  assert.match(await page.evaluate(tryToOpen, { profile: "gl43" }), /^Unsupported: a browser has no gl43/);
  assert.match(await page.evaluate(tryToOpen, { profil: "gles2" }), /^InvalidArgument: .*"profil"/);
  page.assertQuiet();
});

it("WebGL 2 that cannot draw to floats keeps them in bytes", async () => {
  const page = await browser.open(["EXT_color_buffer_float"]);
  assert.equal(await page.evaluate(tryToOpen), "gles3 rgba8 1000000.25");
});

it("what a browser lacks is named", async () => {
  const old = await browser.open(["webgl2"]);
  assert.match(await old.evaluate(tryToOpen, { profile: "gles3" }), /^Unsupported: .*needs WebGL 2/);
  const bare = await browser.open(["webgl2", "webgl"]);
  assert.match(await bare.evaluate(tryToOpen), /^NoDriver: this browser offers no WebGL/);
});

it("WebAssembly that did not load can be tried again", async () => {
  const page = await browser.open();
  assert.match(await page.evaluate(tryToOpen, { wasm: "missing.wasm" }), /^NoDriver: .*did not load/);
  assert.equal(await page.evaluate(tryToOpen, { wasm: "../dist/native/quadpass_bg.wasm" }), "gles3 float32 1000000.25");
});

it("a worker has a context of its own", async () => {
  const page = await browser.open();
  const result = await page.evaluate(() => {
    const script = `
      import * as qp from "${new URL("../dist/index.js", location)}";
      const gpu = await qp.open();
      const canvas = new OffscreenCanvas(1, 1);
      qp.sum(gpu.upload(Float32Array.of(0.1, 0.3), [1, 2])).show(canvas);
      postMessage(canvas.getContext("2d").getImageData(0, 0, 1, 1).data[0]);`;
    const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), { type: "module" });
    return new Promise((resolve) => {
      worker.onmessage = (event) => resolve(event.data);
      worker.onerror = (event) => resolve(event.message);
    });
  });
  assert.equal(result, 0.4 * 255);
});

it("outside a browser the error says that one is needed", async () => {
  await assert.rejects(qp.open(), { kind: "NoDriver", message: /needs a browser/ });
});

it("the WebAssembly is under 1.5 MB", () => {
  assert.ok(statSync(new URL("../dist/native/quadpass_bg.wasm", import.meta.url)).size < 1_500_000);
});

it("readbacks that reuse a buffer draw no warning", async () => {
  const page = await browser.open();
  const messages = [];
  page.on("console", (message) => messages.push(message.text()));
  await page.evaluate(async () => {
    const qp = await import("quadpass");
    const gpu = await qp.open();
    const array = gpu.zeros([8, 8]);
    for (let i = 0; i < 5; i++) {
      await Promise.all([array.read(), array.readBytes()]);
    }
  });
  assert.deepEqual(messages.filter((text) => text.includes("READ-usage buffer")), []);
});
