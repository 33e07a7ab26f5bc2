//! Loops compiled for each instruction set and chosen at run time.

/// Runs a block compiled for the widest SIMD that this processor has. Only code that is inlined
/// into the block gains from it.
macro_rules! vectorised {
    ($body:block) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => $body)
    };
}
pub(crate) use vectorised;

/// Every instruction set that this processor can run, widest first.
#[cfg(test)]
pub(crate) fn levels() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;
    let widest = Level::new();
    let mut levels = vec![widest];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        widest.as_avx2().map(Level::Avx2).into_iter().chain(widest.as_sse4_2().map(Level::Sse4_2)),
    );
    levels.push(Level::baseline());
    levels
}
