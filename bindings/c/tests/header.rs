//! The committed header is the one that cbindgen writes from the source.

use std::path::Path;
use std::{env, fs};

fn generate(folder: &Path) -> String {
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config);
    let bindings = builder
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap();
    let mut bytes = Vec::new();
    bindings.write(&mut bytes);
    let mut header = String::from_utf8(bytes).unwrap();

    // cbindgen takes each pointer that `cbindgen.toml` spells out for the name of a type.
    for handle in ["array", "chain", "context", "kernel", "kernel_builder"] {
        let pointer = format!("qp_{handle} *");
        header = header.replace(&format!("const {pointer} *"), &format!("{pointer}const *"));
        header = header.replace(&format!("{pointer} "), &pointer);
    }
    // Every struct has a typedef, so the keyword is only noise where one is used.
    for before in ["(", ", ", "  ", "const "] {
        header = header.replace(&format!("{before}struct qp_"), &format!("{before}qp_"));
    }
    header.lines().map(with_parentheses).collect()
}

/// A line of the header, with its end. A negative constant gets parentheses, without which
/// `x QP_NAME` would compile as a subtraction.
fn with_parentheses(line: &str) -> String {
    match line.split_once(" -") {
        Some((start, digits)) if line.starts_with("#define") => format!("{start} (-{digits})\n"),
        _ => format!("{line}\n"),
    }
}

#[test]
fn the_header_is_not_stale() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let file = folder.join("include/quadpass.h");
    let fresh = generate(folder);
    if env::var_os("QUADPASS_WRITE_HEADER").is_some() {
        fs::write(&file, &fresh).unwrap();
    }
    assert!(
        fs::read_to_string(&file).unwrap() == fresh,
        "include/quadpass.h is stale; run scripts/c-lint --write-header"
    );
}
