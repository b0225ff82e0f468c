//! Lends a scratch texture to write a piece to.

use super::launch::Target;
use crate::context::{Context, Pooled};
use crate::error::Result;
use crate::geom::Rect;
use crate::gl::{Gl, Output, Texture, TextureKey};
use crate::layout::Layout;

/// Takes a texture of kind `key` from the pool, and has `write` put a piece at its corner.
/// Dropping the result gives the texture back.
pub(super) fn write_scratch(
    context: &Context,
    gl: &Gl<'_>,
    key: TextureKey,
    layout: Layout,
    piece_size: [usize; 2],
    write: impl FnOnce(Target<'_>) -> Result<()>,
) -> Result<Pooled<Texture>> {
    let texture = context.pool().texture(gl, key)?;
    write(Target {
        output: Output {
            textures: &[&texture],
            writer: gl.new_writer(),
        },
        layout,
        rect: Rect::whole(piece_size),
    })?;
    Ok(texture)
}
