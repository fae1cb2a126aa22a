/* Looks at 16 bytes at once, with the vector instructions that every x86-64 or ARM64 has. */
#ifndef COR_JSON_SIMD_H
#define COR_JSON_SIMD_H

#include <stdint.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum {
    COR_SIMD_BYTES = 16
};

/* cor_simd_match() a byte at a time: for other processors, and for tests to compare with. */
static inline uint32_t cor_simd_match_singly(const char *bytes, uint8_t wanted, uint8_t any)
{
    uint32_t found = 0;
    for (int i = 0; i < COR_SIMD_BYTES; i++)
        found |= (uint32_t)(((uint8_t)bytes[i] | any) == (wanted | any)) << i;
    return found;
}

/* Has bit `i` set if `bytes[i]` is `wanted`, leaving aside the bits that are set in `any`. */
static inline uint32_t cor_simd_match(const char *bytes, uint8_t wanted, uint8_t any)
{
#if defined(__SSE2__)
    __m128i vector = _mm_or_si128(_mm_loadu_si128((const void *)bytes), _mm_set1_epi8((char)any));
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(vector, _mm_set1_epi8((char)(wanted | any))));
#elif defined(__aarch64__)
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t vector = vorrq_u8(vld1q_u8((const uint8_t *)bytes), vdupq_n_u8(any));
    uint8x16_t bits = vandq_u8(vceqq_u8(vector, vdupq_n_u8(wanted | any)), weights);
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
#else
    return cor_simd_match_singly(bytes, wanted, any);
#endif
}

#endif
