//! Whatever `check` calls portable, glslang accepts.
//!
//! Each built-in function is called with each type, and with seeded mixtures of types. glslang judges
//! thousands of such lines at once. Every line that it refuses is then made a kernel, which must fail
//! here too. This is a test of the crate's inside only so that one context can serve them all.

use std::collections::BTreeMap;
use std::process::Command;

use fastrand::Rng;

use crate::{Context, Kernel, KernelBuilder, Profile};

/// The built-in functions that need no sampler, image or shared memory, by their number of parameters.
/// This list is kept apart from the table that is being tested.
const FUNCTIONS: [&str; 4] = [
    "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp log exp2 log2 \
     sqrt inversesqrt abs sign floor trunc round roundEven ceil fract isnan isinf floatBitsToInt \
     floatBitsToUint intBitsToFloat uintBitsToFloat packUnorm2x16 packSnorm2x16 packUnorm4x8 \
     packSnorm4x8 unpackUnorm2x16 unpackSnorm2x16 unpackUnorm4x8 unpackSnorm4x8 packHalf2x16 \
     unpackHalf2x16 packDouble2x32 unpackDouble2x32 length normalize transpose determinant inverse \
     any all not bitfieldReverse bitCount findLSB findMSB noise1 noise2 noise3 noise4 \
     interpolateAtCentroid",
    "atan pow mod modf min max step frexp ldexp distance dot cross reflect matrixCompMult \
     outerProduct lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual \
     interpolateAtSample interpolateAtOffset",
    "clamp mix smoothstep fma faceforward refract uaddCarry usubBorrow bitfieldExtract",
    "umulExtended imulExtended bitfieldInsert",
];

/// How many mixtures of types a function is given for each parameter past its first.
const MIXTURES: usize = 40;

/// One line in this many is tried as a constant as well.
const CONSTANT_EVERY: usize = 2;

/// The names of the types with one kind of number, by their length less one.
type Family = [&'static str; 4];

const FAMILIES: [Family; 5] = [
    ["float", "vec2", "vec3", "vec4"],
    ["int", "ivec2", "ivec3", "ivec4"],
    ["bool", "bvec2", "bvec3", "bvec4"],
    ["uint", "uvec2", "uvec3", "uvec4"],
    ["double", "dvec2", "dvec3", "dvec4"],
];

/// A statement, and the types whose variables it uses.
struct Line {
    text: String,
    types: Vec<&'static str>,
}

struct Generator {
    rng: Rng,
    /// Only the types that the dialect has. Any other is a syntax error, at which glslang stops.
    families: &'static [Family],
    matrices: &'static [&'static str],
}

impl Generator {
    fn types(&self) -> Vec<&'static str> {
        [self.families.as_flattened(), self.matrices].concat()
    }

    fn lines(&mut self) -> Vec<Line> {
        let mut lines = Vec::new();
        for (names, count) in FUNCTIONS.iter().zip(1..) {
            for name in names.split_whitespace() {
                let mut lists: Vec<_> = self.types().iter().map(|&of| vec![of; count]).collect();
                lists.extend((0..MIXTURES * (count - 1)).map(|_| self.mixture(count)));
                for types in lists {
                    if self.rng.usize(..CONSTANT_EVERY) == 0 {
                        lines.push(constant_call(name, &types));
                    }
                    lines.push(self.call(name, types));
                }
            }
        }
        lines
    }

    /// Types that come close to making sense together: scalars, and vectors of one length.
    fn mixture(&mut self, count: usize) -> Vec<&'static str> {
        let length = self.rng.usize(..4);
        let usual = self.rng.usize(..self.families.len());
        let mut types = Vec::new();
        for _ in 0..count {
            let other = self.rng.usize(..self.families.len());
            let family = self.families[if self.rng.bool() { usual } else { other }];
            types.push(family[if self.rng.usize(..3) == 0 { 0 } else { length }]);
        }
        types
    }

    fn call(&mut self, name: &str, types: Vec<&'static str>) -> Line {
        let arguments: Vec<_> = types.iter().map(|of| self.value(of)).collect();
        let text = format!("{name}({});", arguments.join(", "));
        Line { text, types }
    }

    /// An expression of a type, in one of the forms whose types must be worked out.
    fn value(&mut self, of: &str) -> String {
        let has_arithmetic = !of.starts_with('b');
        match self.rng.usize(..12) {
            0 => format!("{of}(1)"),
            1 => format!("same(v_{of})"),
            2 => format!("s_{of}.field"),
            3 => format!("a_{of}[1]"),
            4 => format!("(p.x > 0 ? v_{of} : a_{of}[0])"),
            5 => format!("(p.y, v_{of} = a_{of}[0])"),
            6 if has_arithmetic => format!("-v_{of} + (v_{of} - v_{of}) / v_{of}"),
            _ => format!("v_{of}"),
        }
    }
}

