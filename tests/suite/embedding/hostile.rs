//! The worst state that an application could leave behind.
//!
//! What a context lacks mostly just raises an error, so little here asks first. But NVIDIA's ES
//! obeys some of the desktop's names, which no ES application may use.

use glow::HasContext;

use crate::support::host::{Host, Kind};

const NEVER: (u32, u32) = (u32::MAX, 0);

pub const SWITCHES: [u32; 22] = [
    glow::BLEND,
    glow::CULL_FACE,
    glow::DEPTH_TEST,
    glow::DEPTH_CLAMP,
    glow::STENCIL_TEST,
    glow::SCISSOR_TEST,
    glow::DITHER,
    glow::COLOR_LOGIC_OP,
    glow::RASTERIZER_DISCARD,
    glow::POLYGON_SMOOTH,
    glow::POLYGON_OFFSET_FILL,
    glow::SAMPLE_COVERAGE,
    glow::SAMPLE_ALPHA_TO_COVERAGE,
    glow::SAMPLE_ALPHA_TO_ONE,
    glow::SAMPLE_MASK,
    glow::SAMPLE_SHADING,
    glow::PRIMITIVE_RESTART,
    glow::CLIP_DISTANCE0,
    glow::CLIP_DISTANCE5,
    // The alpha test, fog and polygon stipple.
    0x0BC0,
    0x0B60,
    0x0B42,
];

pub const PIXEL_STORE: [(u32, i32); 14] = [
    (glow::PACK_ALIGNMENT, 8),
    (glow::PACK_ROW_LENGTH, 1000),
    (glow::PACK_SKIP_ROWS, 3),
    (glow::PACK_SKIP_PIXELS, 5),
    (glow::PACK_SWAP_BYTES, 1),
    (glow::UNPACK_ALIGNMENT, 8),
    (glow::UNPACK_ROW_LENGTH, 999),
    (glow::UNPACK_SKIP_ROWS, 2),
    (glow::UNPACK_SKIP_PIXELS, 7),
    (glow::UNPACK_SKIP_IMAGES, 1),
    (glow::UNPACK_IMAGE_HEIGHT, 11),
    (glow::UNPACK_SWAP_BYTES, 1),
    // `PACK_INVERT_MESA` and `PACK_REVERSE_ROW_ORDER_ANGLE`.
    (0x8758, 1),
    (0x93A4, 1),
];

const DESKTOP_ONLY: [u32; 10] = [
    glow::COLOR_LOGIC_OP,
    glow::POLYGON_SMOOTH,
    glow::SAMPLE_ALPHA_TO_ONE,
    glow::PRIMITIVE_RESTART,
    0x0BC0,
    0x0B60,
    0x0B42,
    glow::PACK_SWAP_BYTES,
    glow::UNPACK_SWAP_BYTES,
    glow::QUERY_BUFFER,
];

const RED_SCALE: u32 = 0x0D14;
const GREEN_BIAS: u32 = 0x0D19;
const MAP_COLOR: u32 = 0x0D10;

impl Host {
    fn may_use(&self, name: u32) -> bool {
        self.kind != Kind::Es || !DESKTOP_ONLY.contains(&name)
    }

    pub(super) fn turn_hostile(&self) {
        unsafe {
            self.bind_objects();
            self.spoil_drawing();
            if self.kind == Kind::Compatibility {
                self.spoil_fixed_function();
            }
            for (name, value) in PIXEL_STORE
                .into_iter()
                .filter(|&(name, _)| self.may_use(name))
            {
                self.gl.pixel_store_i32(name, value);
            }
        }
        self.forget_errors();
    }

    /// Undoes as much as lets the application read its own textures.
    pub(super) fn allow_reading(&self) {
        unsafe {
            for (name, value) in PIXEL_STORE {
                self.gl.pixel_store_i32(name, i32::from(value == 8));
            }
            self.gl.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
            if self.kind == Kind::Compatibility {
                for (name, value) in [(RED_SCALE, 1.0), (GREEN_BIAS, 0.0), (MAP_COLOR, 0.0)] {
                    call!(self, c"glPixelTransferf", name => u32, value => f32);
                }
            }
        }
        self.forget_errors();
    }

    unsafe fn spoil_drawing(&self) {
        let gl = &self.gl;
        unsafe {
            SWITCHES
                .into_iter()
                .filter(|&switch| self.may_use(switch))
                .for_each(|switch| gl.enable(switch));
            gl.blend_func(glow::ZERO, glow::ONE);
            gl.cull_face(glow::FRONT_AND_BACK);
            gl.depth_func(glow::NEVER);
            gl.stencil_func(glow::NEVER, 0, 0);
            gl.scissor(0, 0, 1, 1);
            gl.viewport(3, 4, 5, 6);
            gl.color_mask(false, true, false, false);
            call!(self, c"glSampleCoverage", 0.0 => f32, 0 => u8);
            if self.reaches((3, 0), (3, 2)) {
                gl.disable_draw_buffer(glow::BLEND, 2);
                gl.color_mask_draw_buffer(1, true, false, false, true);
            }
            if self.kind != Kind::Es {
                call!(self, c"glLogicOp", glow::CLEAR => u32);
                gl.polygon_mode(glow::FRONT_AND_BACK, glow::LINE);
                call!(self, c"glClampColor", glow::CLAMP_READ_COLOR => u32, 1 => u32);
            }
            if self.reaches((4, 1), NEVER) {
                call!(self, c"glViewportIndexedfv", 3 => u32, &[0.5, 1.0, 7.0, 9.0] => &[f32; 4]);
                gl.disable_draw_buffer(glow::SCISSOR_TEST, 1);
            }
            let (origin, depth) = (glow::UPPER_LEFT, glow::ZERO_TO_ONE);
            if self.has("GL_ARB_clip_control") {
                call!(self, c"glClipControl", origin => u32, depth => u32);
            } else if self.has("GL_EXT_clip_control") {
                call!(self, c"glClipControlEXT", origin => u32, depth => u32);
            }
        }
    }

