//! The classic data-parallel algorithms: reductions along lines, scan, sort, take, compaction,
//! histogram and scatter. The files of `ops` check their arguments, and these do the work.
//!
//! Each has a portable form, made of passes in which a fragment writes only its own texel. Most also
//! have a compute form, with shared memory or with buffers that an invocation can write anywhere.
//!
//! # Words
//!
//! - A *plane* is a grid of floats with one channel. Most algorithms take a channel at a time.
//! - A *line* is a row, a column, or all the elements in row order. One that is all the elements is
//!   *folded* into rows whose length is a power of two, so that its textures are about square.
//! - A *window* is a part of a folded line that lies in one texture, and so can be read anywhere.
//! - A whole number is kept as one or two *digits*, each a float.
//! - A *record* is an element whose first channels are a *key*, and whose others move with the key.
//!
//! # The files, in reading order
//!
//! | File | Job |
//! | --- | --- |
//! | `builder` | A short way to describe a pass |
//! | `lanes` | Takes channels apart, and puts them together |
//! | `digits`, `folded`, `numbering` | Whole numbers; folded lines; the number of each position |
//! | `groups`, `reduce`, `best` | Reductions along lines, and the place of the best value |
//! | `scan` | Running sums |
//! | `network`, `sort` | Batcher's sorting network, and the sorts built on it |
//! | `search`, `take` | Binary search, and reading by index |
//! | `compact`, `scatter`, `histogram`, `deposit` | Scattering, turned into sorting and searching |
//! | `buffers` | The compute forms of the sorts and of scattering |

pub(crate) mod best;
mod buffers;
mod builder;
pub(crate) mod compact;
pub(crate) mod deposit;
pub(crate) mod digits;
mod folded;
mod groups;
pub(crate) mod histogram;
pub(crate) mod lanes;
mod network;
mod numbering;
pub(crate) mod reduce;
pub(crate) mod scan;
pub(crate) mod scatter;
mod search;
pub(crate) mod sort;
pub(crate) mod take;
