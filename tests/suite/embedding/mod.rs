//! quadpass inside an application's own GL context.

// The tests play the application, with one kind of unsafety throughout: GL calls on a context that
// is current, with slices as long as the calls need.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

/// Calls a GL function that glow lacks. Each argument comes with its type.
macro_rules! call {
    ($host:expr, $name:literal $(, $argument:expr => $kind:ty)*) => {{
        let address = $host.proc_address($name);
        assert!(!address.is_null(), "{:?}", $name);
        std::mem::transmute::<*const std::ffi::c_void, extern "system" fn($($kind),*)>(address)($($argument),*)
    }};
}

mod canvas;
mod hostile;
mod lifetime;
mod scopes;
mod snapshot;
mod state;
mod textures;

use std::ffi::{CStr, c_char, c_void};
use std::sync::OnceLock;

use glow::HasContext;
use quadpass::{Context, ContextBuilder, Profile};

use crate::support::host::{Host, Kind};

/// What a loader hides, to reach the code for older drivers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Hidden {
    Nothing,
    VertexArrays,
    /// Everything after ES 3.0, which cannot be asked about a texture.
    NewerEs,
}

#[derive(Clone, Copy, Debug)]
struct Setup {
    kind: Kind,
    profile: Profile,
    hidden: Hidden,
}

/// Each profile on its own kind of context, and a few more, as far as `machine` chooses them.
fn setups() -> impl Iterator<Item = Setup> {
    let plain = Profile::ALL
        .iter()
        .map(|&profile| (Kind::of(profile), profile, Hidden::Nothing));
    let more = [
        (Kind::Compatibility, Profile::Gl43, Hidden::Nothing),
        (Kind::Compatibility, Profile::Gl21, Hidden::VertexArrays),
        (Kind::Es, Profile::Gles2, Hidden::VertexArrays),
        (Kind::Es, Profile::Gles3, Hidden::NewerEs),
    ];
    plain
        .chain(more)
        .filter(|&(kind, profile, _)| crate::machine::is_chosen(profile) && kind.opens())
        .map(|(kind, profile, hidden)| Setup {
            kind,
            profile,
            hidden,
        })
        // Shown only if the test fails.
        .inspect(|setup| println!("{setup:?}"))
}

type GetString = extern "system" fn(u32) -> *const c_char;
static GET_STRING: OnceLock<GetString> = OnceLock::new();

extern "system" fn get_string_of_es_3_0(name: u32) -> *const c_char {
    match name {
        glow::VERSION => c"OpenGL ES 3.0".as_ptr(),
        _ => GET_STRING.get().unwrap()(name),
    }
}

impl Setup {
    fn adopt(self, host: &Host, builder: ContextBuilder) -> Context {
        let loader = |name: &CStr| {
            let (text, address) = (name.to_str().unwrap(), host.proc_address(name));
            match self.hidden {
                Hidden::VertexArrays if text.contains("VertexArray") => std::ptr::null(),
                Hidden::NewerEs if text.contains("GetTexLevel") => std::ptr::null(),
                Hidden::NewerEs if text == "glGetString" => {
                    GET_STRING.get_or_init(|| unsafe {
                        std::mem::transmute::<*const c_void, GetString>(address)
                    });
                    get_string_of_es_3_0 as *const c_void
                }
                _ => address,
            }
        };
        unsafe { builder.profile(self.profile).adopt(loader) }.unwrap()
    }

    fn open(self) -> (Host, Context) {
        let host = Host::new(self.kind);
        let gpu = self.adopt(&host, Context::builder());
        (host, gpu)
    }
}

impl Host {
    fn reaches(&self, gl: (u32, u32), es: (u32, u32)) -> bool {
        let version = self.gl.version();
        (version.major, version.minor) >= if version.is_embedded { es } else { gl }
    }

    fn has(&self, extension: &str) -> bool {
        self.gl.supported_extensions().contains(extension)
    }

    fn forget_errors(&self) {
        while self.error() != glow::NO_ERROR {}
    }
}
