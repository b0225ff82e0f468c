//! A host's context, adopted through a loader that puts [`hooks`](super::hooks) in between.

use std::ffi::{CStr, CString, c_char};

use glow::HasContext;
use quadpass::{Context, ContextBuilder, Profile};

use super::hooks::{Address, HOOKS, State, state};
use crate::support::host::{Host, Kind};

/// What the loader answers for a function that the driver is not to have.
#[derive(Clone, Copy, Debug)]
pub enum Absent {
    Null,
    /// An address all the same, as EGL and GLX give. Calling it is a complaint.
    Trap,
}

/// A thread has one at a time, which is current for as long as it lives.
pub struct Shim {
    pub host: Host,
    profile: Profile,
    functions: Option<(Vec<&'static str>, Absent)>,
}

fn complain(message: String) {
    state(|state| state.complaints.push(message));
}

extern "system" fn trap() -> usize {
    complain("a withheld function was called".into());
    0
}

type DebugCallback = extern "system" fn(u32, u32, u32, u32, i32, *const c_char, Address);

extern "system" fn debug(
    _: u32,
    kind: u32,
    _: u32,
    _: u32,
    _: i32,
    text: *const c_char,
    _: Address,
) {
    if matches!(
        kind,
        glow::DEBUG_TYPE_ERROR | glow::DEBUG_TYPE_UNDEFINED_BEHAVIOR
    ) {
        // SAFETY: the message ends in NUL.
        complain(unsafe { CStr::from_ptr(text) }.to_string_lossy().into());
    }
}

impl Shim {
    /// The real driver, on the kind of context that `profile` is at home on.
    pub fn new(profile: Profile) -> Self {
        println!("on {profile}");
        let host = Host::new(Kind::of(profile));
        let find = |name| host.proc_address(&CString::new(format!("gl{name}")).unwrap());
        let real = HOOKS.iter().map(|&(name, _)| (name, find(name))).collect();
        state(|state| {
            *state = State {
                real,
                ..State::default()
            }
        });
        assert!(host.gl.supported_extensions().contains("GL_KHR_debug"));
        // SAFETY: the context is current and has `KHR_debug`, whose signatures these are. Output is
        // synchronous, so the callback runs on this thread.
        unsafe {
            let set: unsafe extern "system" fn(DebugCallback, Address) =
                std::mem::transmute(find("DebugMessageCallback"));
            set(debug, std::ptr::null());
            host.gl.enable(glow::DEBUG_OUTPUT);
            host.gl.enable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
        }
        Self {
            host,
            profile,
            functions: None,
        }
    }

    /// Has the driver claim this version, and these extensions alone.
    pub fn claim(&self, version: &str, extensions: &str) {
        let text = |text: &str| CString::new(text).unwrap();
        let list: Vec<_> = extensions.split_whitespace().map(text).collect();
        state(|state| {
            state.strings.insert(glow::VERSION, text(version));
            state.strings.insert(glow::EXTENSIONS, text(extensions));
            state
                .integers
                .insert(glow::NUM_EXTENSIONS, list.len() as i32);
            state.extensions = Some(list);
        });
    }

    /// Withholds every function that none of these lists names.
    pub fn supply_only(&mut self, lists: &[&'static str], absent: Absent) {
        let names = lists.iter().flat_map(|list| list.split_whitespace());
        self.functions = Some((names.collect(), absent));
    }

    fn find(&self, name: &CStr) -> Address {
        let bare = name.to_str().unwrap().strip_prefix("gl").unwrap();
        let plain = (["EXT", "ARB", "KHR"].iter())
            .find_map(|suffix| bare.strip_suffix(suffix))
            .unwrap_or(bare);
        match (&self.functions, HOOKS.iter().find(|hook| hook.0 == plain)) {
            (Some((names, absent)), _) if !names.contains(&bare) => match absent {
                Absent::Null => std::ptr::null(),
                Absent::Trap => trap as Address,
            },
            (_, Some(&(_, hook))) => hook,
            _ => self.host.proc_address(name),
        }
    }

    /// Adopts the context. The result must not be used once the shim is gone.
    pub fn adopt(&self, builder: ContextBuilder) -> quadpass::Result<Context> {
        // SAFETY: the context is current while the shim lives, and each hook has its function's
        // signature. A trap ignores its arguments, which the caller clears up on Linux.
        unsafe { builder.adopt(|name| self.find(name)) }
    }

    /// Adopts the context as the profile that it was made for.
    pub fn open(&self) -> quadpass::Result<Context> {
        self.adopt(Context::builder().profile(self.profile))
    }

    /// Asserts that the real driver has found nothing to object to since the last call.
    #[track_caller]
    pub fn assert_no_complaints(&self, what: impl std::fmt::Debug) {
        let complaints = state(|state| std::mem::take(&mut state.complaints));
        assert!(complaints.is_empty(), "{what:?}: {complaints:#?}");
        assert_eq!(self.host.error(), glow::NO_ERROR, "{what:?}");
    }

    /// The objects made through the loader, and not yet deleted.
    pub fn objects(&self) -> usize {
        state(|state| state.objects.len())
    }
}

#[test]
#[should_panic(expected = "GL_INVALID_ENUM")]
fn debug_output_is_heard() {
    let shim = Shim::new(*crate::machine::profiles().last().unwrap());
    // SAFETY: the context is current, and a wrong name only raises an error.
    unsafe { shim.host.gl.enable(0xdead) };
    shim.assert_no_complaints("a wrong name");
}
