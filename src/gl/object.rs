//! The names of the GL objects that we own.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use glow::HasContext;

use super::Gl;
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name {
    Texture(glow::Texture),
    Framebuffer(glow::Framebuffer),
    Buffer(glow::Buffer),
    VertexArray(glow::VertexArray),
    Shader(glow::Shader),
    Program(glow::Program),
    Fence(glow::Fence),
    Query(glow::Query),
}

/// Every name of one context, so that all can be deleted while some of their owners still live.
#[derive(Debug, Default)]
pub(super) struct Objects {
    live: RefCell<HashSet<Name>>,
    dropped: RefCell<Vec<Name>>,
}

impl Objects {
    pub fn count(&self) -> usize {
        self.live.borrow().len() + self.dropped.borrow().len()
    }

    /// Queues every name for deletion.
    pub fn drop_all(&self) {
        self.dropped.borrow_mut().extend(self.live.take());
    }
}

/// One object. Dropping it queues its name for deletion.
#[derive(Debug)]
pub(super) struct Owned<T> {
    pub raw: T,
    name: Name,
    objects: Rc<Objects>,
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        if self.objects.live.borrow_mut().remove(&self.name) {
            self.objects.dropped.borrow_mut().push(self.name);
        }
    }
}

impl Gl<'_> {
    /// Takes charge of what one of glow's `create_*` functions returned.
    pub(super) fn own<T: Copy>(
        &self,
        created: Result<T, String>,
        kind: fn(T) -> Name,
    ) -> Result<Owned<T>> {
        let raw = created.map_err(|_| self.failure("creating a GL object"))?;
        let objects = Rc::clone(&self.driver.objects);
        objects.live.borrow_mut().insert(kind(raw));
        Ok(Owned {
            raw,
            name: kind(raw),
            objects,
        })
    }

    /// Wraps an application's texture, which is never deleted. None, if the texture is one of ours.
    #[cfg(not(web))]
    pub(super) fn unowned(&self, raw: glow::Texture) -> Option<Owned<glow::Texture>> {
        let name = Name::Texture(raw);
        let ours = &self.driver.objects;
        (!ours.live.borrow().contains(&name)).then(|| Owned {
            raw,
            name,
            objects: Rc::default(),
        })
    }

    pub fn delete_dropped(&self) {
        let raw = self.raw();
        for name in self.driver.objects.dropped.take() {
            // SAFETY: the gate is held. The name is this context's, and is deleted once. A context
            // that could create an object has the function that deletes it.
            unsafe {
                match name {
                    Name::Texture(name) => raw.delete_texture(name),
                    Name::Framebuffer(name) => raw.delete_framebuffer(name),
                    Name::Buffer(name) => raw.delete_buffer(name),
                    Name::VertexArray(name) => raw.delete_vertex_array(name),
                    Name::Shader(name) => raw.delete_shader(name),
                    Name::Program(name) => raw.delete_program(name),
                    Name::Fence(name) => raw.delete_sync(name),
                    Name::Query(name) => raw.delete_query(name),
                }
            }
        }
    }
}
