//! A context on a canvas.

use quadpass::{Context, DynArray, IntArray};
use wasm_bindgen::prelude::*;

use crate::array::Floats;
use crate::error::Result;
use crate::given::Given;
use crate::ints::Ints;
use crate::numbers::Numbers;
use crate::record::{count, list, record};

#[wasm_bindgen]
pub struct Gpu(pub(crate) Context);

#[wasm_bindgen]
impl Gpu {
    #[wasm_bindgen(constructor)]
    pub fn new(canvas: &JsValue, options: &JsValue) -> Result<Self> {
        let known = [
            "profile",
            "maxTextureSize",
            "memoryBudget",
            "allowReducedPrecision",
            "wasm",
        ];
        let options = Given::options(options, &known)?;
        let mut builder = Context::builder();
        if let Some(profile) = options.optional("profile", Given::text)? {
            builder = builder.profile(profile.parse()?);
        }
        if let Some(texels) = options.optional("maxTextureSize", Given::count)? {
            builder = builder.max_texture_size(texels);
        }
        if let Some(bytes) = options.optional("memoryBudget", Given::large_count)? {
            builder = builder.memory_budget(bytes);
        }
        if let Some(allow) = options.optional("allowReducedPrecision", Given::flag)? {
            builder = builder.allow_reduced_precision(allow);
        }
        Ok(Self(builder.on_canvas(canvas)?))
    }

    pub fn info(&self) -> JsValue {
        let info = self.0.info();
        record([
            ("renderer", info.renderer.into()),
            ("vendor", info.vendor.into()),
            ("version", info.version.into()),
            ("software", info.software.into()),
            ("profile", info.profile.name().into()),
            ("storage", info.storage.to_string().into()),
            ("precisionBits", info.precision_bits.into()),
            ("maxTextureSize", info.max_texture_size.into()),
            ("textureUnits", info.texture_units.into()),
            ("renderTargets", info.render_targets.into()),
            ("asyncTransfers", info.async_transfers.into()),
            ("memoryBudget", count(info.memory_budget)),
        ])
    }

    pub fn stats(&self) -> JsValue {
        let stats = self.0.stats();
        record([
            ("draws", count(stats.draws)),
            ("programsCompiled", count(stats.programs_compiled)),
            ("allocations", count(stats.allocations)),
            ("bytesHeld", count(stats.bytes_held)),
            ("peakBytesHeld", count(stats.peak_bytes_held)),
        ])
    }

    pub fn self_test(&self) -> JsValue {
        let test = self.0.self_test();
        let checks = test.checks.iter().map(|check| {
            let error = check.max_error.as_ref().err().map(ToString::to_string);
            record([
                ("name", check.name.into()),
                ("passed", check.passed().into()),
                ("maxError", check.max_error.as_ref().ok().copied().into()),
                ("tolerance", check.tolerance.into()),
                ("error", error.into()),
            ])
        });
        record([("passed", test.passed().into()), ("checks", list(checks))])
    }

    pub fn upload(&self, data: &JsValue, shape: &JsValue) -> Result<Floats> {
        let (shape, channels) = Given::new("the shape", shape).shape_and_channels()?;
        let numbers = Numbers::copy_of(data)?;
        Ok(DynArray::upload(&self.0, numbers.view(shape, channels)?)?.into())
    }

    pub fn zeros(&self, shape: &JsValue) -> Result<Floats> {
        let (shape, channels) = Given::new("the shape", shape).shape_and_channels()?;
        Ok(DynArray::zeros(&self.0, shape, channels)?.into())
    }

    pub fn upload_ints(&self, numbers: Vec<usize>, shape: &JsValue) -> Result<Ints> {
        let shape = Given::new("the shape", shape).shape(&[1])?;
        Ok(IntArray::upload(&self.0, shape, &numbers)?.into())
    }

    pub fn trim(&self) -> Result<()> {
        Ok(self.0.trim()?)
    }

    pub fn release(&self) {
        self.0.release();
    }
}
