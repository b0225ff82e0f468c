// Numbers to and from the four bytes of an RGBA8 texel, in float arithmetic
// alone. The bytes are those of a little-endian host, so transfers only copy.

#define QP_F32 0
#define QP_U8 1
#define QP_U16 2
#define QP_F32_BYTES 3

// Infinity and NaN, for which GLSL 1.00 has no spelling.
uniform vec2 qp_special;

vec4 qp_bytes(vec4 texel) {
    return floor(texel * 255.0 + 0.5);
}

// 0..1 to the nearest of 0..top. NaN fails the comparison, and becomes 0.
float qp_quantize(float value, float top) {
    return value > 0.0 ? floor(min(value, 1.0) * top + 0.5) : 0.0;
}

// The float nearest to level / 255. A GPU may give one beside it, and so may a
// division. But the fraction is (257 * level + itself) / 65536, where the first
// term is exact and the second need only be close.
vec4 qp_decode_u8(vec4 texel) {
    return qp_bytes(texel) * (257.0 / 65536.0) + texel / 65536.0;
}

// In the same way, level / 65535 is (level + itself) / 65536. A few levels lie just
// below halfway between two floats, so the second term is taken a millionth low.
vec2 qp_decode_u16(vec4 texel) {
    vec4 bytes = qp_bytes(texel);
    vec2 exact = bytes.xz / 65536.0 + bytes.yw / 256.0;
    vec2 close = (texel.xz + 256.0 * texel.yw) / 257.00025;
    return exact + close / 65536.0;
}

vec4 qp_encode_u16(vec2 pair) {
    vec2 whole = vec2(qp_quantize(pair.x, 65535.0), qp_quantize(pair.y, 65535.0));
    vec2 high = floor(whole / 256.0);
    return vec4(whole - 256.0 * high, high).xzyw / 255.0;
}

// x * 2^(exponent - 127), exactly, for a whole exponent from 1 to 254.
//
// exp2 may be a little off even for whole numbers. But up to 2^15 its result can
// be rounded to the right one, and a product of powers of two is always exact.
// So the power is built from two hexadecimal digits: 2^-3 has the exponent 124,
// and 125 is 7 * 16 + 13, which gives (2^7 / 256)^16 * 2^13.
float qp_scale(float x, float exponent) {
    float high = floor((exponent + 1.0) / 16.0);
    vec2 powers = floor(exp2(vec2(high, exponent + 1.0 - 16.0 * high)) + 0.5);
    // max changes nothing. It stops a compiler from putting the division off,
    // after which the products would overflow.
    float eighth = max(powers.x / 256.0, 1.0 / 256.0);
    eighth *= eighth;
    eighth *= eighth;
    eighth *= eighth;
    // The sixteenth power by itself could be too small for a float.
    return (x * eighth) * (powers.y * eighth);
}

// Denormals are read as zero.
float qp_decode_f32(vec4 texel) {
    vec4 bytes = qp_bytes(texel);
    // The top bit of the last byte is the sign; that of the one before it is
    // the exponent's lowest.
    vec2 top = step(127.5, bytes.zw);
    bytes.zw -= 128.0 * top;
    float exponent = 2.0 * bytes.w + top.x;
    float fraction = dot(bytes.xyz, vec3(1.0 / 8388608.0, 1.0 / 32768.0, 1.0 / 128.0));
    float size = qp_scale(1.0 + fraction, exponent);
    if (exponent == 0.0) size = 0.0;
    if (exponent == 255.0) size = fraction == 0.0 ? qp_special.x : qp_special.y;
    return top.y == 0.0 ? size : -size;
}

// Denormals and -0 are written as +0.
vec4 qp_encode_f32(float value) {
    float size = abs(value);
    // A guess at the exponent that is right or 1 too low, even if log2 is off by
    // nearly a half. The mantissa shows which.
    float exponent = clamp(floor(log2(size) + 126.5), 1.0, 253.0);
    float mantissa = qp_scale(size, 254.0 - exponent);
    if (mantissa >= 2.0) {
        mantissa *= 0.5;
        exponent += 1.0;
    }

    // Shift each byte of the fraction up to the point, and cut off the rest.
    vec4 bytes;
    bytes.xyz = floor(fract(mantissa * vec3(32768.0, 128.0, 1.0)) * vec3(256.0, 256.0, 128.0));
    bytes.w = floor(exponent / 2.0);
    bytes.z += 128.0 * (exponent - 2.0 * bytes.w);

    // NaN is what no comparison claims.
    vec4 coded = vec4(0.0, 0.0, 192.0, 127.0);
    if (size >= qp_special.x) coded.z = 128.0;
    if (size < qp_special.x) coded = bytes;
    if (value < 0.0) coded.w += 128.0;
    if (mantissa < 1.0) coded = vec4(0.0);
    return coded / 255.0;
}

float qp_lane_of(vec4 quad, int lane) {
    return lane < 2 ? (lane == 0 ? quad.x : quad.y) : (lane == 2 ? quad.z : quad.w);
}

// The lane that a fragment in number form computes.
#if QP_NUMBER_FORM && QP_LANES > 1
int qp_own_lane;
#else
#define qp_own_lane 0
#endif

// Element `slot` of a quad of several, repeated to fill a quad.
vec4 qp_element_of(vec4 quad, int slot, int lanes) {
    return lanes == 1 ? vec4(qp_lane_of(quad, slot)) : (slot == 0 ? quad.xyxy : quad.zwzw);
}

// The first `count` lanes of one quad, and the rest of another.
vec4 qp_first_lanes(int count, vec4 quad, vec4 rest) {
    return vec4(count > 0 ? quad.x : rest.x, count > 1 ? quad.y : rest.y,
                count > 2 ? quad.z : rest.z, count > 3 ? quad.w : rest.w);
}

// Texel `part` of a quad.
vec4 qp_encode(vec4 quad, int part, int encoding) {
    if (encoding == QP_U16) return qp_encode_u16(part == 0 ? quad.xy : quad.zw);
    if (encoding == QP_F32_BYTES) return qp_encode_f32(qp_lane_of(quad, part));
    if (encoding == QP_F32) return quad;
    // GL may round either way when it stores a byte, so round here.
    return vec4(qp_quantize(quad.x, 255.0), qp_quantize(quad.y, 255.0),
                qp_quantize(quad.z, 255.0), qp_quantize(quad.w, 255.0)) / 255.0;
}
