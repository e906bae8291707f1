//! The instruction sets that the kernel is compiled for.

use std::{fmt, str::FromStr};

use fearless_simd::{Level, Simd as _, u8x32};

use super::lanes::Vectorised;

/// A code path of the vector kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Simd {
    /// 64 boards at a time, on x86 from Ice Lake and Zen 4.
    Avx512,
    /// 32 boards at a time, on x86 from Haswell and Zen.
    Avx2,
    /// 32 boards at a time, on 64-bit ARM.
    Neon,
    /// Plain Rust, for any processor.
    Scalar,
}

/// Why a code path cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SimdError {
    /// The name is not that of a path.
    #[error("{0:?} is not an instruction set: choose avx512, avx2, neon or scalar")]
    Unknown(String),
    /// The processor lacks it.
    #[error("this processor does not have {0}")]
    Missing(Simd),
}

impl Simd {
    const ALL: [Self; 4] = [Self::Avx512, Self::Avx2, Self::Neon, Self::Scalar];

    /// The paths that this processor has, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|simd| simd.is_available())
    }

    /// The path that `DEEPEN_SIMD` names, or else the fastest.
    ///
    /// # Errors
    /// If the variable names no path, or one that the processor lacks.
    pub fn standard() -> Result<Self, SimdError> {
        match std::env::var_os("DEEPEN_SIMD").filter(|name| !name.is_empty()) {
            Some(name) => name.to_string_lossy().parse::<Self>()?.checked(),
            None => Ok(Self::available().next().unwrap_or(Self::Scalar)),
        }
    }

    /// This path, if the processor has it.
    ///
    /// # Errors
    /// If it does not.
    pub fn checked(self) -> Result<Self, SimdError> {
        self.is_available()
            .then_some(self)
            .ok_or(SimdError::Missing(self))
    }

    /// Its name, as `DEEPEN_SIMD` takes it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Scalar => "scalar",
        }
    }

    /// Roughly the time that it takes for a node, where the fastest takes 1.
    pub(crate) fn slowness(self) -> f64 {
        match self {
            Self::Avx512 => 1.0,
            Self::Avx2 | Self::Neon => 1.5,
            Self::Scalar => 8.0,
        }
    }

    fn is_available(self) -> bool {
        match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().is_some(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().is_some(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().is_some(),
            other => other == Self::Scalar,
        }
    }

    /// Runs `work` compiled for this path.
    pub(super) fn run<W: Vectorised>(self, work: W) -> W::Output {
        macro_rules! try_path {
            ($path:ident, $token:ident, $lanes:ident) => {
                if let (Self::$path, Some(token)) = (self, Level::new().$token()) {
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
        #[cfg(target_arch = "x86_64")]
        try_path!(Scalar, as_sse2, u8x32);
        work.run::<_, u8x32<_>>(fearless_simd::Fallback::new())
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Simd {
    type Err = SimdError;

    fn from_str(text: &str) -> Result<Self, SimdError> {
        let named = Self::ALL
            .into_iter()
            .find(|simd| simd.name().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| SimdError::Unknown(text.into()))
    }
}
