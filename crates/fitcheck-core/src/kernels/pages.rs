//! Large buffers that are quick to fill.

/// `count` zeros. On Linux, many are asked for in huge pages, since taking memory 4 kB at a time
/// costs more than computing what goes in it.
#[cfg_attr(target_os = "linux", expect(unsafe_code))]
pub(crate) fn large_zeros<T: Clone + Default>(count: usize) -> Vec<T> {
    let buffer = vec![T::default(); count];
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let skipped = buffer.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        let bytes = size_of_val(&buffer[..]).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if bytes > 0 {
            let start = buffer.as_ptr().wrapping_byte_add(skipped).cast_mut();
            // SAFETY: the range lies in memory that we own, and this advice changes no contents.
            unsafe { libc::madvise(start.cast(), bytes, libc::MADV_HUGEPAGE) };
        }
    }
    buffer
}
