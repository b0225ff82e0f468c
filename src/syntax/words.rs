//! The words to which some version of GLSL, from ES 1.00 to 4.30, gives a meaning.

/// Reserved somewhere, and of no use to a kernel anywhere.
const RESERVED: &str = "active asm atomic_uint attribute buffer cast centroid class coherent common \
    enum extern external filter fixed flat fvec2 fvec3 fvec4 goto half hvec2 hvec3 hvec4 inline input \
    interface invariant layout long namespace noinline noperspective output packed partition patch \
    public readonly resource restrict row_major sample short sizeof smooth static subroutine superp \
    template this typedef union unsigned using varying volatile writeonly";

const KEYWORDS: &str = "break case const continue default discard do else false for highp if in inout \
    lowp mediump out precise precision return shared struct switch true uniform while";

const FUNCTIONS: &str = "abs acos acosh all any asin asinh atan atanh barrier bitCount bitfieldExtract \
    bitfieldInsert bitfieldReverse ceil clamp cos cosh cross dFdx dFdy degrees determinant distance dot \
    equal exp exp2 faceforward findLSB findMSB floatBitsToInt floatBitsToUint floor fma fract frexp \
    ftransform fwidth greaterThan greaterThanEqual groupMemoryBarrier imageLoad imageSize imageStore \
    imulExtended intBitsToFloat inverse inversesqrt isinf isnan ldexp length lessThan lessThanEqual log \
    log2 matrixCompMult max memoryBarrier memoryBarrierShared min mix mod modf noise1 noise2 noise3 \
    noise4 normalize not notEqual outerProduct packHalf2x16 packSnorm2x16 packSnorm4x8 packUnorm2x16 \
    packUnorm4x8 pow radians reflect refract round roundEven sign sin sinh smoothstep sqrt step tan tanh \
    texelFetch texture texture1D texture2D texture3D textureCube textureGather textureGrad textureLod \
    textureOffset textureProj textureSize transpose trunc uaddCarry uintBitsToFloat umulExtended \
    unpackHalf2x16 unpackSnorm2x16 unpackSnorm4x8 unpackUnorm2x16 unpackUnorm4x8 usubBorrow atomicAdd \
    atomicAnd atomicCompSwap atomicExchange atomicMax atomicMin atomicOr atomicXor";

/// The names that the generated code gives to every kernel.
pub(crate) const OURS: [&str; 10] = [
    "main",
    "kernel",
    "out_size",
    "step_index",
    "imod",
    "imin",
    "imax",
    "iabs",
    "iclamp",
    "iround",
];

fn among(list: &str, word: &str) -> bool {
    list.contains(word) && list.split(' ').any(|known| known == word)
}

/// How many numbers a value of this built-in type holds.
pub(crate) fn components(word: &str) -> Option<usize> {
    let side = |digit: &u8| matches!(digit, b'2'..=b'4').then(|| usize::from(digit - b'0'));
    match word.as_bytes() {
        b"float" | b"int" | b"uint" | b"bool" | b"double" => Some(1),
        [b'v', b'e', b'c', n] | [b'i' | b'u' | b'b' | b'd', b'v', b'e', b'c', n] => side(n),
        bytes => match bytes.strip_prefix(b"d").unwrap_or(bytes) {
            [b'm', b'a', b't', n] => side(n).map(|n| n * n),
            [b'm', b'a', b't', n, b'x', m] => Some(side(n)? * side(m)?),
            _ => None,
        },
    }
}

pub(crate) fn is_type(word: &str) -> bool {
    word == "void" || components(word).is_some()
}

/// Whether a kernel can have no use for this word, and some dialect forbids it as a name.
pub(super) fn is_reserved(word: &str) -> bool {
    let typed = |kind: &str| word.strip_prefix(['i', 'u'])?.strip_prefix(kind);
    let mut shapes = ["sampler", "image"]
        .into_iter()
        .filter_map(|kind| word.strip_prefix(kind).or_else(|| typed(kind)));
    among(RESERVED, word)
        || shapes.any(|shape| {
            ["1D", "2D", "3D", "Cube", "Buffer"]
                .iter()
                .any(|start| shape.starts_with(start))
        })
}

/// Whether GLSL has any meaning for this word.
pub(crate) fn is_glsl(word: &str) -> bool {
    is_reserved(word) || is_type(word) || among(KEYWORDS, word) || among(FUNCTIONS, word)
}
