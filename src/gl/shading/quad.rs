//! The classic quad, with all that a vertex shader may ask of each corner.

use glow::HasContext;

use crate::error::{Result, ensure};
use crate::gl::object::{Name, Owned};
use crate::gl::pass::CORNER_ATTRIBUTE;
use crate::gl::{Gl, Program, Texture};

/// What an attribute is given. Each is a row of [`VERTICES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    TexCoord,
    Position,
    Color,
    Normal,
}

/// For each role, its value at the four corners, in the order of a strip of two triangles.
#[rustfmt::skip]
const VERTICES: [[[f32; 4]; 4]; 4] = [
    [[0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [1.0, 1.0, 0.0, 1.0]],
    [[-1.0, -1.0, 0.0, 1.0], [1.0, -1.0, 0.0, 1.0], [-1.0, 1.0, 0.0, 1.0], [1.0, 1.0, 0.0, 1.0]],
    [[1.0, 1.0, 1.0, 1.0]; 4],
    [[0.0, 0.0, 1.0, 0.0]; 4],
];

/// The vertices, and which attribute of one program reads which of their rows.
#[derive(Debug)]
pub(crate) struct Quad {
    buffer: Owned<glow::Buffer>,
    /// A core context draws only with one of these.
    vertex_array: Option<Owned<glow::VertexArray>>,
    attributes: Vec<(u32, Role)>,
}

/// What one draw reads and writes.
pub(crate) struct Drawing<'a> {
    /// Texture `i` is bound to unit `i`.
    pub inputs: &'a [&'a Texture],
    /// The bytes of each uniform block.
    pub blocks: &'a [Vec<u8>],
    pub target: &'a Texture,
    /// How many of the four channels the shader's output has.
    pub channels: usize,
}

