//! Thin, safe owners of GL objects. This is the only module that names glow.
//!
//! Every call goes through a [`Gl`], which [`Driver::enter`] hands out and which keeps the context
//! current while it lives. That one gate is the first half of each safety argument here. The second
//! is that the profile has the function, which loading has checked, since glow panics otherwise.
//!
//! What a browser does differently is in `web`, and its counterpart is in `native`. One of the two is
//! built. Each has a `System` for the driver to hold, and adds the same few methods to `Gl`.
//!
//! In an application's context the outermost `Gl` also sets the application's state aside, through
//! `native::guard`. Code here that changes or relies on a new kind of state must list it there.
//!
//! No GL state is mirrored, because an application's own calls would make the mirror stale: each
//! pass binds all that it uses. Dropping an object makes no GL call. Its name is queued, and
//! deleted the next time that the gate is passed.

#![allow(unsafe_code)]

mod filter;
#[cfg(feature = "unstable-lab")]
pub(crate) mod lab;
mod limits;
#[cfg(not(web))]
mod native;
mod object;
mod pass;
mod program;
mod scope;
pub(crate) mod shading;
mod storage;
mod texture;
mod timer;
mod transfer;
mod turn;
#[cfg(web)]
mod web;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use glow::HasContext;

pub(crate) use filter::LinearFilter;
#[cfg(not(web))]
pub(crate) use native::Foreign;
pub(crate) use pass::Output;
pub(crate) use program::{Location, Numbers, Program, Refusal};
pub(crate) use texture::{FloatSpelling, Texture, TextureKey};
pub(crate) use timer::Timestamp;
pub(crate) use transfer::{Buffer, Direction, Fence};
pub(crate) use turn::out_of_turn;

use crate::caps::Caps;
use crate::cell::while_set;
use crate::error::{Error, Result, error};
#[cfg(feature = "headless")]
use crate::platform::{Displaced, NativeContext};
#[cfg(not(web))]
use native::System;
use object::Objects;
use turn::Turn;
#[cfg(web)]
use web::System;

const LOST: &str = "the GL context was lost, usually to a GPU reset; create a new one";
const RELEASED: &str = "the context has been released";

/// A GL context and its functions.
pub(crate) struct Driver {
    raw: glow::Context,
    pub caps: Caps,
    objects: Rc<Objects>,
    geometry: OnceCell<pass::Geometry>,
    hazards: pass::Hazards,
    /// How float textures are asked for; the probe finds a way that works.
    pub float_spelling: Cell<FloatSpelling>,
    /// Why the context can no longer be used, once it cannot.
    gone: Cell<Option<&'static str>>,
    /// How many values of [`Gl`] are alive.
    open_gates: Cell<usize>,
    /// Whether only our own code has run since a gate that is still open was passed.
    is_undisturbed: Cell<bool>,
    scopes: scope::Scopes,
    clock_disturbances: Cell<u64>,
    system: System,
    /// The context, if it is our own.
    #[cfg(feature = "headless")]
    native: Option<NativeContext>,
}

impl Driver {
    fn new(raw: glow::Context, caps: Caps, system: System) -> Self {
        Self {
            raw,
            float_spelling: Cell::new(FloatSpelling::candidates(caps.profile)[0]),
            caps,
            objects: Rc::default(),
            geometry: OnceCell::new(),
            hazards: pass::Hazards::default(),
            gone: Cell::new(None),
            open_gates: Cell::new(0),
            is_undisturbed: Cell::new(false),
            scopes: scope::Scopes::default(),
            clock_disturbances: Cell::new(0),
            system,
            #[cfg(feature = "headless")]
            native: None,
        }
    }

    /// The gate. Calls may nest.
    pub fn enter(&self) -> Result<Gl<'_>> {
        if let Some(reason) = self.gone.get() {
            return Err(error!(ContextLost, "{reason}"));
        }
        let mut gl = self.make_current()?;
        gl.outermost = self.system.has_state_to_take();
        if gl.outermost {
            gl.take_state()?;
        }
        gl.delete_dropped();
        Ok(gl)
    }

    /// The gate without the state guard, which is enough for deleting.
    fn make_current(&self) -> Result<Gl<'_>> {
        #[cfg_attr(not(feature = "headless"), allow(unused_mut))]
        let mut gl = Gl::new(self);
        if self.is_undisturbed.get() {
            return Ok(gl);
        }
        #[cfg(feature = "headless")]
        if let Some(native) = &self.native {
            gl.displaced = Some(native.enter()?);
        }
        #[cfg(not(web))]
        gl.ensure_current()?;
        Ok(gl)
    }

    /// Deletes every object of ours, and closes the gate for good.
    pub fn release(&self) {
        if self.gone.replace(Some(RELEASED)) != Some(RELEASED) {
            self.objects.drop_all();
            // A context that is not current, and cannot be made so, takes its objects with it.
            if let Ok(gl) = self.make_current() {
                gl.delete_dropped();
            }
            self.vacate();
        }
    }

    /// Takes a context of our own off the thread, unless the gate is held.
    pub fn vacate(&self) {
        #[cfg(feature = "headless")]
        if let Some(native) = &self.native {
            // Leaving a context sends its queued work on its way.
            let _turn = self.turn();
            native.vacate();
        }
    }

    fn turn(&self) -> Option<Turn> {
        self.caps.quirks.races_between_contexts.then(Turn::take)
    }

    /// How many GL objects we own.
    pub fn object_count(&self) -> usize {
        self.objects.count()
    }
}

