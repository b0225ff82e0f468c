//! The vertex shader: written for a fragment shader that has none, or helped if it is an old one.

use super::{Declaration, Listing, Scan, Storage};
use crate::caps::Glsl;

/// The attribute that runs from 0 to 1 over the quad.
pub(crate) const CORNER: &str = "qp_corner";
/// The uniform that is the far corner of the fixed-function texture coordinates.
pub(crate) const EXTENT: &str = "qp_extent";
/// The uniform that stands in for `gl_TextureMatrix`, and its length.
pub(crate) const TEXTURE_MATRIX: &str = "qp_texture_matrix";
pub(crate) const TEXTURE_MATRICES: usize = 8;

/// A corner's place in clip space, where the viewport runs from -1 to 1.
const POSITION: &str = "vec4(2.0 * qp_corner - 1.0, 0.0, 1.0)";
const TEX_COORD: &str = "vec4(qp_corner * qp_extent, 0.0, 1.0)";

/// The qualifiers on which a varying's two declarations must agree.
const SHARED_QUALIFIERS: [&str; 5] = ["invariant", "flat", "smooth", "noperspective", "centroid"];

/// The declarations of [`CORNER`] and [`EXTENT`].
fn own_variables(glsl: Glsl) -> String {
    let attribute = if glsl.is_legacy() { "attribute" } else { "in" };
    format!("{attribute} vec2 {CORNER};\nuniform vec2 {EXTENT};\n")
}

/// A vertex shader that covers the viewport, and runs each `vec2` varying of `fragment` from 0 to 1.
///
/// There is no telling what another varying should be, so `fragment` is made to fail if it uses one.
pub(super) fn generate(fragment: &mut Listing, glsl: Glsl) -> Listing {
    let scan = Scan::new(fragment);
    let varyings = (scan.with_storage(Storage::In)).filter(|one| !one.name.starts_with("gl_"));
    let (coordinates, others): (Vec<_>, Vec<_>) =
        varyings.partition(|varying| is_coordinates(varying));

    let mut text = glsl.directive() + "\n";
    let has_locations = coordinates.iter().any(|one| one.location.is_some());
    if has_locations && !glsl.es && glsl.number < 410 {
        text += "#extension GL_ARB_separate_shader_objects : enable\n";
    }
    text += &own_variables(glsl);
    let mut body = format!("    gl_Position = {POSITION};\n");
    for (at, varying) in coordinates.iter().enumerate() {
        // Two branches of an `#if` may declare the same one.
        if coordinates[..at].iter().all(|one| one.name != varying.name) {
            text += &declare_output(varying, glsl);
            for name in names_within(varying) {
                body += &format!("    {name} = {CORNER};\n");
            }
        }
    }
    if glsl.compatibility {
        body += &fixed_function_outputs(&scan);
    }
    text += &format!("void main() {{\n{body}}}\n");

    // From the last up, so that each line is still where the scan found it.
    for varying in others.iter().rev() {
        let name = &varying.name;
        let declarations = others.iter().filter(|one| one.name == *name).count();
        if varying.of.is_empty() || scan.mentions(name) > declarations {
            let why =
                format!("{name} needs a vertex shader - without one, only a vec2 has a value");
            fragment.object_to(varying.line, &why);
        }
    }
    Listing::generated(fragment.name(), &text)
}

/// Whether it is a `vec2`, or a block of nothing else.
fn is_coordinates(varying: &Declaration) -> bool {
    let is_block = !varying.members.is_empty();
    let is_made_of_them = is_block && varying.members.iter().all(is_coordinates);
    !varying.is_array && (varying.of == "vec2" || is_made_of_them)
}

/// What the vertex shader calls each `vec2` of a varying. It gives a block no instance's name.
fn names_within(varying: &Declaration) -> Vec<&str> {
    match varying.members.as_slice() {
        [] => vec![&varying.name],
        members => members.iter().map(|member| member.name.as_str()).collect(),
    }
}

