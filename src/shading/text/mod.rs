//! Readies the two texts that a driver is given. No GL is called here.
//!
//! A shader is to run as it is, so the driver's own preprocessor obeys its directives, and its code
//! is not checked or renamed as a kernel's is. Little is changed:
//!
//! - Comments are dropped, included files are pasted in, and the caller's macros are defined.
//! - A few names that only one vendor knew get their standard spelling.
//! - `toy` puts Shadertoy's uniforms before a `mainImage`, and a `main` after it.
//! - `vertex` writes the vertex shader, if there is none.
//!
//! `listing` keeps track of where each line came from, and `scan` finds the declarations.

mod listing;
mod scan;
mod toy;
mod vertex;

pub(super) use listing::Listing;
pub(super) use scan::{Declaration, Scan, Storage};
pub(super) use toy::Inputs as ToyInputs;
pub(super) use vertex::{CORNER, EXTENT, TEXTURE_MATRICES, TEXTURE_MATRIX};

use crate::caps::{Caps, Glsl};
use crate::error::{Result, ensure, error};

/// Spellings that one kind of driver has, and the standard ones that do the same here.
const RESPELLINGS: [(&str, &str); 4] = [
    // NVIDIA's, from before ARB_texture_rectangle had words for GLSL.
    ("samplerRect", "sampler2DRect"),
    ("textureRect", "texture2DRect"),
    ("textureRectProj", "texture2DRectProj"),
    // Android's texture for a camera's or a video's frames, which reads as any other.
    ("samplerExternalOES", "sampler2D"),
];

/// The qualifiers that tell a shader for ES from one for the desktop.
const PRECISIONS: [&str; 3] = ["lowp", "mediump", "highp"];

/// The texts of a program.
pub(super) struct Stages {
    pub vertex: Listing,
    pub fragment: Listing,
    pub glsl: Glsl,
    /// Whether the fragment shader has a `#version` of its own.
    pub states_version: bool,
    pub is_toy: bool,
}

/// The dialect of a fragment shader, as far as its text tells.
pub(super) fn dialect(fragment: &Listing) -> Result<Glsl> {
    if let Some(stated) = fragment.version()? {
        return Ok(stated);
    }
    let scan = Scan::new(fragment);
    Ok(if toy::is_toy(&scan) {
        // That is what the site runs, on WebGL 2.
        Glsl::es(300)
    } else if PRECISIONS.iter().any(|word| scan.mentions(word) > 0) {
        Glsl::es(100)
    } else {
        Glsl::desktop(110)
    })
}

/// The dialect on one context, which may decide it for a shader with no `#version`.
fn dialect_on(caps: &Caps, fragment: &Listing, is_toy: bool) -> Result<Glsl> {
    let from_text = dialect(fragment)?;
    let newest = caps.newest_glsl();
    if fragment.version()?.is_some() {
        return Ok(from_text);
    }
    Ok(match is_toy {
        true if caps.speaks(from_text) => from_text,
        // Most toys mean the same in any dialect that has the functions they call.
        true => newest,
        false if !caps.profile_was_named => from_text,
        false if newest.es => Glsl::es(100),
        false => Glsl::desktop(110),
    })
}

impl Stages {
    /// `defines` are the names and values of macros for both texts.
    pub fn new(
        caps: &Caps,
        mut fragment: Listing,
        mut vertex: Option<Listing>,
        defines: &[(String, String)],
    ) -> Result<Self> {
        let scan = Scan::new(&fragment);
        let is_toy = toy::is_toy(&scan);
        ensure_runnable(fragment.name(), &scan)?;
        let states_version = fragment.version()?.is_some();
        let glsl = dialect_on(caps, &fragment, is_toy)?;
        caps.ensure_speaks(fragment.name(), glsl)?;
        complete(&mut fragment, glsl, defines)?;
        if is_toy {
            toy::wrap(&mut fragment);
        }

        if let Some(vertex) = &mut vertex {
            // Desktop GL links shaders of different versions, and there none means 1.10.
            let unstated = if glsl.es { glsl } else { Glsl::desktop(110) };
            let own = vertex.version()?.unwrap_or(unstated);
            caps.ensure_speaks(vertex.name(), own)?;
            complete(vertex, own, defines)?;
            if own.compatibility {
                vertex::supply_built_ins(vertex, own);
            }
            vertex::hide_unwritten_varyings(vertex, &mut fragment);
        }
        let vertex = vertex.unwrap_or_else(|| vertex::generate(&mut fragment, glsl));
        Ok(Self {
            vertex,
            fragment,
            glsl,
            states_version,
            is_toy,
        })
    }
}

/// Gives a better message than a linker's for a text that is no fragment shader.
fn ensure_runnable(name: &str, scan: &Scan) -> Result<()> {
    if scan.mentions("main") > 0 || toy::is_toy(scan) {
        return Ok(());
    }
    ensure!(
        scan.mentions("kernel") == 0,
        Compile,
        "{name} has no main: it looks like a quadpass kernel, so run it as one"
    );
    Err(error!(Compile, "{name} has neither main nor mainImage"))
}

/// Gives a text its `#version` and the caller's macros, and standard spellings.
fn complete(listing: &mut Listing, glsl: Glsl, defines: &[(String, String)]) -> Result<()> {
    if listing.version()?.is_none() {
        listing.insert(0, &glsl.directive());
    }
    listing.respell(|word| {
        let row = RESPELLINGS.iter().find(|(theirs, _)| *theirs == word);
        row.map(|&(_, standard)| standard)
    });
    listing.drop_directives(|words| match words {
        ["extension", name, ..] => name.starts_with("GL_OES_EGL_image_external"),
        // It would make the driver's messages name other lines.
        ["line", ..] => true,
        _ => false,
    });

    let mut lines = String::new();
    // Drivers of the time had rectangles on by default, and shaders of the time rely on it.
    let uses_rectangles = Scan::new(listing).mentions("sampler2DRect") > 0;
    if uses_rectangles && !glsl.es && glsl.number < 140 {
        lines += "#extension GL_ARB_texture_rectangle : enable\n";
    }
    for (name, value) in defines {
        lines += &format!("#define {name} {value}\n");
    }
    listing.insert(listing.after_version(), &lines);
    Ok(())
}