/// Takes GL's error flags. There is one for each kind; a lost context may report itself for ever.
fn error_flags(get_error: impl FnMut() -> u32) -> impl Iterator<Item = u32> {
    std::iter::repeat_with(get_error)
        .take(8)
        .take_while(|&flag| flag != glow::NO_ERROR)
}

/// Proof that the context is current, and that an application's state has been set aside.
pub(crate) struct Gl<'a> {
    driver: &'a Driver,
    /// Whether this is the one that gives the application's state back.
    outermost: bool,
    #[cfg(feature = "headless")]
    displaced: Option<Displaced>,
    _turn: Option<Turn>,
}

impl<'a> Gl<'a> {
    /// A gate that has nothing to undo yet.
    fn new(driver: &'a Driver) -> Self {
        driver.open_gates.update(|count| count + 1);
        Self {
            driver,
            outermost: false,
            #[cfg(feature = "headless")]
            displaced: None,
            _turn: driver.turn(),
        }
    }

    fn raw(&self) -> &glow::Context {
        &self.driver.raw
    }

    fn caps(&self) -> &Caps {
        &self.driver.caps
    }

    /// Turns GL's error flags into an error. `doing` completes "while ...".
    fn take_error(&self, doing: &str) -> Result<()> {
        // SAFETY: the gate is held, and every profile has `glGetError`.
        let flags = error_flags(|| unsafe { self.raw().get_error() });
        let rank = |&flag: &u32| (flag == glow::CONTEXT_LOST, flag == glow::OUT_OF_MEMORY);
        match flags.max_by_key(rank) {
            None => Ok(()),
            Some(glow::CONTEXT_LOST) => Err(self.lost()),
            Some(glow::OUT_OF_MEMORY) => Err(error!(
                OutOfMemory,
                "the GPU ran out of memory while {doing}; a lower memory budget makes quadpass hold less"
            )),
            Some(flag) => Err(error!(
                Driver,
                "the driver raised GL error {flag:#06x} while {doing}"
            )),
        }
    }

    fn lost(&self) -> Error {
        self.driver.gone.set(Some(LOST));
        error!(ContextLost, "{LOST}")
    }

    /// As [`check`](Self::check), and asks too whether the GPU has been reset. That is for wherever a
    /// result or a failure is about to be believed.
    fn verify(&self, doing: &str) -> Result<()> {
        let checked = self.check(doing);
        self.unless_reset().and(checked)
    }

    /// The error for a call that reported failure by its return value.
    fn failure(&self, doing: &str) -> Error {
        self.verify(doing)
            .err()
            .unwrap_or_else(|| error!(Driver, "the driver failed while {doing}"))
    }

    /// Sends queued commands on their way.
    pub fn flush(&self) {
        // SAFETY: the gate is held, and every profile has `glFlush`.
        unsafe { self.raw().flush() };
    }

    /// Waits for every queued command.
    pub fn finish(&self) -> Result<()> {
        self.wait();
        self.verify("waiting for the GPU")
    }

    /// Runs `work`, which must reach a user's code only through [`call_out`](Self::call_out). The
    /// context then stays current, so the gates within need not ask whether it is. With GLVND each such
    /// question is a system call, and a twentieth of the time of a small op.
    pub fn undisturbed<R>(&self, work: impl FnOnce() -> R) -> R {
        while_set(&self.driver.is_undisturbed, true, work)
    }

    /// Runs a user's callback, which may use other contexts or release this one. An application has its
    /// state back meanwhile, and may change it.
    pub fn call_out<R>(&self, callback: impl FnOnce() -> R) -> Result<R> {
        while_set(&self.driver.is_undisturbed, false, || {
            self.step_aside_for(callback)
        })
    }

    fn step_aside_for<R>(&self, callback: impl FnOnce() -> R) -> Result<R> {
        // Giving the state back clears our error flags, and so would an op that the callback runs.
        self.check("running a pass")?;
        self.give_state_back();
        let result = out_of_turn(callback);
        if self.driver.gone.get().is_none() {
            self.take_state()?;
        }
        // The context that this displaces is not brought back: ours must stay until `self` drops.
        #[cfg(feature = "headless")]
        drop(
            self.driver
                .native
                .as_ref()
                .map(NativeContext::enter)
                .transpose()?,
        );
        self.driver.enter().map(|_| result)
    }
}

impl Drop for Gl<'_> {
    fn drop(&mut self) {
        self.driver.open_gates.update(|count| count - 1);
        if self.outermost {
            self.give_state_back();
        }
        #[cfg(feature = "headless")]
        if let (Some(native), Some(displaced)) = (&self.driver.native, self.displaced.take()) {
            native.leave(displaced);
        }
    }
}
