//! Reads a kernel's declarations.

use quadpass::{Access, Filter, Input, Kernel, KernelBuilder, Sampler};
use wasm_bindgen::JsValue;

use crate::error::{Failure, Result};
use crate::given::Given;

/// A kernel of GLSL.
pub fn kernel(source: &JsValue, options: &JsValue) -> Result<KernelBuilder> {
    let source = Given::new("the source", source).text()?;
    let known = [
        "name", "inputs", "uniforms", "defines", "includes", "checking",
    ];
    let options = Given::options(options, &known)?;
    let name = options.optional("name", Given::text)?;

    let mut builder = Kernel::builder(name.as_deref().unwrap_or("kernel"), source)
        .checking(options.is_on("checking")?)
        // A browser on Linux may draw with llvmpipe, whose cut loops would give NaN and no reason.
        .report_cut_loops(true);
    for (name, value) in options.required("defines").entries()? {
        builder = builder.define(name, macro_text(&value)?);
    }
    for (path, text) in options.required("includes").entries()? {
        builder = builder.include(path, text.text()?);
    }
    // A pragma has the same default.
    declare(builder, &options, Access::Anywhere)
}

/// A kernel of a formula.
pub fn expression(text: &JsValue, options: &JsValue) -> Result<KernelBuilder> {
    let text = Given::new("the expression", text).text()?;
    let options = Given::options(options, &["inputs", "uniforms"])?;
    declare(Kernel::expression(text), &options, Access::Point)
}

/// Adds the options `inputs` and `uniforms`. An input that does not say how it is read gets
/// `default_access`.
fn declare(
    mut builder: KernelBuilder,
    options: &Given,
    default_access: Access,
) -> Result<KernelBuilder> {
    for (name, declared) in options.required("inputs").entries()? {
        builder = builder.input(name, input(&declared, default_access)?);
    }
    for (name, glsl_type) in options.required("uniforms").entries()? {
        builder = builder.uniform_of(name, glsl_type.text()?.parse()?);
    }
    Ok(builder)
}

/// A string as it is, and a number as a literal. JavaScript cannot tell 2 from 2.0, so any number
/// that an `int` holds is written as one.
fn macro_text(value: &Given) -> Result<String> {
    if value.is_text() {
        return value.text();
    }
    let finite = value.number().ok().filter(|number| number.is_finite());
    let Some(number) = finite else {
        return Err(value.refusal("a finite number, or GLSL in a string"));
    };
    let whole = number as i32;
    if f64::from(whole) == number {
        return Ok(whole.to_string());
    }
    // `Debug` always writes a point or an exponent, which GLSL needs to see a float.
    Ok(format!("{:?}", value.float()?))
}

fn input(declared: &Given, default_access: Access) -> Result<Input> {
    let known = [
        "access",
        "radius",
        "channels",
        "border",
        "borderValue",
        "sampler",
    ];
    declared.ensure_keys(&known)?;
    let access = access(declared)?.unwrap_or(default_access);
    let mut input = match (declared.optional("sampler", sampler)?, access) {
        (None, _) => Input::new(access),
        (Some(sampler), Access::Anywhere) => Input::sampled(sampler),
        (Some(sampler), Access::Window { radius }) => Input::sampled(sampler.radius(radius)),
        (Some(_), _) => {
            return Err(Failure::argument(
                "an input with a sampler is read as a window or anywhere",
            ));
        }
    };
    if let Some(channels) = declared.optional("channels", Given::count)? {
        input = input.channels(channels);
    }
    let border = declared.border_by_axis()?;
    Ok(input.border_xy(border.across, border.down))
}

/// How an input is read, if it says. A radius alone makes it a window.
fn access(declared: &Given) -> Result<Option<Access>> {
    let choices = [
        ("point", Access::Point),
        ("broadcast", Access::Broadcast),
        ("window", Access::Window { radius: 0 }),
        ("anywhere", Access::Anywhere),
    ];
    let named = declared.optional("access", |access| access.choice(&choices))?;
    let radius = declared.optional("radius", Given::count)?;
    match (named, radius) {
        (None | Some(Access::Window { .. }), Some(radius)) => Ok(Some(Access::Window { radius })),
        (Some(Access::Window { .. }), None) => Err(Failure::argument("a window needs a radius")),
        (Some(_), Some(_)) => Err(Failure::argument("only a window has a radius")),
        (named, None) => Ok(named),
    }
}

fn sampler(given: &Given) -> Result<Sampler> {
    let known = [
        "filter",
        "normalized",
        "srgb",
        "mipFilter",
        "lodBias",
        "lodClamp",
        "hardware",
    ];
    given.ensure_keys(&known)?;
    let filter = given.optional("filter", Given::filter)?;
    let mut sampler = Sampler::new(filter.unwrap_or(Filter::Linear))
        .normalized(given.is_on("normalized")?)
        .srgb(given.is_on("srgb")?)
        .hardware(given.is_on("hardware")?);
    if let Some(filter) = given.optional("mipFilter", Given::filter)? {
        sampler = sampler.mip_filter(filter);
    }
    if let Some(bias) = given.optional("lodBias", Given::float)? {
        sampler = sampler.lod_bias(bias);
    }
    if let Some([low, high]) = given.optional("lodClamp", |ends| ends.pair(Given::float))? {
        sampler = sampler.lod_clamp(low, high);
    }
    Ok(sampler)
}
