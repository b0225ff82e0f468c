//! The state that decides which fragments a draw makes, and what becomes of their colours.

use super::Value;
use super::survey::{ALWAYS, NEVER, Since, Survey, function, value};

const CLAMP_FRAGMENT_COLOR: u32 = 0x891B;
const CONSERVATIVE_RASTERIZATION_NV: u32 = 0x9346;
const CONSERVATIVE_RASTERIZATION_INTEL: u32 = 0x83FE;
const BLACKHOLE_RENDER_INTEL: u32 = 0x83FC;
const WINDOW_RECTANGLE_MODE_EXT: u32 = 0x8F13;
const NUM_WINDOW_RECTANGLES_EXT: u32 = 0x8F15;
const INCLUSIVE_EXT: i32 = 0x8F10;

/// The switches that must be off, with the GL and ES versions and the extensions that have them.
#[rustfmt::skip]
const OFF: &[(u32, Since, Since, &str)] = &[
    (glow::CULL_FACE, ALWAYS, ALWAYS, ""),
    (glow::DEPTH_TEST, ALWAYS, ALWAYS, ""),
    (glow::STENCIL_TEST, ALWAYS, ALWAYS, ""),
    (glow::DITHER, ALWAYS, ALWAYS, ""),
    (glow::POLYGON_OFFSET_FILL, ALWAYS, ALWAYS, ""),
    (glow::SAMPLE_COVERAGE, ALWAYS, ALWAYS, ""),
    (glow::SAMPLE_ALPHA_TO_COVERAGE, ALWAYS, ALWAYS, ""),
    (glow::SAMPLE_ALPHA_TO_ONE, ALWAYS, NEVER, ""),
    (glow::SAMPLE_MASK, (3, 2), (3, 1), "ARB_texture_multisample"),
    (glow::COLOR_LOGIC_OP, ALWAYS, NEVER, "ANGLE_logic_op"),
    (glow::POLYGON_SMOOTH, ALWAYS, NEVER, ""),
    (glow::RASTERIZER_DISCARD, (3, 0), (3, 0), "EXT_transform_feedback"),
    // Before GL 4.5 the restart index may apply to `glDrawArrays` too.
    (glow::PRIMITIVE_RESTART, (3, 1), NEVER, ""),
    (CONSERVATIVE_RASTERIZATION_NV, NEVER, NEVER, "NV_conservative_raster"),
    (CONSERVATIVE_RASTERIZATION_INTEL, NEVER, NEVER, "INTEL_conservative_rasterization"),
    (BLACKHOLE_RENDER_INTEL, NEVER, NEVER, "INTEL_blackhole_render"),
];

pub(super) fn list(survey: &mut Survey<'_>) {
    let calls = survey.calls;
    for &(switch, gl, es, extensions) in OFF {
        if survey.has(gl, es, extensions) {
            survey.held_switch(switch, false);
        }
    }
    // Our textures are linear. An application's sRGB one is decoded when read, so it must be
    // encoded too.
    let srgb = "ARB_framebuffer_sRGB EXT_framebuffer_sRGB EXT_sRGB_write_control";
    if survey.has((3, 0), NEVER, srgb) {
        survey.held_switch(glow::FRAMEBUFFER_SRGB, true);
    }
    let clipping = "EXT_clip_cull_distance ANGLE_clip_cull_distance APPLE_clip_distance";
    if survey.has(ALWAYS, NEVER, clipping) {
        for index in calls.indices(glow::MAX_CLIP_DISTANCES) {
            survey.held_switch(glow::CLIP_DISTANCE0 + index, false);
        }
    }
    // The plain calls set all indices at once, so they serve only where there is but one.
    if each_target(survey).is_none() {
        one_target(survey);
    }
    if each_viewport(survey).is_none() {
        survey.held_switch(glow::SCISSOR_TEST, false);
        survey.borrowed(
            move || calls.integers(glow::VIEWPORT),
            move |[x, y, width, height, ..]| (calls.viewport)(x, y, width, height),
        );
    }
    polygon_mode(survey);
    clip_control(survey);
    clamping(survey);

    if survey.has(NEVER, NEVER, "EXT_window_rectangles") {
        survey.obstacle("clipping to window rectangles", move || {
            calls.integer(NUM_WINDOW_RECTANGLES_EXT) != 0
                || calls.integer(WINDOW_RECTANGLE_MODE_EXT) == INCLUSIVE_EXT
        });
    }
    if survey.has((4, 0), (3, 0), "ARB_transform_feedback2") {
        survey.obstacle("recording transform feedback", move || {
            calls.integer(glow::TRANSFORM_FEEDBACK_ACTIVE) != 0
                && calls.integer(glow::TRANSFORM_FEEDBACK_PAUSED) == 0
        });
    }
}

/// Lists indices of a switch that must be off. `infix` follows the plain functions' names.
fn indexed_switch(survey: &mut Survey<'_>, switch: u32, count: usize, infix: &str) -> Option<()> {
    let is_enabled = function!(survey, "IsEnabled", infix, fn(u32, u32) -> u8)?;
    let enable = function!(survey, "Enable", infix, fn(u32, u32))?;
    let disable = function!(survey, "Disable", infix, fn(u32, u32))?;
    for index in 0..count as u32 {
        survey.held(
            value([0]),
            move || value([is_enabled(switch, index).into()]),
            move |on| (if on[0] != 0 { enable } else { disable })(switch, index),
        );
    }
    Some(())
}

