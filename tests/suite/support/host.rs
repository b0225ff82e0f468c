//! An application's own GL context, made with glutin on the EGL device that quadpass would choose.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::sync::OnceLock;

use glow::HasContext;
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::prelude::*;
use quadpass::{Context, ContextBuilder, Profile};

use crate::machine;

/// The kinds of context that an application may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Core,
    Compatibility,
    Es,
}

impl Kind {
    /// The kind on which a profile is at home.
    pub fn of(profile: Profile) -> Self {
        match profile {
            Profile::Gl43 | Profile::Gl33 => Self::Core,
            Profile::Gl21 => Self::Compatibility,
            _ => Self::Es,
        }
    }

    /// Whether this machine has such a context, going by the least that opens on one.
    pub fn opens(self) -> bool {
        machine::opens(match self {
            Self::Core => Profile::Gl33,
            Self::Compatibility => Profile::Gl21,
            Self::Es => Profile::Gles2Rgba8,
        })
    }
}

pub struct Host {
    pub gl: glow::Context,
    pub kind: Kind,
    context: PossiblyCurrentContext,
}

/// The first GPU that works, or else the software renderer.
fn display() -> &'static Display {
    static DISPLAY: OnceLock<Display> = OnceLock::new();
    DISPLAY.get_or_init(|| {
        let mut devices: Vec<_> = Device::query_devices().unwrap().collect();
        devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software"));
        // SAFETY: no native display is passed.
        let open = |device| unsafe { Display::with_device(device, None) }.ok();
        devices.iter().find_map(open).expect("an EGL device")
    })
}

/// A driver may give a core context no more than the version that was asked for.
fn core_version() -> Version {
    if machine::opens(Profile::Gl43) {
        Version::new(4, 3)
    } else {
        Version::new(3, 3)
    }
}

impl Host {
    /// A new context, which is left current.
    pub fn new(kind: Kind) -> Self {
        let (api, attributes) = match kind {
            Kind::Core => (
                Api::OPENGL,
                ContextAttributesBuilder::new()
                    .with_profile(GlProfile::Core)
                    .with_context_api(ContextApi::OpenGl(Some(core_version()))),
            ),
            Kind::Compatibility => (
                Api::OPENGL,
                ContextAttributesBuilder::new()
                    .with_profile(GlProfile::Compatibility)
                    .with_context_api(ContextApi::OpenGl(Some(Version::new(2, 1)))),
            ),
            Kind::Es => (
                Api::GLES2,
                ContextAttributesBuilder::new()
                    .with_context_api(ContextApi::Gles(Some(Version::new(2, 0)))),
            ),
        };
        let template = ConfigTemplateBuilder::new()
            .with_api(api)
            .with_surface_type(ConfigSurfaceTypes::PBUFFER)
            .with_depth_size(0)
            .with_stencil_size(0);
        // SAFETY: no window is passed, and the context is current when glow loads its functions.
        unsafe {
            let mut configs = display().find_configs(template.build()).unwrap();
            let context = display()
                .create_context(&configs.next().unwrap(), &attributes.build(None))
                .unwrap()
                .make_current_surfaceless()
                .unwrap();
            let gl =
                glow::Context::from_loader_function_cstr(|name| display().get_proc_address(name));
            Self { gl, kind, context }
        }
    }

    pub fn make_current(&self) {
        self.context.make_current_surfaceless().unwrap();
    }

    pub fn is_current(&self) -> bool {
        self.context.is_current()
    }

    pub fn proc_address(&self, name: &CStr) -> *const c_void {
        display().get_proc_address(name)
    }

    /// Adopts this context. The test must keep it current for every call on the result.
    pub fn adopt(&self, builder: &ContextBuilder) -> quadpass::Result<Context> {
        self.make_current();
        // SAFETY: the loader is this context's, which the test keeps current.
        unsafe { builder.adopt(|name| self.proc_address(name)) }
    }

    /// Takes one pending GL error, or `NO_ERROR`.
    pub fn error(&self) -> u32 {
        // SAFETY: every context has `glGetError`.
        unsafe { self.gl.get_error() }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // EGL keeps a destroyed context for as long as it is current.
        if self.is_current() {
            self.context.make_not_current_in_place().unwrap();
        }
    }
}
