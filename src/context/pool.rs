//! Counts GPU memory against the budget, and keeps freed textures and buffers for reuse.
//!
//! A reused texture holds whatever it held before, so every pass writes all of its output.
//!
//! A texture whose contents are costly to make can be given a label. While it lies idle it can then
//! be recalled with those contents, and is handed out for nothing else. It is freed like any other.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::Deref;
use std::rc::Rc;

use crate::error::{ErrorKind, Result, ensure};
use crate::gl::{Buffer, Direction, Gl, Texture, TextureKey};

/// The most idle objects of each kind, with a label and again without, and the most bytes in all.
const MAX_IDLE: usize = 64;
const MAX_IDLE_BYTES: u64 = 4 << 30;

/// Stands for the contents of a grid: what they are, and all the numbers that they were made from.
pub(crate) type Label = (&'static str, [i64; 5]);

/// A texture or buffer, with the label of its contents and its index among the label's tiles.
#[derive(Debug)]
pub(crate) struct Item<T> {
    resource: T,
    contents: Option<(Label, usize)>,
}

pub(crate) trait Resource: Sized {
    fn bytes(&self) -> u64;
    /// The idle ones, oldest first.
    fn shelf(pool: &Pool) -> &RefCell<VecDeque<Item<Self>>>;
}

impl Resource for Texture {
    fn bytes(&self) -> u64 {
        self.key.bytes()
    }

    fn shelf(pool: &Pool) -> &RefCell<VecDeque<Item<Self>>> {
        &pool.textures
    }
}

impl Resource for Buffer {
    fn bytes(&self) -> u64 {
        self.bytes as u64
    }

    fn shelf(pool: &Pool) -> &RefCell<VecDeque<Item<Self>>> {
        &pool.buffers
    }
}

#[derive(Debug, Default)]
pub(crate) struct Pool {
    pub budget: u64,
    textures: RefCell<VecDeque<Item<Texture>>>,
    buffers: RefCell<VecDeque<Item<Buffer>>>,
    /// Bytes in use or idle.
    pub held: Cell<u64>,
    idle: Cell<u64>,
    pub peak: Cell<u64>,
    pub allocations: Cell<u64>,
}

/// A texture or buffer that goes back to the pool when dropped.
#[derive(Debug)]
pub(crate) struct Pooled<T: Resource> {
    item: Option<Item<T>>,
    pool: Rc<Pool>,
}

impl<T: Resource> Deref for Pooled<T> {
    type Target = T;

    fn deref(&self) -> &T {
        let item = self.item.as_ref().expect("only `drop` takes the item");
        &item.resource
    }
}

impl Pooled<Texture> {
    /// Lets [`Pool::recall`] find this texture once it has been dropped.
    pub fn remember_as(&mut self, label: Label, tile: usize) {
        if let Some(item) = &mut self.item {
            item.contents = Some((label, tile));
        }
    }
}

impl<T: Resource> Drop for Pooled<T> {
    fn drop(&mut self) {
        let Some(item) = self.item.take() else {
            return;
        };
        let pool = &self.pool;
        pool.idle.set(pool.idle.get() + item.resource.bytes());
        let has_label = item.contents.is_some();
        T::shelf(pool).borrow_mut().push_back(item);
        pool.limit_count::<T>(has_label);
        pool.shrink_to(MAX_IDLE_BYTES);
    }
}

impl Pool {
    pub fn new(budget: u64) -> Rc<Self> {
        Rc::new(Self {
            budget,
            ..Self::default()
        })
    }

    /// The bytes that could still be handed out.
    pub fn room(&self) -> u64 {
        self.budget - (self.held.get() - self.idle.get())
    }

    pub fn texture(self: &Rc<Self>, gl: &Gl<'_>, key: TextureKey) -> Result<Pooled<Texture>> {
        let fits = |item: &Item<Texture>| item.resource.key == key && item.contents.is_none();
        let index = self.textures.borrow().iter().rposition(fits);
        match index.and_then(|index| self.take_idle(index)) {
            Some(texture) => Ok(texture),
            None => self.allocate(gl, key.bytes(), || gl.create_texture(key)),
        }
    }

    /// The idle texture that was [remembered](Pooled::remember_as) so, if it has not been freed.
    pub fn recall(self: &Rc<Self>, label: Label, tile: usize) -> Option<Pooled<Texture>> {
        let matches = |item: &Item<Texture>| item.contents == Some((label, tile));
        let index = self.textures.borrow().iter().rposition(matches)?;
        self.take_idle(index)
    }

    /// Takes the buffer that has been idle longest, which is the least likely to be still in flight.
    pub fn buffer(
        self: &Rc<Self>,
        gl: &Gl<'_>,
        direction: Direction,
        bytes: usize,
    ) -> Result<Pooled<Buffer>> {
        let fits = |Item { resource, .. }: &Item<Buffer>| {
            resource.direction == direction && resource.bytes == bytes
        };
        let index = self.buffers.borrow().iter().position(fits);
        match index.and_then(|index| self.take_idle(index)) {
            Some(buffer) => Ok(buffer),
            None => self.allocate(gl, bytes as u64, || gl.create_buffer(direction, bytes)),
        }
    }

    fn take_idle<T: Resource>(self: &Rc<Self>, index: usize) -> Option<Pooled<T>> {
        let item = T::shelf(self).borrow_mut().remove(index)?;
        self.idle.set(self.idle.get() - item.resource.bytes());
        Some(self.lend(item))
    }

    fn lend<T: Resource>(self: &Rc<Self>, item: Item<T>) -> Pooled<T> {
        Pooled {
            item: Some(item),
            pool: Rc::clone(self),
        }
    }

    pub fn ensure_room(&self, bytes: u64) -> Result<()> {
        ensure!(
            bytes <= self.room(),
            OutOfMemory,
            "the GPU needs another {}, with {} of its memory budget of {} in use; \
             raise the budget, drop arrays, or stream the data if the op can",
            readable(bytes),
            readable(self.budget - self.room()),
            readable(self.budget)
        );
        Ok(())
    }

    fn allocate<T: Resource>(
        self: &Rc<Self>,
        gl: &Gl<'_>,
        bytes: u64,
        create: impl Fn() -> Result<T>,
    ) -> Result<Pooled<T>> {
        self.ensure_room(bytes)?;
        // An earlier command's failure must not pass for this one's, which is tried again.
        gl.check("running a pass")?;
        let create_keeping = |idle| {
            self.shrink_to(idle);
            gl.delete_dropped();
            create()
        };
        let resource = match create_keeping(self.room() - bytes) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory && self.idle.get() > 0 => {
                create_keeping(0)
            }
            result => result,
        }?;
        self.held.set(self.held.get() + bytes);
        self.peak.set(self.peak.get().max(self.held.get()));
        self.allocations.set(self.allocations.get() + 1);
        Ok(self.lend(Item {
            resource,
            contents: None,
        }))
    }

    /// Frees the oldest idle objects until at most `bytes` are idle.
    pub fn shrink_to(&self, bytes: u64) {
        while self.idle.get() > bytes && (self.evict::<Texture>(0) || self.evict::<Buffer>(0)) {}
    }

    /// Frees the oldest idle object with a label, or the oldest without, if there are too many such.
    /// The two are counted apart, or dropping one array of many tiles would free every table.
    fn limit_count<T: Resource>(&self, has_label: bool) {
        let shelf = T::shelf(self).borrow();
        if shelf.len() <= MAX_IDLE {
            return;
        }
        let is_alike = |item: &Item<T>| item.contents.is_some() == has_label;
        let count = shelf.iter().filter(|item| is_alike(item)).count();
        let oldest = shelf.iter().position(is_alike);
        drop(shelf);
        if let Some(index) = oldest.filter(|_| count > MAX_IDLE) {
            self.evict::<T>(index);
        }
    }

    /// Frees the idle object at `index`, if there is one.
    fn evict<T: Resource>(&self, index: usize) -> bool {
        let Some(Item { resource, .. }) = T::shelf(self).borrow_mut().remove(index) else {
            return false;
        };
        self.idle.set(self.idle.get() - resource.bytes());
        self.held.set(self.held.get() - resource.bytes());
        true
    }
}

/// A size for a message.
pub(crate) fn readable(bytes: u64) -> String {
    match bytes {
        0..0x400 => format!("{bytes} bytes"),
        0x400..0x10_0000 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1_048_576.0),
    }
}
