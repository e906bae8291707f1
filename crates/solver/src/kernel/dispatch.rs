//! Runs the kernel's code as it was compiled for one instruction set.

use deepen_simd::Simd;
use fearless_simd::{Level, Simd as _, u8x32};

use super::lanes::Vectorised;

/// Runs `work` with `dispatch`, which the processor must have.
#[cfg_attr(target_family = "wasm", allow(unused))]
pub(super) fn dispatch<W: Vectorised>(simd: Simd, work: W) -> W::Output {
    macro_rules! try_path {
        ($path:ident, $token:ident, $lanes:ident) => {
            if let (Simd::$path, Some(token)) = (simd, Level::new().$token()) {
                return token.vectorize(
                    #[inline(always)]
                    || work.run::<_, fearless_simd::$lanes<_>>(token),
                );
            }
        };
    }
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    try_path!(Avx512, as_avx512, u8x64);
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    try_path!(Avx2, as_avx2, u8x32);
    #[cfg(target_arch = "aarch64")]
    try_path!(Neon, as_neon, u8x32);
    // The code without vectors is ten times as large, and slow to compile, so it is left out where
    // it could never run.
    #[cfg(target_arch = "x86_64")]
    let token = Level::new()
        .as_sse2()
        .expect("every x86-64 processor has SSE2");
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    let token = Level::new()
        .as_wasm_simd128()
        .expect("a module with vectors loads only where they work");
    #[cfg(not(any(target_arch = "x86_64", target_feature = "simd128")))]
    let token = fearless_simd::Fallback::new();
    token.vectorize(
        #[inline(always)]
        || work.run::<_, u8x32<_>>(token),
    )
}
