//! The GL functions that the shim stands in for, and what they note and fake on this thread.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::{CString, c_char, c_void};
use std::ptr::null;
use std::rc::Rc;

use glow::{CONTEXT_LOST, GUILTY_CONTEXT_RESET, NO_ERROR, OUT_OF_MEMORY};

pub type Address = *const c_void;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// At an allocation, or at a later use: drivers put off finding the memory.
    OutOfMemory,
    /// A buffer's contents are lost while it is mapped, which only `glUnmapBuffer` tells.
    Corrupt,
    Incomplete,
    /// These two go on failing, for as long as they are armed.
    Compile,
    Link,
    /// As `KHR_robustness` has it: every later command does nothing, and raises an error.
    Lost,
    /// As `ARB_robustness` allows: nothing but the reset status tells.
    LostSilently,
}

/// Says whether a program of these shaders links.
pub type Judge = Rc<dyn Fn(&[String]) -> bool>;

#[derive(Default)]
pub struct State {
    /// The driver's own functions, by their names without the `gl`.
    pub real: HashMap<&'static str, Address>,
    pub strings: HashMap<u32, CString>,
    pub extensions: Option<Vec<CString>>,
    pub integers: HashMap<u32, i32>,
    pub rewrite: Option<fn(&str) -> String>,
    /// Picks, by its last shader's text, a program whose draws and dispatches do nothing.
    pub skips: Option<fn(&str) -> bool>,
    pub judge: Option<Judge>,
    /// The programs that the judge has refused.
    pub refused: HashSet<u32>,
    /// How many float textures one framebuffer can have.
    pub float_targets: Option<usize>,
    /// How many layers have been attached since the last framebuffer was checked.
    pub layers: usize,
    pub texts: HashMap<u32, String>,
    /// The text of each program's shaders, and the program in use.
    pub programs: HashMap<u32, Vec<String>>,
    pub program: u32,
    /// Compiles and draws nothing, and says that all went well.
    pub dry: bool,
    pub unlinked: HashSet<u32>,
    /// A fault, and how many of its chances to let pass.
    pub armed: Option<(Fault, usize)>,
    /// The fault that came, and in which function.
    pub struck: Option<(Fault, &'static str)>,
    pub flag: u32,
    /// Each shader's kind and text.
    pub sources: BTreeSet<(u32, String)>,
    pub shader_kinds: HashMap<u32, u32>,
    pub longest_side: i32,
    pub objects: HashSet<(&'static str, usize)>,
    /// Real GL errors, debug-output errors, and calls to withheld functions.
    pub complaints: Vec<String>,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

pub fn state<R>(work: impl FnOnce(&mut State) -> R) -> R {
    STATE.with_borrow_mut(work)
}

impl State {
    fn is_lost(&self) -> bool {
        matches!(self.struck, Some((Fault::Lost | Fault::LostSilently, _)))
    }

    fn skips_launch(&self) -> bool {
        let text = self
            .programs
            .get(&self.program)
            .and_then(|shaders| shaders.last());
        self.skips
            .zip(text)
            .is_some_and(|(skips, text)| skips(text))
    }

    /// Whether the call `name`, where `possible` can happen and a loss too, is to fail.
    fn fails(&mut self, name: &'static str, possible: Fault) -> bool {
        if let Some((fault, skip)) = self.armed
            && (fault == possible || matches!(fault, Fault::Lost | Fault::LostSilently))
        {
            self.armed = skip.checked_sub(1).map(|skip| (fault, skip));
            if skip == 0 {
                self.struck = Some((fault, name));
                // Otherwise the op would only go on in another form.
                if matches!(fault, Fault::Compile | Fault::Link) {
                    self.armed = Some((fault, 0));
                }
                if fault == Fault::OutOfMemory {
                    self.flag = OUT_OF_MEMORY;
                }
                return true;
            }
        }
        self.is_lost()
    }
}

fn fails(name: &'static str, possible: Fault) -> bool {
    state(|state| state.fails(name, possible))
}

fn note(kind: &'static str, name: usize, exists: bool) {
    state(|state| match exists {
        true => state.objects.insert((kind, name)),
        false => state.objects.remove(&(kind, name)),
    });
}

/// Defines the stand-ins. In a body, `real` is the driver's function.
macro_rules! hooks {
    ($real:ident: $($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {
        pub const HOOKS: &[(&str, Address)] = &[$((stringify!($name), {
            unsafe extern "system" fn hook($($argument: $type),*) $(-> $result)? {
                let address = state(|state| state.real[stringify!($name)]);
                // SAFETY: the signature is the specification's, and the caller's arguments are
                // valid for the function that this stands in for.
                unsafe {
                    #[allow(unused_variables)]
                    let $real = std::mem::transmute::<
                        Address,
                        unsafe extern "system" fn($($type),*) $(-> $result)?,
                    >(address);
                    $body
                }
            }
            hook as Address
        })),*];
    };
}

/// Has a readback that did not happen give floats of 1. A compaction that asks how many
/// elements it keeps then goes on to its later shaders.
///
/// # Safety
/// `data` must be null, for the start of a pixel buffer, or have room for so many texels.
unsafe fn read_ones(texels: usize, kind: u32, data: Address) {
    let floats = if kind == glow::FLOAT {
        4 * texels
    } else {
        texels
    };
    for index in (0..floats).filter(|_| !data.is_null()) {
        // SAFETY: the caller's promise.
        unsafe {
            data.cast_mut()
                .cast::<f32>()
                .add(index)
                .write_unaligned(1.0)
        };
    }
}

/// The body of a command that may run out of memory, and then does nothing.
macro_rules! allocating {
    ($name:literal, $call:expr) => {
        if !fails($name, Fault::OutOfMemory) && !state(|state| state.dry) {
            $call
        }
    };
}

/// The body of a `glGen*` or `glDelete*`.
macro_rules! naming {
    ($kind:literal, $exists:literal, $real:ident($count:ident, $names:ident)) => {{
        $real($count, $names);
        for &name in std::slice::from_raw_parts($names, $count as usize) {
            note($kind, name as usize, $exists);
        }
    }};
}

hooks! { real:
    GetError() -> u32 {
        let raised = real();
        state(|state| {
            if raised != NO_ERROR {
                state.complaints.push(format!("GL error {raised:#x}"));
                return raised;
            }
            match state.struck {
                Some((Fault::Lost, _)) => CONTEXT_LOST,
                _ => std::mem::take(&mut state.flag),
            }
        })
    }
    GetGraphicsResetStatus() -> u32 {
        if state(|state| state.is_lost()) { GUILTY_CONTEXT_RESET } else { NO_ERROR }
    }
    GetString(name: u32) -> *const c_char {
        state(|state| state.strings.get(&name).map(|text| text.as_ptr())).unwrap_or_else(|| real(name))
    }
    GetStringi(name: u32, index: u32) -> *const c_char {
        state(|state| Some(state.extensions.as_ref()?[index as usize].as_ptr()))
            .unwrap_or_else(|| real(name, index))
    }
    GetIntegerv(name: u32, values: *mut i32) {
        match state(|state| state.integers.get(&name).copied()) {
            Some(value) => *values = value,
            None => real(name, values),
        }
    }

    GenTextures(n: i32, names: *mut u32) { naming!("texture", true, real(n, names)) }
    DeleteTextures(n: i32, names: *mut u32) { naming!("texture", false, real(n, names)) }
    GenBuffers(n: i32, names: *mut u32) { naming!("buffer", true, real(n, names)) }
    DeleteBuffers(n: i32, names: *mut u32) { naming!("buffer", false, real(n, names)) }
    GenFramebuffers(n: i32, names: *mut u32) { naming!("framebuffer", true, real(n, names)) }
    DeleteFramebuffers(n: i32, names: *mut u32) { naming!("framebuffer", false, real(n, names)) }
    GenVertexArrays(n: i32, names: *mut u32) { naming!("vertex array", true, real(n, names)) }
    DeleteVertexArrays(n: i32, names: *mut u32) { naming!("vertex array", false, real(n, names)) }
    GenQueries(n: i32, names: *mut u32) { naming!("query", true, real(n, names)) }
    DeleteQueries(n: i32, names: *mut u32) { naming!("query", false, real(n, names)) }
    CreateShader(kind: u32) -> u32 {
        if fails("CreateShader", Fault::OutOfMemory) { return 0; }
        let name = real(kind);
        note("shader", name as usize, true);
        state(|state| state.shader_kinds.insert(name, kind));
        name
    }
    DeleteShader(name: u32) { note("shader", name as usize, false); real(name) }
    CreateProgram() -> u32 {
        if fails("CreateProgram", Fault::OutOfMemory) { return 0; }
        let name = real();
        note("program", name as usize, true);
        // The name may be that of a program since deleted.
        state(|state| (state.programs.remove(&name), state.refused.remove(&name)));
        name
    }
    DeleteProgram(name: u32) { note("program", name as usize, false); real(name) }
    FenceSync(condition: u32, flags: u32) -> Address {
        if fails("FenceSync", Fault::OutOfMemory) { return null(); }
        let fence = real(condition, flags);
        note("fence", fence.addr(), true);
        fence
    }
    DeleteSync(fence: Address) { note("fence", fence.addr(), false); real(fence) }

    TexImage2D(a: u32, b: i32, c: i32, w: i32, h: i32, d: i32, e: u32, f: u32, data: Address) {
        state(|state| state.longest_side = state.longest_side.max(w).max(h));
        if f == glow::FLOAT && state(|state| state.float_targets == Some(0)) {
            return state(|state| state.flag = glow::INVALID_ENUM);
        }
        if !fails("TexImage2D", Fault::OutOfMemory) { real(a, b, c, w, h, d, e, f, data) }
    }
    TexImage3D(a: u32, b: i32, c: i32, w: i32, h: i32, n: i32, d: i32, e: u32, f: u32, data: Address) {
        if !fails("TexImage3D", Fault::OutOfMemory) { real(a, b, c, w, h, n, d, e, f, data) }
    }
    TexStorage2D(a: u32, b: i32, c: u32, w: i32, h: i32) {
        if !fails("TexStorage2D", Fault::OutOfMemory) { real(a, b, c, w, h) }
    }
    BufferData(target: u32, size: isize, data: Address, usage: u32) {
        if !fails("BufferData", Fault::OutOfMemory) { real(target, size, data, usage) }
    }
    MapBufferRange(target: u32, start: isize, len: isize, access: u32) -> Address {
        if fails("MapBufferRange", Fault::OutOfMemory) { null() } else { real(target, start, len, access) }
    }
    UnmapBuffer(target: u32) -> u8 { real(target) & u8::from(!fails("UnmapBuffer", Fault::Corrupt)) }
    TexSubImage2D(a: u32, b: i32, x: i32, y: i32, w: i32, h: i32, c: u32, d: u32, data: Address) {
        allocating!("TexSubImage2D", real(a, b, x, y, w, h, c, d, data))
    }
    ReadPixels(x: i32, y: i32, w: i32, h: i32, format: u32, kind: u32, data: Address) {
        let is_one_quad = h == 1 && w <= 4;
        if is_one_quad && state(|state| state.dry) {
            read_ones(w as usize, kind, data);
        }
        allocating!("ReadPixels", real(x, y, w, h, format, kind, data))
    }
    DrawArrays(mode: u32, first: i32, count: i32) {
        if !state(|state| state.skips_launch()) { allocating!("DrawArrays", real(mode, first, count)) }
    }
    DispatchCompute(x: u32, y: u32, z: u32) {
        if !state(|state| state.skips_launch()) { allocating!("DispatchCompute", real(x, y, z)) }
    }
    FramebufferTextureLayer(target: u32, attachment: u32, texture: u32, level: i32, layer: i32) {
        state(|state| state.layers += 1);
        real(target, attachment, texture, level, layer)
    }
    CheckFramebufferStatus(target: u32) -> u32 {
        if state(|state| std::mem::take(&mut state.layers) > state.float_targets.unwrap_or(usize::MAX)) {
            return glow::FRAMEBUFFER_UNSUPPORTED;
        }
        match fails("CheckFramebufferStatus", Fault::Incomplete) {
            true if state(|state| state.is_lost()) => 0,
            true => glow::FRAMEBUFFER_UNSUPPORTED,
            false => real(target),
        }
    }

    ShaderSource(shader: u32, count: i32, texts: *const *const u8, lengths: *const i32) {
        assert!(count == 1 && !lengths.is_null());
        let text = String::from_utf8_lossy(std::slice::from_raw_parts(*texts, *lengths as usize));
        let mut text = state(|state| {
            state.sources.insert((state.shader_kinds[&shader], text.to_string()));
            state.texts.insert(shader, text.to_string());
            state.rewrite.map_or(text.to_string(), |rewrite| rewrite(&text))
        });
        if fails("ShaderSource", Fault::Compile) {
            text += "\n#error injected\n";
        }
        real(shader, 1, &text.as_ptr(), &(text.len() as i32))
    }
    CompileShader(shader: u32) { if !state(|state| state.dry) { real(shader) } }
    AttachShader(program: u32, shader: u32) {
        state(|state| state.programs.entry(program).or_default().extend(state.texts.remove(&shader)));
        real(program, shader)
    }
    LinkProgram(program: u32) {
        if let Some(judge) = state(|state| state.judge.clone())
            && !judge(&state(|state| state.programs[&program].clone()))
        {
            return state(|state| { state.refused.insert(program); });
        }
        if state(|state| state.dry) {
            state(|state| state.unlinked.insert(program));
        } else if !fails("LinkProgram", Fault::Link) {
            real(program)
        }
    }
    GetShaderiv(shader: u32, name: u32, value: *mut i32) {
        if state(|state| state.dry) { *value = 1 } else { real(shader, name, value) }
    }
    GetProgramiv(program: u32, name: u32, value: *mut i32) {
        let is_refused = state(|state| state.refused.contains(&program));
        if state(|state| state.dry) && !is_refused { *value = 1 } else { real(program, name, value) }
    }
    GetUniformLocation(program: u32, name: *const c_char) -> i32 {
        if state(|state| state.dry) { -1 } else { real(program, name) }
    }
    UseProgram(program: u32) {
        state(|state| state.program = program);
        if !state(|state| state.unlinked.contains(&program)) { real(program) }
    }
}