fn each_target(survey: &mut Survey<'_>) -> Option<()> {
    let extensions = "OES_draw_buffers_indexed EXT_draw_buffers_indexed";
    let (infix, getter) = match survey.suffix((3, 0), (3, 2), extensions) {
        Some(suffix) => (format!("i{suffix}"), "i_v"),
        None if survey.has(NEVER, NEVER, "EXT_draw_buffers2") => {
            ("IndexedEXT".into(), "IndexedvEXT")
        }
        None => return None,
    };
    let get = function!(survey, "GetInteger", getter, fn(u32, u32, &mut Value))?;
    let set = function!(survey, "ColorMask", &infix, fn(u32, u8, u8, u8, u8))?;
    let count = survey.caps.limits.render_targets;
    indexed_switch(survey, glow::BLEND, count, &infix)?;
    for index in 0..count as u32 {
        let read = move || {
            let mut mask = Value::default();
            get(glow::COLOR_WRITEMASK, index, &mut mask);
            mask
        };
        survey.held(value([1; 4]), read, move |mask| {
            let [red, green, blue, alpha, ..] = mask.map(|on| u8::from(on != 0));
            set(index, red, green, blue, alpha);
        });
    }
    Some(())
}

fn one_target(survey: &mut Survey<'_>) -> Option<()> {
    let calls = survey.calls;
    survey.held_switch(glow::BLEND, false);
    let set = function!(survey, "ColorMask", "", fn(u8, u8, u8, u8))?;
    let read = move || calls.integers(glow::COLOR_WRITEMASK);
    survey.held(value([1; 4]), read, move |mask| {
        let [red, green, blue, alpha, ..] = mask.map(|on| u8::from(on != 0));
        set(red, green, blue, alpha);
    });
    Some(())
}

/// We draw through viewport 0 alone, but `glViewport` overwrites them all.
fn each_viewport(survey: &mut Survey<'_>) -> Option<()> {
    let extensions = "ARB_viewport_array OES_viewport_array NV_viewport_array";
    let suffix = survey.suffix((4, 1), NEVER, extensions)?;
    let get = function!(survey, "GetFloati_v", suffix, fn(u32, u32, &mut [f32; 6]))?;
    let set = function!(survey, "ViewportIndexedfv", suffix, fn(u32, &[f32; 6]))?;
    indexed_switch(survey, glow::SCISSOR_TEST, 1, &format!("i{suffix}"))?;
    for index in survey.calls.indices(glow::MAX_VIEWPORTS) {
        let read = move || {
            let mut viewport = [0.0; 6];
            get(glow::VIEWPORT, index, &mut viewport);
            bytemuck::cast(viewport)
        };
        survey.borrowed(read, move |viewport| set(index, &bytemuck::cast(viewport)));
    }
    Some(())
}

fn polygon_mode(survey: &mut Survey<'_>) -> Option<()> {
    let suffix = survey.suffix(ALWAYS, NEVER, "NV_polygon_mode ANGLE_polygon_mode")?;
    let set = function!(survey, "PolygonMode", suffix, fn(u32, i32))?;
    let calls = survey.calls;
    let two_sided = survey.is_compatibility();
    let read = move || {
        let modes = calls.integers(glow::POLYGON_MODE);
        value([modes[0], modes[usize::from(two_sided)]])
    };
    survey.held(value([glow::FILL as i32; 2]), read, move |modes| {
        set(glow::FRONT_AND_BACK, modes[0]);
        if modes[1] != modes[0] {
            set(glow::BACK, modes[1]);
        }
    });
    Some(())
}

fn clip_control(survey: &mut Survey<'_>) -> Option<()> {
    let suffix = survey.suffix((4, 5), NEVER, "ARB_clip_control EXT_clip_control")?;
    let set = function!(survey, "ClipControl", suffix, fn(i32, i32))?;
    let calls = survey.calls;
    survey.held(
        value([glow::LOWER_LEFT, glow::NEGATIVE_ONE_TO_ONE].map(|mode| mode as i32)),
        move || value([glow::CLIP_ORIGIN, glow::CLIP_DEPTH_MODE].map(|name| calls.integer(name))),
        move |modes| set(modes[0], modes[1]),
    );
    Some(())
}

fn clamping(survey: &mut Survey<'_>) -> Option<()> {
    let suffix = survey.suffix((3, 0), NEVER, "ARB_color_buffer_float:ARB")?;
    let set = function!(survey, "ClampColor", suffix, fn(u32, i32))?;
    let targets = [glow::CLAMP_READ_COLOR, CLAMP_FRAGMENT_COLOR];
    for &target in &targets[..1 + usize::from(survey.is_compatibility())] {
        survey.held_integer(target, glow::FIXED_ONLY as i32, move |mode| {
            set(target, mode)
        });
    }
    Some(())
}
