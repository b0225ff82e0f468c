//! Long runs: nothing goes stale, nothing grows, and no order of events matters.
//!
//! The longest tests do a tenth of their rounds unless `QUADPASS_TEST_SOAK=1`.

mod growth;
mod orders;
mod random;
mod table;

use quadpass::{Access, Context, Kernel};

/// Adds 1 to each element's left neighbour, wrapping around.
fn increment(gpu: &Context) -> Kernel {
    let window = quadpass::Input::new(Access::Window { radius: 1 }).border(quadpass::Border::Wrap);
    Kernel::builder(
        "increment",
        "float kernel(ivec2 p) { return u(-1, 0) + 1.0; }",
    )
    .input("u", window)
    .build(gpu)
    .unwrap()
}
