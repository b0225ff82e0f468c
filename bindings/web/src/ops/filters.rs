//! Ops on pictures.

use quadpass::{Alpha, BlurMethod, BlurOptions, Interpolation, SobelOptions, SobelOutput};
use wasm_bindgen::prelude::*;

use crate::array::Floats;
use crate::error::{Failure, Result};
use crate::given::Given;

#[wasm_bindgen]
pub fn blur(src: &Floats, options: &JsValue) -> Result<Floats> {
    let known = [
        "sigma",
        "radius",
        "border",
        "borderValue",
        "fixedTaps",
        "downsample",
        "linearLight",
        "alpha",
    ];
    let options = Given::options(options, &known)?;
    let sigma = options.required("sigma").by_axis(Given::number)?;
    let mut blur = BlurOptions::sigma_xy(sigma.across, sigma.down)
        .border(options.border()?)
        .method(blur_method(&options)?);
    if let Some(radius) = options.optional("radius", Given::number)? {
        blur = blur.radius(radius);
    }
    if let Some(linear_light) = options.optional("linearLight", Given::flag)? {
        blur = blur.linear_light(linear_light);
    }
    let alphas = [
        ("straight", Alpha::Straight),
        ("premultiplied", Alpha::Premultiplied),
    ];
    if let Some(alpha) = options.optional("alpha", |alpha| alpha.choice(&alphas))? {
        blur = blur.alpha(alpha, alpha);
    }
    Ok(src.input().blur(&blur)?.into())
}

fn blur_method(options: &Given) -> Result<BlurMethod> {
    let fixed_taps = options.is_on("fixedTaps")?;
    match (fixed_taps, options.optional("downsample", Given::count)?) {
        (false, None) => Ok(BlurMethod::Exact),
        (true, None) => Ok(BlurMethod::FixedTaps),
        (false, Some(factor)) => Ok(BlurMethod::Downsample(factor)),
        (true, Some(_)) => Err(Failure::argument(
            "fixedTaps and downsample are two methods; choose one",
        )),
    }
}

#[wasm_bindgen]
pub fn sobel(src: &Floats, options: &JsValue) -> Result<Floats> {
    let known = ["output", "border", "borderValue", "gray", "keepAlpha"];
    let options = Given::options(options, &known)?;
    let outputs = [
        ("magnitude", SobelOutput::Magnitude),
        ("dx", SobelOutput::Dx),
        ("dy", SobelOutput::Dy),
        ("direction", SobelOutput::Direction),
    ];
    let output = options.optional("output", |output| output.choice(&outputs))?;
    let sobel = SobelOptions::new(output.unwrap_or(SobelOutput::Magnitude))
        .border(options.border()?)
        .gray(options.is_on("gray")?)
        .keep_alpha(options.is_on("keepAlpha")?);
    Ok(src.input().sobel(&sobel)?.into())
}

#[wasm_bindgen]
pub fn correlate(
    src: &Floats,
    weights: &JsValue,
    shape: &JsValue,
    options: &JsValue,
) -> Result<Floats> {
    let weights = Given::new("the weights", weights).list(Given::float)?;
    let shape = Given::new("the weights' shape", shape).shape(&[1])?;
    let border = Given::options(options, &["border", "borderValue"])?.border()?;
    Ok(src.input().correlate(shape, &weights, border)?.into())
}

#[wasm_bindgen]
pub fn correlate_separable(src: &Floats, options: &JsValue) -> Result<Floats> {
    let options = Given::options(options, &["across", "down", "border", "borderValue"])?;
    let across = options.required("across").list(Given::float)?;
    let down = options.required("down").list(Given::float)?;
    let border = options.border()?;
    let src = src.input();
    Ok(src.correlate_separable(&across, &down, border)?.into())
}

#[wasm_bindgen]
pub fn resize(src: &Floats, shape: &JsValue, options: &JsValue) -> Result<Floats> {
    let src = src.input();
    let shape = Given::new("the shape", shape).shape(&[src.channels()])?;
    let options = Given::options(options, &["interpolation"])?;
    let choices = [
        ("nearest", Interpolation::Nearest),
        ("linear", Interpolation::Linear),
        ("area", Interpolation::Area),
    ];
    let interpolation = options.optional("interpolation", |name| name.choice(&choices))?;
    let interpolation = interpolation.unwrap_or(Interpolation::Linear);
    Ok(src.resize(shape, interpolation)?.into())
}