impl Gl<'_> {
    /// The names of the attributes that a program reads, each with whether it is a float or a vector
    /// of floats.
    pub fn active_attributes(&self, program: &Program) -> Vec<(String, bool)> {
        use glow::{FLOAT, FLOAT_VEC2, FLOAT_VEC3, FLOAT_VEC4};
        // SAFETY: the gate is held, the program is linked, and each index is below the count.
        let found: Vec<_> = unsafe {
            let indices = 0..self.raw().get_active_attributes(program.raw());
            let ask = |index| self.raw().get_active_attribute(program.raw(), index);
            indices.filter_map(ask).collect()
        };
        let is_floats = |kind| [FLOAT, FLOAT_VEC2, FLOAT_VEC3, FLOAT_VEC4].contains(&kind);
        (found.into_iter())
            .map(|attribute| (attribute.name, is_floats(attribute.atype)))
            .collect()
    }

    /// A quad whose corners give each named attribute of `program` its role.
    pub fn create_quad(&self, program: &Program, roles: &[(String, Role)]) -> Result<Quad> {
        let raw = self.raw();
        let mut attributes = Vec::new();
        for (name, role) in roles {
            // SAFETY: the gate is held, and the program is linked.
            let location = unsafe { raw.get_attrib_location(program.raw(), name) };
            attributes.extend(location.map(|location| (location, *role)));
        }
        // A compatibility context may draw nothing unless the first attribute is on.
        if !attributes.iter().any(|&(at, _)| at == CORNER_ATTRIBUTE) {
            attributes.push((CORNER_ATTRIBUTE, Role::TexCoord));
        }
        ensure!(
            attributes.len() == 1 || self.driver.system.may_set_any_attribute(),
            Unsupported,
            "in an application's context with no vertex arrays, a vertex shader can have only one attribute"
        );

        // SAFETY: the gate is held, and vertex arrays are used only where the profile has them.
        // glow passes the slice's length.
        let quad = unsafe {
            let buffer = self.own(raw.create_buffer(), Name::Buffer)?;
            raw.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.raw));
            let bytes = bytemuck::bytes_of(&VERTICES);
            raw.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::STATIC_DRAW);
            let vertex_array = match self.caps().profile.is_legacy() {
                true => None,
                false => Some(self.own(raw.create_vertex_array(), Name::VertexArray)?),
            };
            Quad {
                buffer,
                vertex_array,
                attributes,
            }
        };
        self.check("creating the quad").map(|()| quad)
    }

    /// Clears the target, and draws the quad over it with the program in use.
    pub fn draw_quad(&self, quad: &Quad, drawing: &Drawing<'_>) -> Result<()> {
        let raw = self.raw();
        let target = drawing.target;
        self.order(&[drawing.inputs, &[target]], None);
        self.bind_framebuffer_of(target)?;
        let _blocks = self.bind_blocks(drawing.blocks)?;
        // A fragment that is discarded leaves zeros. GL leaves the channels that an output lacks
        // undefined, so those are not written, and an alpha among them is opaque.
        let is_partial = drawing.channels < 4;
        self.clear(if is_partial { 1.0 } else { 0.0 });
        if is_partial {
            self.write_only(drawing.channels);
        }
        self.point_at(quad);
        let displaced = self.bind_units(drawing.inputs);

        let [width, height] = target.key.texels.map(|side| side as i32);
        // SAFETY: the gate is held. Each enabled attribute reads four corners of the quad's buffer.
        unsafe {
            raw.viewport(0, 0, width, height);
            raw.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);

            // Other passes expect no attribute but their own.
            for &(location, _) in &quad.attributes {
                raw.disable_vertex_attrib_array(location);
            }
            for (unit, texture) in displaced {
                raw.active_texture(unit);
                raw.bind_texture(glow::TEXTURE_RECTANGLE, texture);
            }
            raw.active_texture(glow::TEXTURE0);
        }
        if is_partial {
            self.write_only(4);
        }
        self.check("running a shader")
    }

    /// Has draws write only the first channels of the first render target.
    fn write_only(&self, channels: usize) {
        let raw = self.raw();
        let [red, green, blue, alpha] = [0, 1, 2, 3].map(|channel| channel < channels);
        // SAFETY: the gate is held, and `load` has seen that the context has the call which it needs.
        unsafe {
            // The plain call would also change the masks of targets that the guard does not keep.
            match self.caps().identity.has_masks_by_target() {
                true => raw.color_mask_draw_buffer(0, red, green, blue, alpha),
                false => raw.color_mask(red, green, blue, alpha),
            }
        }
    }

    /// Clears the bound framebuffer to black. No other pass clears, so the guard does not keep the
    /// colour, and it is put back here.
    fn clear(&self, alpha: f32) {
        let raw = self.raw();
        let mut before = [0.0; 4];
        // SAFETY: the gate is held, and the colour is four floats.
        unsafe {
            raw.get_parameter_f32_slice(glow::COLOR_CLEAR_VALUE, &mut before);
            raw.clear_color(0.0, 0.0, 0.0, alpha);
            raw.clear(glow::COLOR_BUFFER_BIT);
            let [red, green, blue, alpha] = before;
            raw.clear_color(red, green, blue, alpha);
        }
    }

    fn point_at(&self, quad: &Quad) {
        let raw = self.raw();
        // SAFETY: the gate is held. With the buffer bound, each start is an offset into it, and a
        // whole row of `VERTICES` follows.
        unsafe {
            if let Some(array) = &quad.vertex_array {
                raw.bind_vertex_array(Some(array.raw));
            }
            raw.bind_buffer(glow::ARRAY_BUFFER, Some(quad.buffer.raw));
            for &(location, role) in &quad.attributes {
                let start = role as usize * size_of_val(&VERTICES[0]);
                raw.vertex_attrib_pointer_f32(location, 4, glow::FLOAT, false, 0, start as i32);
                raw.enable_vertex_attrib_array(location);
            }
        }
    }

    /// Binds texture `i` to unit `i`. The guard keeps a rectangle's binding only on the first unit, so
    /// this returns the rectangles that it displaced, each with its unit.
    fn bind_units(&self, textures: &[&Texture]) -> Vec<(u32, Option<glow::Texture>)> {
        let raw = self.raw();
        let mut displaced = Vec::new();
        for (unit, texture) in (glow::TEXTURE0..).zip(textures) {
            // SAFETY: the gate is held, and a context that made a rectangle has that binding.
            unsafe {
                raw.active_texture(unit);
                if texture.is_rectangle() {
                    let before = raw.get_parameter_texture(glow::TEXTURE_BINDING_RECTANGLE);
                    displaced.push((unit, before));
                }
                raw.bind_texture(texture.target, Some(texture.name.raw));
            }
        }
        displaced
    }
}