    unsafe fn spoil_fixed_function(&self) {
        const CLAMP_FRAGMENT_COLOR: u32 = 0x891B;
        const COLOR_ARRAY: u32 = 0x8076;
        unsafe {
            self.gl.polygon_mode(glow::BACK, glow::POINT);
            call!(self, c"glAlphaFunc", glow::NEVER => u32, 0.0 => f32);
            call!(self, c"glClampColor", CLAMP_FRAGMENT_COLOR => u32, 1 => u32);
            call!(self, c"glClipPlane", glow::CLIP_DISTANCE0 => u32, &[0.0, 0.0, 0.0, -1.0] => &[f64; 4]);
            call!(self, c"glEnableClientState", COLOR_ARRAY => u32);
            for (name, value) in [(RED_SCALE, 0.5), (GREEN_BIAS, 0.25), (MAP_COLOR, 1.0)] {
                call!(self, c"glPixelTransferf", name => u32, value => f32);
            }
        }
    }

    unsafe fn bind_objects(&self) {
        let gl = &self.gl;
        let buffer = |target| unsafe {
            gl.bind_buffer(target, gl.create_buffer().ok());
            gl.buffer_data_size(target, 64, glow::STATIC_DRAW);
        };
        unsafe {
            if self.kind == Kind::Compatibility {
                // Before an unpack buffer turns the address into an offset.
                call!(self, c"glPolygonStipple", &[0; 128] => &[u8; 128]);
            }
            for target in [glow::FRAMEBUFFER, glow::READ_FRAMEBUFFER] {
                gl.bind_framebuffer(target, gl.create_framebuffer().ok());
            }
            if self.reaches((3, 0), (3, 0)) {
                gl.bind_vertex_array(gl.create_vertex_array().ok());
            }
            for index in [0, 2] {
                buffer(glow::ARRAY_BUFFER);
                gl.vertex_attrib_pointer_f32(index, 3, glow::SHORT, true, 8, 16);
                if self.reaches((3, 3), (3, 0)) {
                    gl.vertex_attrib_divisor(index, 1);
                }
            }
            gl.enable_vertex_attrib_array(2);
            buffer(glow::ARRAY_BUFFER);
            buffer(glow::PIXEL_PACK_BUFFER);
            buffer(glow::PIXEL_UNPACK_BUFFER);
            if self.may_use(glow::QUERY_BUFFER) {
                buffer(glow::QUERY_BUFFER);
            }
            self.bind_textures();
            self.bind_program();
        }
    }

    unsafe fn bind_textures(&self) {
        let gl = &self.gl;
        unsafe {
            for unit in [0, 1, 2, 7, 3] {
                gl.active_texture(glow::TEXTURE0 + unit);
                for target in [
                    glow::TEXTURE_2D_ARRAY,
                    glow::TEXTURE_RECTANGLE,
                    glow::TEXTURE_2D,
                ] {
                    gl.bind_texture(target, gl.create_texture().ok());
                }
                if self.reaches((3, 3), (3, 0)) {
                    // Its default filter wants mipmaps, which would leave any texture incomplete.
                    gl.bind_sampler(unit, gl.create_sampler().ok());
                }
            }
            if self.reaches((4, 3), (3, 1)) {
                let image = gl.get_parameter_texture(glow::TEXTURE_BINDING_2D);
                gl.tex_storage_2d(glow::TEXTURE_2D, 2, glow::R32F, 2, 2);
                gl.bind_image_texture(0, image, 1, false, 0, glow::READ_WRITE, glow::R32F);

                // A whole buffer, a range of one, and last another on the plain target.
                let target = glow::SHADER_STORAGE_BUFFER;
                let storage = gl.create_buffer().ok();
                gl.bind_buffer_base(target, 0, storage);
                gl.buffer_data_size(target, 1024, glow::STATIC_DRAW);
                gl.bind_buffer_range(target, 1, storage, 256, 64);
                gl.bind_buffer(target, gl.create_buffer().ok());
            }
        }
    }

    unsafe fn bind_program(&self) {
        let gl = &self.gl;
        let version = match self.kind {
            Kind::Core => "330",
            Kind::Compatibility => "120",
            Kind::Es => "100",
        };
        unsafe {
            let program = gl.create_program().unwrap();
            for (stage, body) in [
                (glow::VERTEX_SHADER, "gl_Position = vec4(0.0);"),
                (glow::FRAGMENT_SHADER, "discard;"),
            ] {
                let shader = gl.create_shader(stage).unwrap();
                gl.shader_source(
                    shader,
                    &format!("#version {version}\nvoid main() {{ {body} }}"),
                );
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            assert!(gl.get_program_link_status(program));
            gl.use_program(Some(program));
            if self.reaches((4, 1), (3, 1)) {
                let mut pipeline = 0;
                call!(self, c"glGenProgramPipelines", 1 => i32, &mut pipeline => &mut u32);
                call!(self, c"glBindProgramPipeline", pipeline => u32);
            }
        }
    }
}