fn constant_call(name: &str, types: &[&'static str]) -> Line {
    let arguments: Vec<_> = types.iter().map(|of| format!("{of}(1)")).collect();
    Line {
        text: format!(
            "{{ const float c = float({name}({})); }}",
            arguments.join(", ")
        ),
        types: Vec::new(),
    }
}

/// A kernel with variables of these types, whose statements start on its second line.
fn source(types: &[&str], statements: &str) -> String {
    let mut types = types.to_vec();
    types.sort_unstable();
    types.dedup();
    let mut helpers = String::new();
    let mut variables = String::new();
    for of in types {
        helpers += &format!("struct S_{of} {{ {of} field; }}; {of} same({of} x) {{ return x; }} ");
        variables += &format!("{of} v_{of}, a_{of}[2]; S_{of} s_{of}; ");
    }
    format!("{helpers} float kernel(ivec2 p) {{ {variables}\n{statements}\nreturn 0.0; }}")
}

/// glslang's complaints about a kernel, by their lines counted from 0.
fn complaints(version: &str, source: &str) -> BTreeMap<usize, String> {
    const LINES_BEFORE: usize = 3;
    let is_es = version == "100" || version.ends_with("es");
    let precision = if is_es { "precision highp float;" } else { "" };
    let mut stand_ins = String::new();
    if ["100", "120"].contains(&version) {
        for (floats, bools) in FAMILIES[0].iter().zip(FAMILIES[2]) {
            stand_ins += &format!("{bools} isnan({floats} x); {bools} isinf({floats} x); ");
            stand_ins += &format!("{floats} tanh({floats} x); ");
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kernel.frag");
    let text = format!("#version {version}\n{precision}{stand_ins}\n{source}\nvoid main() {{}}");
    std::fs::write(&path, text).unwrap();

    // With -C it goes on after an error.
    let output = Command::new("glslangValidator")
        .arg("-C")
        .arg(path)
        .output();
    let output = output.expect("glslangValidator, from glslang-tools");
    let log = String::from_utf8_lossy(&output.stdout);
    let mut complaints = BTreeMap::new();
    for error in log
        .lines()
        .filter_map(|line| line.strip_prefix("ERROR: 0:"))
    {
        let (line, message) = error.split_once(':').unwrap();
        let line: usize = line.parse().unwrap();
        complaints
            .entry(line - LINES_BEFORE)
            .or_insert(message.to_owned());
    }
    assert_eq!(output.status.success(), complaints.is_empty(), "{log}");
    complaints
}

fn is_portable(builder: &KernelBuilder, gpu: &Context, profile: Profile) -> bool {
    // The order is not that of `check`, since most fail the quicker test.
    builder.ensure_in_dialect(gpu, profile).is_ok() && builder.build(gpu).is_ok()
}

fn agrees_on_built_ins(gpu: &Context, profile: Profile, version: &str) {
    let (families, matrices): (usize, &[&str]) = match version {
        "100" => (3, &["mat2", "mat4"]),
        "120" => (3, &["mat3", "mat2x4"]),
        "430" => (5, &["mat3", "mat4x2", "dmat2"]),
        _ => (4, &["mat2", "mat3x2"]),
    };
    let mut generator = Generator {
        rng: Rng::with_seed(14),
        families: &FAMILIES[..families],
        matrices,
    };
    let lines = generator.lines();
    let texts: Vec<&str> = lines.iter().map(|line| line.text.as_str()).collect();
    let refused = complaints(version, &source(&generator.types(), &texts.join("\n")));
    assert!(refused.values().all(|why| !why.contains("syntax error")));

    let mut wrong = Vec::new();
    let mut accepted = 0;
    for (index, line) in lines.iter().enumerate() {
        let builder = Kernel::builder("k", source(&line.types, &line.text));
        match refused.get(&(index + 1)) {
            Some(why) if is_portable(&builder, gpu, profile) => {
                wrong.push(format!("{} is passed, but: {why}", line.text));
            }
            Some(_) => {}
            // Nor may the rules refuse what is valid, but for what drivers read differently.
            None => match builder.ensure_in_dialect(gpu, profile) {
                Ok(()) => accepted += 1,
                Err(error) if version == "120" && error.to_string().contains("everywhere") => {}
                // glslang has this without the type that it gives.
                Err(_) if version == "330" && line.text.starts_with("packDouble2x32") => {}
                Err(error) => wrong.push(format!("{} is refused: {error}", line.text)),
            },
        }
    }
    println!("{version}: {} lines, {accepted} of them valid", lines.len());
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(accepted > 200);
}

/// What drivers have been seen to let through, apart from calls: before `kernel`, and within it.
const LENIENCIES: [(&str, &str); 19] = [
    ("", "x = 1.0f;"),
    ("", "(x += 1.0)++;"),
    ("", "++(p.x > 0 ? x : x);"),
    ("", "float y; (p.x > 0 ? x : y) = 1.0;"),
    ("vec2 f() { return vec2(0.0); }", "f().x += 1.0;"),
    ("void f(out float y) { y = 1.0; }", "f((x, x));"),
    ("void f() {};", ""),
    ("float g;;", ""),
    ("", "int i = 4294967296;"),
    ("", "float[2] a;"),
    ("", "const int n = (1, 2);"),
    ("", "float double = 1.0;"),
    ("", "float case = 1.0;"),
    ("struct S { float a[2]; };", "S s, t; s = t;"),
    (
        "struct S { float a[2]; }; struct T { S s; };",
        "T s, t; bool b = s == t;",
    ),
    ("const int N = max(2, 3);", ""),
    ("float g = float(matrixCompMult(mat2(1), mat2(1)));", ""),
    ("", "for (int i = 0; i < 3; i++) x += float(abs(i - 1));"),
    ("float f(int x) { return float(sign(x)); }", ""),
];

fn agrees_on_the_rest(gpu: &Context, profile: Profile, version: &str) {
    for (before, within) in LENIENCIES {
        let source = format!("{before} float kernel(ivec2 p) {{ float x; {within} return 0.0; }}");
        if is_portable(&Kernel::builder("k", &source), gpu, profile) {
            assert_eq!(complaints(version, &source), BTreeMap::new(), "{source}");
        }
    }
}

/// Mesa refuses these by itself, so the rules are asked alone.
#[test]
fn a_type_is_no_name() {
    needs!(Gl43);
    let gpu = Context::builder().profile(Profile::Gl43).build().unwrap();
    for name in ["double", "dvec2", "uint"] {
        let source = format!("float kernel(ivec2 p) {{ float {name} = 1.0; return 0.0; }}");
        let verdict = Kernel::builder("k", source).ensure_in_dialect(&gpu, Profile::Gl43);
        let message = verdict.unwrap_err().to_string();
        assert!(
            message.contains(&format!("`{name}` as a name")),
            "{message}"
        );
    }
}

macro_rules! dialects {
    ($($name:ident: $profile:ident $version:literal),*) => {$(
        #[test]
        fn $name() {
            if !crate::machine::is_chosen(Profile::$profile) {
                return;
            }
            let gpu = Context::builder().profile(Profile::$profile).build().unwrap();
            agrees_on_built_ins(&gpu, Profile::$profile, $version);
            agrees_on_the_rest(&gpu, Profile::$profile, $version);
        }
    )*};
}

dialects!(
    gl43: Gl43 "430", gles31: Gles31 "310 es", gl33: Gl33 "330", gles3: Gles3 "300 es",
    gl21: Gl21 "120", gles2: Gles2 "100"
);