fn declare_output(varying: &Declaration, glsl: Glsl) -> String {
    let mut line = String::new();
    if let Some(location) = &varying.location {
        line += &format!("layout(location = {location}) ");
    }
    for word in &varying.qualifiers {
        if SHARED_QUALIFIERS.contains(&word.as_str()) {
            line += &format!("{word} ");
        }
    }
    let storage = if glsl.is_legacy() { "varying" } else { "out" };
    if varying.members.is_empty() {
        return line + &format!("{storage} vec2 {};\n", varying.name);
    }
    let members = varying
        .members
        .iter()
        .map(|member| declare_output(member, glsl));
    let members: String = members.collect();
    line + &format!("out {} {{\n{members}}};\n", varying.name)
}

/// What the fixed-function pipeline would have handed on from a white quad.
fn fixed_function_outputs(fragment: &Scan) -> String {
    let mut lines = String::new();
    if fragment.mentions("gl_TexCoord") > 0 {
        // A greater index is the fragment shader's error, and the driver will say so there.
        for unit in 0..=fragment.last_tex_coord.min(TEXTURE_MATRICES - 1) {
            lines += &format!("    gl_TexCoord[{unit}] = {TEX_COORD};\n");
        }
    }
    if fragment.mentions("gl_Color") > 0 {
        lines += "    gl_FrontColor = vec4(1.0);\n";
    }
    lines
}

/// Makes `fragment` fail where it reads a varying that `vertex` never names.
///
/// NVIDIA links such a pair, and the varying then holds anything. A macro after its declaration turns
/// each use into a name that is not declared, so a use that an `#if` leaves out does no harm.
pub(super) fn hide_unwritten_varyings(vertex: &Listing, fragment: &mut Listing) {
    let vertex_scan = Scan::new(vertex);
    let fragment_scan = Scan::new(fragment);
    let varyings: Vec<_> = fragment_scan.with_storage(Storage::In).collect();

    // From the last up, so that each line is still where the scan found it.
    for varying in varyings.iter().rev() {
        let name = &varying.name;
        let is_matched_by_name = varying.location.is_none() && !name.starts_with("gl_");
        if is_matched_by_name && vertex_scan.mentions(name) == 0 {
            let hiding = format!("#define {name} the_vertex_shader_does_not_write_{name}");
            fragment.insert(varying.line + 1, &hiding);
        }
    }
}

/// Gives an old vertex shader what `glVertex`, `glTexCoord` and the matrix stacks would have.
///
/// Those calls are in no other GL, and in an application's context the stacks are the application's.
/// So each built-in name is replaced by its value.
pub(super) fn supply_built_ins(vertex: &mut Listing, glsl: Glsl) {
    vertex.respell(|word| match word {
        "gl_Vertex" => Some(POSITION),
        "ftransform" => Some("qp_transformed"),
        "gl_Color" => Some("vec4(1.0)"),
        "gl_Normal" => Some("vec3(0.0, 0.0, 1.0)"),
        "gl_NormalMatrix" => Some("mat3(1.0)"),
        "gl_TextureMatrix" => Some(TEXTURE_MATRIX),
        _ if word.starts_with("gl_MultiTexCoord") => Some(TEX_COORD),
        // The inverses and transposes too: all are the identity.
        _ if word.starts_with("gl_ModelView") => Some("mat4(1.0)"),
        _ if word.starts_with("gl_ProjectionMatrix") => Some("mat4(1.0)"),
        _ => None,
    });
    let scan = Scan::new(vertex);
    let mut declarations = String::new();
    if scan.mentions(CORNER) + scan.mentions("qp_transformed") > 0 {
        declarations += &own_variables(glsl);
        declarations += &format!("vec4 qp_transformed() {{ return {POSITION}; }}\n");
    }
    if scan.mentions(TEXTURE_MATRIX) > 0 {
        declarations += &format!("uniform mat4 {TEXTURE_MATRIX}[{TEXTURE_MATRICES}];\n");
    }
    vertex.insert(vertex.after_extensions(), &declarations);
}
