//! Puts the library's messages into C's words.

/// Each phrase that names what C lacks or calls otherwise, and what C says in its place.
///
/// A message may quote the caller's own names, so a phrase is long enough not to be one of those.
const PHRASES: &[(&str, &str)] = &[
    (
        "raise the budget, drop arrays, or stream the data if the op can",
        "raise memory_budget, or free arrays",
    ),
    ("where an f32 has 24", "where a float has 24"),
    (
        "allow reduced precision to go on",
        "set allow_reduced_precision to go on",
    ),
    (
        "that wrote it failed or was cancelled",
        "that wrote it failed",
    ),
    ("is in a scope or a callback", "is in a scope"),
    ("along Rows, an array", "with QP_ALONG_ROWS, an array"),
    ("along Columns, an array", "with QP_ALONG_COLUMNS, an array"),
    ("a target of ", "a dst of "),
];

pub(crate) fn for_c(message: &str) -> String {
    let mut message = message.to_owned();
    for (rust, c) in PHRASES {
        message = message.replace(rust, c);
    }
    message
}

// The tests in C provoke the other phrases. These two need a device that computes in half floats.
#[test]
fn advice_on_precision_names_the_type_and_the_field_of_c() {
    assert_eq!(
        for_c("11 bits, where an f32 has 24; allow reduced precision to go on"),
        "11 bits, where a float has 24; set allow_reduced_precision to go on"
    );
}
